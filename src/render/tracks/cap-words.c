#include "render/tracks/cap-words.h"

#include <glib/gi18n-lib.h>

#include "analysis/gc/cap-account.h"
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
  name = ts_threads_full_name (ts_threads_peek (scope->snapshot), hit->thread);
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

/* No stop is known while the log loads. */
static TsPartTimes
sum_account (const TsSnapshot *snapshot, const TsLane *lane, TsRange range)
{
  static const GArray none;
  const TsStops *stops = ts_stops_peek (snapshot);

  return ts_cap_account_sum (snapshot, lane, stops != NULL ? ts_stops_of (stops, lane->cap) : &none,
                             range);
}

/* Only a breakdown knows whether there was work elsewhere. */
static const char *
part_title (TsTimePart part)
{
  return part == TS_PART_IDLE ? _ ("Idle") : ts_time_part_title (part);
}

TsStateInterval
ts_cap_find_interval (const TsSnapshot *snapshot, const TsLane *lane, TsTime time)
{
  TsStateInterval interval = ts_state_series_interval_at (&lane->states, time);
  const TsStops *stops = ts_stops_peek (snapshot);

  if (stops != NULL && interval.state == TS_CAP_IDLE)
    interval.range =
        ts_range_clamp (ts_stops_find_piece (ts_stops_of (stops, lane->cap), time), interval.range);
  return interval;
}

void
ts_cap_describe_interval (const TsScope *scope, const TsLane *lane, TsStateInterval interval,
                          TsHit *hit)
{
  TsRange range = { interval.range.start, CLAMP (scope->snapshot->expected_end,
                                                 interval.range.start, interval.range.end) };
  TsPartTimes times = sum_account (scope->snapshot, lane, range);
  TsTimePart stopped = times.ns[TS_PART_GC_SYNC] > 0 ? TS_PART_GC_SYNC : TS_PART_GC_WAIT;
  const TsPause *pause = ts_cap_state_is_gc (interval.state) || times.ns[TS_PART_GC_WAIT] > 0
                             ? find_collection (scope->snapshot, range)
                             : NULL;

  if (interval.state == TS_CAP_RUNNING)
    {
      describe_running (scope, lane, range, hit);
      return;
    }
  ts_hit_say (hit, "%s",
              interval.state == TS_CAP_IDLE && times.ns[stopped] > 0
                  ? part_title (stopped)
                  : _ (ts_cap_state_title (interval.state)));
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
ts_cap_describe_shares (const TsSnapshot *snapshot, const TsLane *lane, TsRange range, TsHit *hit)
{
  TsPartTimes times = sum_account (snapshot, lane, range);

  ts_hit_say (hit, _ ("HEC %u, in this %s"), lane->cap,
              ts_format_duration (ts_range_length (range)).text);
  for (guint part = 0; part < TS_N_PARTS; part++)
    if (times.ns[part] > 0)
      ts_hit_say (
          hit, "%s: %s", part_title (part),
          ts_format_share ((double) times.ns[part] / (double) ts_range_length (range)).text);
}
