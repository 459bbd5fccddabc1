#include "analysis/gc/cap-account.h"

#include <glib/gi18n-lib.h>

#include "index/interruptions.h"

#define COLUMNS 128
#define STOPS_PER_SUBTOTAL 256

/* What the collector is doing, as one capability sees it. */
typedef enum
{
  NO_STOP,
  STARTING,
  FOLLOWING,
  LEADING,
  ALONE, /* the only capability, so nothing that it does in a collection is a wait */
  N_PHASES
} Phase;

/* The leader's time before and after the copying is work too: roots, sweeping, finalizers. */
static const guint8 part_of[TS_N_CAP_STATES][N_PHASES] = {
#define ALWAYS(part)                                                                               \
  {                                                                                                \
    part, part, part, part, part                                                                   \
  }
  [TS_CAP_RUNNING] = ALWAYS (TS_PART_RUNNING),
  [TS_CAP_GC_WORKING] = ALWAYS (TS_PART_GC_WORK),
  [TS_CAP_UNKNOWN] = ALWAYS (TS_PART_UNKNOWN),
  [TS_CAP_IDLE] = { [NO_STOP] = TS_PART_IDLE,
                    [STARTING] = TS_PART_GC_SYNC,
                    [FOLLOWING] = TS_PART_GC_WAIT,
                    [LEADING] = TS_PART_GC_WAIT,
                    [ALONE] = TS_PART_GC_WAIT },
  [TS_CAP_GC_WAITING] = { [NO_STOP] = TS_PART_GC_WAIT,
                          [STARTING] = TS_PART_GC_SYNC,
                          [FOLLOWING] = TS_PART_GC_WAIT,
                          [LEADING] = TS_PART_GC_WORK,
                          [ALONE] = TS_PART_GC_WORK },
  [TS_CAP_GC_IDLE] = { [NO_STOP] = TS_PART_GC_WAIT,
                       [STARTING] = TS_PART_GC_WAIT,
                       [FOLLOWING] = TS_PART_GC_WAIT,
                       [LEADING] = TS_PART_GC_WAIT,
                       [ALONE] = TS_PART_GC_WORK },
  [TS_CAP_GC_DONE] = { [NO_STOP] = TS_PART_GC_WAIT,
                       [STARTING] = TS_PART_GC_WAIT,
                       [FOLLOWING] = TS_PART_GC_WAIT,
                       [LEADING] = TS_PART_GC_WORK,
                       [ALONE] = TS_PART_GC_WORK },
};

/* Columns of one lane, which are looked up many at a time. */
typedef struct
{
  const TsLane *lane;
  gboolean is_alone;
  TsPartTimes sum;
  guint n_columns;
  TsTime edges[COLUMNS + 1];
  guint8 phases[COLUMNS];
  guint8 is_absent[COLUMNS];
} Columns;

static void
add_up (Columns *self)
{
  TsCapTimes times[COLUMNS];

  ts_state_series_columns (&self->lane->states, self->edges, self->n_columns, times);
  for (guint i = 0; i < self->n_columns; i++)
    for (guint state = 0; state < TS_N_CAP_STATES; state++)
      self->sum.ns[self->is_absent[i] && state == TS_CAP_IDLE ? TS_PART_DISABLED
                                                              : part_of[state][self->phases[i]]] +=
          times[i].ns[state];
  self->edges[0] = self->edges[self->n_columns];
  self->n_columns = 0;
}

static Phase
phase_in (const Columns *self, const TsStop *stop)
{
  if (stop->is_wait)
    return STARTING;
  if (stop->leader != self->lane->cap)
    return FOLLOWING;
  return self->is_alone ? ALONE : LEADING;
}

TsTimePart
ts_cap_account_idle_part (const TsStop *stop)
{
  return part_of[TS_CAP_IDLE][stop->is_wait ? STARTING : FOLLOWING];
}

static void
add_column (TsRange piece, const TsStop *stop, gboolean is_absent, gpointer data)
{
  Columns *self = data;

  self->is_absent[self->n_columns] = is_absent;
  self->phases[self->n_columns++] = stop != NULL ? phase_in (self, stop) : NO_STOP;
  self->edges[self->n_columns] = piece.end;
  if (self->n_columns == COLUMNS)
    add_up (self);
}

static void
split_at_stops (const GArray *stops, TsRange rest, gboolean is_absent, TsPieceFunc visit,
                gpointer data)
{
  for (guint i = MAX (ts_stops_count_before (stops, rest.start, 0), 1) - 1;
       i < stops->len && g_array_index (stops, TsStop, i).range.start < rest.end; i++)
    {
      const TsStop *stop = &g_array_index (stops, TsStop, i);
      TsRange stopped = ts_range_clamp (stop->range, rest);

      if (stopped.start > rest.start)
        visit ((TsRange){ rest.start, stopped.start }, NULL, is_absent, data);
      if (ts_range_length (stopped) > 0)
        visit (stopped, stop, is_absent, data);
      rest.start = stopped.end;
    }
  if (ts_range_length (rest) > 0)
    visit (rest, NULL, is_absent, data);
}

