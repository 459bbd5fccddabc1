#include "analysis/run/totals.h"

#include "analysis/gc/gc-stats.h"
#include "index/interruptions.h"

/* A capability may write nothing for days, and this bounds what is kept for it. */
#define MAX_OLD_STOPS (1U << 18)

const TsTime ts_pause_bounds[] = {
  100 * TS_US, 300 * TS_US, TS_MS,       3 * TS_MS, 10 * TS_MS,
  30 * TS_MS,  100 * TS_MS, 300 * TS_MS, TS_SECOND, 3 * TS_SECOND
};

static void
cap_clear (gpointer cap)
{
  g_clear_pointer (&((TsCapTotals *) cap)->absences, g_array_unref);
}

static GArray *
copy_caps (const TsCapTotals *caps, guint n_caps)
{
  GArray *copy = g_array_new (FALSE, TRUE, sizeof (TsCapTotals));

  g_array_set_clear_func (copy, cap_clear);
  for (guint i = 0; i < n_caps; i++)
    if (caps[i].exists)
      g_array_ref (caps[i].absences);
  return g_array_append_vals (copy, caps, n_caps);
}

TsTotals *
ts_totals_new (void)
{
  TsTotals *totals = g_new0 (TsTotals, 1);

  totals->caps = copy_caps (NULL, 0);
  totals->heap_size.time = totals->heap_live.time = totals->start = TS_TIME_NONE;
  totals->first_event = TS_TIME_MAX;
  totals->old_stops = g_array_new (FALSE, FALSE, sizeof (TsStop));
  return totals;
}

TsTotals *
ts_totals_copy (const TsTotals *totals)
{
  TsTotals *copy = g_memdup2 (totals, sizeof *totals);

  copy->caps = copy_caps ((const TsCapTotals *) totals->caps->data, totals->caps->len);
  g_array_ref (copy->old_stops);
  return copy;
}

void
ts_totals_free (TsTotals *totals)
{
  g_array_unref (totals->caps);
  g_array_unref (totals->old_stops);
  g_free (totals);
}

static TsRange
find_time_before_log (const TsTotals *totals)
{
  return (TsRange){ totals->start, MAX (totals->first_event, totals->missing_until) };
}

static TsTime
sum_stops (const GArray *stops, TsRange range)
{
  TsTime sum = 0;

  for (guint i = MAX (ts_stops_count_before (stops, range.start, 0), 1) - 1;
       i < stops->len && g_array_index (stops, TsStop, i).range.start < range.end; i++)
    sum += ts_range_length (ts_range_clamp (g_array_index (stops, TsStop, i).range, range));
  return sum;
}

/* Adds @sign times what @absences take from the time that is counted. The states of that time may
 * be gone, so the capability is taken to have done nothing while it was absent. */
static void
add_absent_time (const TsTotals *totals, TsCapTotals *cap, const TsSnapshot *snapshot,
                 const TsLane *lane, const GArray *absences, TsTime sign)
{
  const GArray *held_stops = ts_stops_of (ts_stops_get (snapshot), lane->cap);

  for (guint i = 0; i < absences->len; i++)
    {
      TsRange absent = ts_range_clamp (g_array_index (absences, TsRange, i),
                                       (TsRange){ totals->start, cap->states_until });
      TsTime held_from = CLAMP (snapshot->extent.start, absent.start, absent.end);
      TsTime stopped = sum_stops (totals->old_stops, (TsRange){ absent.start, held_from })
                       + sum_stops (held_stops, (TsRange){ held_from, absent.end });
      TsTime before_log = ts_range_length (ts_range_clamp (absent, find_time_before_log (totals)));

      cap->collecting += sign * stopped;
      cap->idle += sign * (ts_range_length (absent) - stopped - before_log);
      cap->idle_before_log += sign * before_log;
    }
}

/* The absence that no event has ended yet, or NULL. */
static const TsRange *
find_open_absence (const GArray *absences)
{
  const TsRange *last =
      absences->len > 0 ? &g_array_index (absences, TsRange, absences->len - 1) : NULL;

  return last != NULL && last->end == TS_TIME_MAX ? last : NULL;
}

/* What it ran after an enabling that was not yet known was counted, and is no idle time. */
static void
settle_open_absence (TsCapTotals *cap, const GArray *earlier)
{
  TsTime enabled;

  if (find_open_absence (earlier) == NULL || cap->absences->len < earlier->len
      || (enabled = g_array_index (cap->absences, TsRange, earlier->len - 1).end) == TS_TIME_MAX)
    return;
  cap->idle -= CLAMP (cap->states_until - enabled, 0, cap->ran_while_absent);
  cap->ran_while_absent = 0;
}

/* A capability is created, disabled and enabled by global events, which can arrive long after its
 * own. So time that is already counted may turn out to be an absence, or not to be one. */
