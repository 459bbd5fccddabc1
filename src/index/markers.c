#include "index/markers.h"

#include "format/event-table.h"

gboolean
ts_marker_begins_phase (const TsEvent *marker)
{
  TsText text = ts_event_payload_text (marker);

  return !ts_text_has_prefix (text, ts_text (TS_COMPILER_COUNTER))
         && !ts_text_has_prefix (text, ts_text (TS_COMPILER_START))
         && !ts_text_has_prefix (text, ts_text (TS_COMPILER_STOP));
}

gboolean
ts_snapshot_has_phases (const TsSnapshot *snapshot)
{
  return ts_marker_from (snapshot, 0) != NULL;
}

const TsEvent *
ts_marker_from (const TsSnapshot *snapshot, TsTime time)
{
  const TsEvent *next = NULL;

  for (guint i = 0; i < ts_snapshot_n_lanes (snapshot); i++)
    {
      const TsArray *markers = &snapshot->lanes[i].markers;
      gsize earlier = ts_array_count_before (markers, time, 0);

      if (earlier < markers->length
          && (next == NULL || ts_array_time_at (markers, earlier) < next->time))
        next = ts_array_at (markers, earlier);
    }
  return next;
}

const TsEvent *
ts_marker_before (const TsSnapshot *snapshot, TsTime time)
{
  const TsEvent *last = NULL;

  for (guint i = 0; i < ts_snapshot_n_lanes (snapshot); i++)
    {
      const TsArray *markers = &snapshot->lanes[i].markers;
      gsize earlier = ts_array_count_before (markers, time, 0);

      if (earlier > 0 && (last == NULL || ts_array_time_at (markers, earlier - 1) >= last->time))
        last = ts_array_at (markers, earlier - 1);
    }
  return last;
}

const TsEvent *
ts_phase_marker_at (const TsSnapshot *snapshot, TsTime time)
{
  return ts_marker_before (snapshot, time + 1);
}

TsRange
ts_phase_between (const TsSnapshot *snapshot, const TsEvent *marker, const TsEvent *next)
{
  return ts_snapshot_narrow (snapshot,
                             (TsRange){ marker != NULL ? marker->time : 0,
                                        next != NULL ? next->time : snapshot->span.end + 1 });
}

TsRange
ts_phase_at (const TsSnapshot *snapshot, TsTime time)
{
  return ts_phase_between (snapshot, ts_phase_marker_at (snapshot, time),
                           ts_marker_from (snapshot, time + 1));
}