void
ts_cap_account_split (const TsSnapshot *snapshot, const TsLane *lane, const GArray *stops,
                      TsRange range, TsPieceFunc visit, gpointer data)
{
  const GArray *absences = ts_lane_get_absences (snapshot, lane);

  for (guint i = 0; i < absences->len; i++)
    {
      TsRange absence = ts_range_clamp (g_array_index (absences, TsRange, i), range);

      split_at_stops (stops, (TsRange){ range.start, absence.start }, FALSE, visit, data);
      split_at_stops (stops, absence, TRUE, visit, data);
      range.start = absence.end;
    }
  split_at_stops (stops, range, FALSE, visit, data);
}

TsPartTimes
ts_cap_account_sum (const TsSnapshot *snapshot, const TsLane *lane, const GArray *stops,
                    TsRange range)
{
  Columns self = { lane, ts_snapshot_count_caps_of (snapshot, lane->process) == 1,
                   .edges = { range.start } };

  ts_cap_account_split (snapshot, lane, stops, range, add_column, &self);
  add_up (&self);
  return self.sum;
}

static TsTime
subtotal_time (const GArray *stops, guint index)
{
  return index > 0 ? g_array_index (stops, TsStop, (gsize) index * STOPS_PER_SUBTOTAL).range.start
                   : 0;
}

/* Subtotal @index, and all from its time until @end. */
static TsPartTimes
sum_after (const TsSnapshot *snapshot, const TsLane *lane, const TsPartTimes *subtotals,
           guint index, TsTime end)
{
  const GArray *stops = ts_stops_of (ts_stops_get (snapshot), lane->cap);
  TsPartTimes times =
      ts_cap_account_sum (snapshot, lane, stops, (TsRange){ subtotal_time (stops, index), end });

  for (guint part = 0; part < TS_N_PARTS; part++)
    times.ns[part] += subtotals[index].ns[part];
  return times;
}

/* For each lane, TsPartTimes from time 0 to the start of every so many stops. */
static gpointer
make_subtotals (gconstpointer source, GCancellable *cancellable)
{
  const TsSnapshot *snapshot = source;
  GPtrArray *all = g_ptr_array_new_with_free_func (g_free);

  for (const TsLane *lane = snapshot->lanes; lane < snapshot->lanes + snapshot->n_caps; lane++)
    {
      const GArray *stops = ts_stops_of (ts_stops_get (snapshot), lane->cap);
      TsPartTimes *subtotals = g_new0 (TsPartTimes, stops->len / STOPS_PER_SUBTOTAL + 1);

      for (guint i = 1; i * STOPS_PER_SUBTOTAL < stops->len; i++)
        subtotals[i] = sum_after (snapshot, lane, subtotals, i - 1, subtotal_time (stops, i));
      g_ptr_array_add (all, subtotals);
    }
  return all;
}

static TsPartTimes
sum_until (const TsSnapshot *snapshot, const TsLane *lane, TsTime time)
{
  static const TsDerived kind = { make_subtotals, (GDestroyNotify) g_ptr_array_unref };
  const GPtrArray *all = ts_run_get (snapshot->run, &kind, snapshot, NULL);
  guint n_begun = ts_stops_count_before (ts_stops_of (ts_stops_get (snapshot), lane->cap), time, 0);

  return sum_after (snapshot, lane, all->pdata[lane - snapshot->lanes],
                    (MAX (n_begun, 1) - 1) / STOPS_PER_SUBTOTAL, time);
}

TsPartTimes
ts_scope_sum_account (const TsScope *scope, const TsLane *lane)
{
  TsRange span = ts_scope_span (scope);
  TsPartTimes before = sum_until (scope->snapshot, lane, span.start);
  TsPartTimes times = sum_until (scope->snapshot, lane, span.end);
  TsTime chosen =
      ts_state_series_sum (ts_filter_running (scope->filter, lane), span).ns[TS_CAP_RUNNING];

  for (guint part = 0; part < TS_N_PARTS; part++)
    times.ns[part] -= before.ns[part];
  times.ns[TS_PART_OTHER_THREADS] = times.ns[TS_PART_RUNNING] - chosen;
  times.ns[TS_PART_RUNNING] = chosen;
  return times;
}

static const struct
{
  const char *key;
  const char *title;
} names[TS_N_PARTS] = {
  [TS_PART_RUNNING] = { "running", N_ ("Running") },
  [TS_PART_OTHER_THREADS] = { "other_threads", N_ ("Running other threads") },
  [TS_PART_GC_WORK] = { "gc_work", N_ ("GC work") },
  [TS_PART_GC_WAIT] = { "gc_wait", N_ ("Waiting in GC") },
  [TS_PART_GC_SYNC] = { "gc_sync", N_ ("Waiting for GC to start") },
  [TS_PART_IDLE_WITH_WORK] = { "idle_with_work", N_ ("Idle, work elsewhere") },
  [TS_PART_IDLE] = { "idle", N_ ("Idle, nothing to run") },
  [TS_PART_DISABLED] = { "disabled", N_ ("Disabled") },
  [TS_PART_UNKNOWN] = { "unknown", N_ ("Unknown") },
};

const char *
ts_time_part_key (TsTimePart part)
{
  return names[part].key;
}

const char *
ts_time_part_title (TsTimePart part)
{
  return _ (names[part].title);
}