static void
revise_absences (const TsTotals *totals, TsCapTotals *cap, const TsSnapshot *snapshot,
                 const TsLane *lane, GArray *absences)
{
  g_autoptr (GArray) earlier = cap->absences;

  cap->absences = g_array_ref (absences);
  if (earlier == NULL)
    return;
  add_absent_time (totals, cap, snapshot, lane, earlier, 1);
  add_absent_time (totals, cap, snapshot, lane, absences, -1);
  settle_open_absence (cap, earlier);
  cap->collecting = MAX (cap->collecting, 0);
}

/* A lane's states begin at time 0, and the log later. Any capability's late block may move the
 * log's beginning back, so the idle time before it is settled anew each time. */
static void
count_states (const TsTotals *totals, TsCapTotals *cap, const TsSnapshot *snapshot,
              const TsLane *lane, TsTime until)
{
  TsTime known = MIN (lane->states.known_until, until);
  TsRange fresh = { cap->states_until, MAX (cap->states_until, known) };
  TsRange before_log = find_time_before_log (totals);
  TsTime held_from = CLAMP (snapshot->extent.start, fresh.start, fresh.end);
  TsPartTimes old = ts_cap_account_sum (snapshot, lane, totals->old_stops, cap->absences,
                                        (TsRange){ fresh.start, held_from });
  TsPartTimes held =
      ts_cap_account_sum (snapshot, lane, ts_stops_of (ts_stops_get (snapshot), lane->cap),
                          cap->absences, (TsRange){ held_from, fresh.end });
  TsTime idle = cap->idle + cap->idle_before_log + old.ns[TS_PART_IDLE] + held.ns[TS_PART_IDLE];
  const TsRange *open = find_open_absence (cap->absences);

  if (open != NULL)
    cap->ran_while_absent +=
        ts_state_series_sum (&lane->states, ts_range_clamp (*open, fresh)).ns[TS_CAP_RUNNING];
  cap->states_until = fresh.end;
  cap->running += old.ns[TS_PART_RUNNING] + held.ns[TS_PART_RUNNING];
  cap->collecting += ts_part_times_gc (&old) + ts_part_times_gc (&held);
  cap->idle_before_log += ts_cap_account_sum (snapshot, lane, totals->old_stops, cap->absences,
                                              ts_range_clamp (before_log, fresh))
                              .ns[TS_PART_IDLE];
  cap->idle_before_log = CLAMP (cap->idle_before_log, 0, ts_range_length (before_log));
  cap->idle = MAX (idle - cap->idle_before_log, 0);
}

static void
count_pause (TsTotals *totals, const TsPause *pause)
{
  TsTime length = ts_range_length (pause->range);

  totals->n_pauses++;
  ts_time_accumulate (&totals->paused, length);
  for (gsize i = 0; i < TS_N_PAUSE_BOUNDS; i++)
    totals->pauses_within[i] += length <= ts_pause_bounds[i];
  if (!pause->has_stats || pause->generation >= TS_TOTALS_GENERATIONS)
    return;
  totals->copied += pause->copied;
  totals->collections[pause->generation]++;
  totals->n_generations = MAX (totals->n_generations, pause->generation + 1U);
}

static void
count_pauses (TsTotals *totals, TsCapTotals *cap, const TsSnapshot *snapshot, const TsLane *lane)
{
  gsize end = ts_array_count_before (&lane->pauses, lane->extent.end, 0);

  for (gsize i = ts_array_count_before (&lane->pauses, cap->pauses_until, 0); i < end; i++)
    {
      const TsPause *pause = ts_array_at (&lane->pauses, i);

      if (ts_snapshot_is_collection (snapshot, pause))
        count_pause (totals, pause);
      cap->pauses_until = pause->range.start + 1;
    }
}

/* A sample of either kind is a time and then @n_sums running totals. */
static void
count_growth (guint64 *sums, guint n_sums, const TsLane *lane, const TsArray *samples,
              TsTime *until)
{
  const guint64 *before = ts_lane_totals_before (lane, samples, *until);
  const guint64 *after = ts_lane_totals_before (lane, samples, lane->extent.end);

  if (after == NULL)
    return;
  for (guint i = 0; i < n_sums; i++)
    sums[i] += after[1 + i] - (before != NULL ? before[1 + i] : 0);
  *until = MAX (*until, *(const TsTime *) after + 1);
}

static void
take_latest (TsSample *latest, const TsLane *lane, const TsGauge *gauge)
{
  gsize n_samples = ts_array_count_before (&gauge->samples, lane->extent.end, 0);

  if (n_samples > 0 && ts_array_time_at (&gauge->samples, n_samples - 1) >= latest->time)
    *latest = *(const TsSample *) ts_array_at (&gauge->samples, n_samples - 1);
}

static TsCapTotals *
obtain_cap (TsTotals *totals, const TsSnapshot *snapshot, const TsLane *lane)
{
  TsCapTotals *cap;

  if (lane->cap >= totals->caps->len)
    g_array_set_size (totals->caps, lane->cap + 1);
  cap = &g_array_index (totals->caps, TsCapTotals, lane->cap);
  if (!cap->exists)
    {
      TsTime start = snapshot->extent.start == totals->start ? lane->extent.start : totals->start;

      cap->exists = TRUE;
      cap->first_activity = TS_TIME_MAX;
      cap->pauses_until = cap->states_until = cap->allocated_until = cap->sparks_until = start;
    }
  return cap;
}

