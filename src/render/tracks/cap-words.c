#include "render/tracks/cap-words.h"

#include <glib/gi18n-lib.h>

#include "base/units.h"
#include "format/event-text.h"

const char *
ts_cap_state_title (TsCapState state)
{
  static const char *const titles[TS_N_CAP_STATES] = {
    [TS_CAP_IDLE] = N_ ("Idle"),
    [TS_CAP_RUNNING] = N_ ("Running"),
    [TS_CAP_GC_WAITING] = N_ ("GC starting"),
    [TS_CAP_GC_WORKING] = N_ ("GC work"),
    [TS_CAP_GC_IDLE] = N_ ("GC out of work"),
    [TS_CAP_GC_DONE] = N_ ("GC finishing"),
    [TS_CAP_UNKNOWN] = N_ ("Unknown"),
  };

  return titles[state];
}

static void
describe_running (const TsScope *scope, const TsLane *lane, TsRange range, TsHit *hit)
{
  g_autoptr (GString) reason = g_string_new (NULL);
  g_autofree char *name = NULL;
  TsEvent event;

  if (ts_lane_find_event (lane, range.start, TS_EVENT_RUN_THREAD, &event))
    hit->thread = event.thread;
  name = ts_threads_full_name (scope->threads, hit->thread);
  ts_hit_say (hit, _ ("Running %s"), name);
  ts_hit_set_range (hit, range);
  if (ts_lane_find_event (lane, range.end, TS_EVENT_STOP_THREAD, &event))
    {
      ts_stop_status_append_text (event.status, event.info, reason);
      ts_hit_say (hit, _ ("Stopped: %s"), reason->str);
    }
}

/* The latest collection to begin before @range ends, if the two meet. */
static const TsPause *
find_collection (const TsSnapshot *snapshot, TsRange range)
{
  const TsPause *found = NULL;

  for (guint i = 0; i < snapshot->n_caps; i++)
    {
      const TsArray *pauses = &snapshot->lanes[i].pauses;
      gsize begun = ts_array_count_before (pauses, range.end, 0);
      const TsPause *pause = begun > 0 ? ts_array_at (pauses, begun - 1) : NULL;

      if (pause != NULL && pause->range.end >= range.start
          && ts_snapshot_is_collection (snapshot, pause)
          && (found == NULL || pause->range.start > found->range.start))
        found = pause;
    }
  return found;
}

static void
describe_collection (const TsPause *pause, TsHit *hit)
{
  ts_hit_say (hit, _ ("In a pause of %s, led by HEC %u"),
              ts_format_duration (ts_range_length (pause->range)).text, pause->cap);
  if (pause->has_stats)
    ts_hit_say (hit, _ ("Generation %u, %s copied"), pause->generation,
                ts_format_bytes ((double) pause->copied).text);
}

void
ts_cap_describe_interval (const TsScope *scope, const TsLane *lane, TsStateInterval interval,
                          TsHit *hit)
{
  TsRange range = { interval.range.start, CLAMP (scope->snapshot->expected_end,
                                                 interval.range.start, interval.range.end) };
  const TsPause *pause =
      ts_cap_state_is_gc (interval.state) ? find_collection (scope->snapshot, range) : NULL;

  if (interval.state == TS_CAP_RUNNING)
    {
      describe_running (scope, lane, range, hit);
      return;
    }
  ts_hit_say (hit, "%s", _ (ts_cap_state_title (interval.state)));
  ts_hit_set_range (hit, range);
  if (pause != NULL)
    describe_collection (pause, hit);
  if (interval.state == TS_CAP_UNKNOWN)
    ts_hit_say (hit, "%s",
                scope->snapshot->state == TS_TRACE_LOADING
                    ? _ ("Its events have not arrived yet")
                    : _ ("Its events are missing from the log"));
}

void
ts_cap_describe_shares (const TsLane *lane, TsRange range, TsHit *hit)
{
  TsCapTimes times = ts_state_series_sum (&lane->states, range);

  ts_hit_say (hit, _ ("HEC %u, in this %s"), lane->cap,
              ts_format_duration (ts_range_length (range)).text);
  for (guint state = 0; state < TS_N_CAP_STATES; state++)
    if (times.ns[state] > 0)
      ts_hit_say (
          hit, "%s: %s", _ (ts_cap_state_title (state)),
          ts_format_share ((double) times.ns[state] / (double) ts_range_length (range)).text);
}
