#include "index/marker-list.h"

static gsize
count_in_lane (const TsLane *lane, TsTime time)
{
  return ts_array_count_before (&lane->markers, time, 0);
}

/* @best, or else the lane's marker at @position if there is one and it is earlier. */
static const TsEvent *
earlier_of (const TsEvent *best, const TsLane *lane, gsize position)
{
  const TsEvent *marker =
      position < lane->markers.length ? ts_array_at (&lane->markers, position) : NULL;

  return marker != NULL && (best == NULL || marker->time < best->time) ? marker : best;
}

guint64
ts_markers_count_before (const TsSnapshot *snapshot, TsTime time)
{
  guint64 count = 0;

  for (guint i = 0; i < ts_snapshot_n_lanes (snapshot); i++)
    count += count_in_lane (&snapshot->lanes[i], time);
  return count;
}

static TsTime
time_of_marker (const TsSnapshot *snapshot, guint64 number)
{
  TsRange bounds = { 0, snapshot->span.end + 1 };

  while (ts_range_length (bounds) > 1)
    {
      TsTime middle = bounds.start + ts_range_length (bounds) / 2;

      if (ts_markers_count_before (snapshot, middle) <= number)
        bounds.start = middle;
      else
        bounds.end = middle;
    }
  return bounds.start;
}

/* For each lane, how many of its markers come before number @first. */
static gsize *
seek (const TsSnapshot *snapshot, guint64 first)
{
  gsize *positions = g_new0 (gsize, ts_snapshot_n_lanes (snapshot));
  TsTime time = time_of_marker (snapshot, first);
  guint64 n_ties = first - ts_markers_count_before (snapshot, time);

  for (guint i = 0; i < ts_snapshot_n_lanes (snapshot); i++)
    {
      gsize before = count_in_lane (&snapshot->lanes[i], time);

      positions[i] = MIN (before + n_ties, count_in_lane (&snapshot->lanes[i], time + 1));
      n_ties -= positions[i] - before;
    }
  return positions;
}

void
ts_markers_read (const TsSnapshot *snapshot, guint64 first, guint n_markers,
                 const TsEvent **markers)
{
  g_autofree gsize *positions = seek (snapshot, first);

  for (guint n = 0; n < n_markers; n++)
    {
      guint lane = 0;

      markers[n] = NULL;
      for (guint i = 0; i < ts_snapshot_n_lanes (snapshot); i++)
        {
          const TsEvent *best = earlier_of (markers[n], &snapshot->lanes[i], positions[i]);

          lane = best != markers[n] ? i : lane;
          markers[n] = best;
        }
      positions[lane]++;
    }
}