/* By lane. Whether a capability was created late shows from the first activities, which are
 * remembered because a trim drops them. */
static GPtrArray *
list_absences (TsTotals *totals, const TsSnapshot *snapshot)
{
  g_autofree TsTime *firsts = g_new (TsTime, snapshot->n_caps);

  for (guint i = 0; i < snapshot->n_caps; i++)
    {
      const TsLane *lane = &snapshot->lanes[i];
      TsCapTotals *cap = obtain_cap (totals, snapshot, lane);

      firsts[i] = MIN (cap->first_activity, ts_lane_first_activity (lane));
      if (firsts[i] < lane->states.known_until)
        cap->first_activity = firsts[i];
    }
  return ts_list_absences (snapshot, firsts);
}

static void
count_lane (TsTotals *totals, const TsSnapshot *snapshot, const TsLane *lane, GArray *absences,
            TsTime until)
{
  TsCapTotals *cap = obtain_cap (totals, snapshot, lane);

  revise_absences (totals, cap, snapshot, lane, absences);
  count_states (totals, cap, snapshot, lane, until);
  count_pauses (totals, cap, snapshot, lane);
  count_growth (&totals->allocated, 1, lane, &lane->allocated, &cap->allocated_until);
  count_growth (totals->sparks, TS_SPARKS_POOL, lane, &lane->sparks, &cap->sparks_until);
  take_latest (&totals->heap_size, lane, &lane->memory[TS_MEMORY_HELD]);
  take_latest (&totals->heap_live, lane, &lane->memory[TS_MEMORY_LIVE]);
}

static void
count_all (TsTotals *totals, const TsSnapshot *snapshot, TsTime until)
{
  g_autoptr (GPtrArray) absences = NULL;

  if (snapshot->n_events == 0)
    return;
  if (totals->start == TS_TIME_NONE)
    totals->start = snapshot->extent.start;
  for (guint i = 0; i < ts_snapshot_n_lanes (snapshot); i++)
    if (snapshot->lanes[i].n_events > 0)
      totals->first_event = CLAMP (ts_array_time_at (&snapshot->lanes[i].pages, 0), totals->start,
                                   totals->first_event);
  absences = list_absences (totals, snapshot);
  for (guint i = 0; i < snapshot->n_caps; i++)
    count_lane (totals, snapshot, &snapshot->lanes[i], absences->pdata[i], until);
  totals->kinds = ts_kind_set_union (totals->kinds, snapshot->kinds);
  totals->has_gc |= ts_gc_was_recorded (snapshot);
  totals->newest = snapshot->span.end;
}

void
ts_totals_update (TsTotals *totals, const TsSnapshot *snapshot)
{
  count_all (totals, snapshot, snapshot->span.end);
}

/* Until the log has named its capabilities, there may be one that has written nothing yet. The
 * global lane needs the stops too, since its events may revise an absence. */
void
ts_totals_prepare_drop (TsTotals *totals, const TsSnapshot *snapshot, TsTime floor)
{
  g_autoptr (GArray) older = totals->old_stops;
  const GArray *held = ts_stops_get (snapshot)->lists->pdata[0];
  GArray *kept = g_array_new (FALSE, FALSE, sizeof (TsStop));
  TsTime needed_from = ts_snapshot_has (snapshot, TS_EVENT_CAP_CREATE) ? floor : 0;
  guint first;

  count_all (totals, snapshot, MIN (floor, snapshot->span.end));
  for (guint i = 0; i < ts_snapshot_n_lanes (snapshot); i++)
    needed_from = MIN (needed_from, snapshot->lanes[i].states.known_until);
  g_array_append_vals (kept, older->data, older->len);
  for (guint i = 0; i < held->len; i++)
    {
      TsStop stop = g_array_index (held, TsStop, i);

      stop.range = ts_range_clamp (stop.range, (TsRange){ snapshot->extent.start, floor });
      if (ts_range_length (stop.range) > 0)
        g_array_append_val (kept, stop);
    }
  first = MAX (ts_stops_count_before (kept, needed_from, 0), 1) - 1;
  first = MAX (first, MAX (kept->len, MAX_OLD_STOPS) - MAX_OLD_STOPS);
  totals->old_stops = g_array_remove_range (kept, 0, first);
}

void
ts_totals_keep_rising (TsTotals *totals, const TsTotals *earlier)
{
  for (guint i = 0; i < MIN (totals->caps->len, earlier->caps->len); i++)
    {
      TsCapTotals *cap = &g_array_index (totals->caps, TsCapTotals, i);

      cap->idle = MAX (cap->idle, g_array_index (earlier->caps, TsCapTotals, i).idle);
      cap->collecting =
          MAX (cap->collecting, g_array_index (earlier->caps, TsCapTotals, i).collecting);
    }
}
