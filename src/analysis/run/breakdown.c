#include "analysis/run/breakdown.h"

#include <glib/gi18n-lib.h>

#include "analysis/run/interruptions.h"
#include "analysis/table/spec.h"
#include "analysis/threads/thread-status.h"
#include "base/order.h"
#include "index/fold.h"
#include "index/look-ahead.h"
#include "index/thread-position.h"

#define CAP_KINDS                                                                                  \
  TS_KINDS (TS_EVENT_GC_START, TS_EVENT_GC_END, TS_EVENT_GC_WORK, TS_EVENT_GC_IDLE,                \
            TS_EVENT_GC_DONE, TS_EVENT_REQUEST_SEQ_GC, TS_EVENT_REQUEST_PAR_GC, TS_EVENT_SHUTDOWN)

/* A capability's part in a collection. */
typedef enum
{
  FOLLOWING,
  REQUESTING,
  LEADING,
  N_DUTIES
} Duty;

/* What a capability does, as far as its own events tell. */
typedef enum
{
  RUNS,
  COLLECTS,
  WAITS,
  STANDS_BY,
  IDLES,
  ABSENT,
  UNKNOWN,
  N_DOINGS
} Doing;

typedef struct
{
  guint8 state; /* TsCapState */
  guint8 duty;
  guint8 doing;
  guint8 is_absent;
  guint8 is_chosen;
  guint8 is_real;
} Cap;

/* What no event of the lane announces. */
typedef struct
{
  TsTime time;
  guint16 cap;
  enum
  {
    LEAVES,
    RETURNS,
    IS_LOST
  } what;
} Change;

typedef struct
{
  const TsScope *scope;
  TsRange span;
  TsTime now;
  TsFold fold; /* for its table of states */
  Cap *caps;   /* by id */
  TsThreadStatus *statuses;
  TsIdMap *positions; /* a cache of the thread index's map */
  GArray *changes;
  guint next_change;
  guint64 n_runnable;
  guint64 n_doing[N_DOINGS]; /* of the chosen capabilities */
  guint n_on_duty[N_DUTIES];
  guint64 *ns;
} Sweep;

static inline Doing
doing_of (const Cap *cap, gboolean is_alone)
{
  /* The leader's time before and after the copying is work too: roots, sweeping, finalizers. */
  static const guint8 doings[2][TS_N_CAP_STATES] = {
    { IDLES, RUNS, STANDS_BY, COLLECTS, WAITS, WAITS, UNKNOWN },
    { IDLES, RUNS, COLLECTS, COLLECTS, WAITS, COLLECTS, UNKNOWN },
  };

  if (cap->is_absent && cap->state == TS_CAP_IDLE)
    return ABSENT;
  return is_alone && ts_cap_state_is_gc (cap->state) ? COLLECTS
                                                     : doings[cap->duty == LEADING][cap->state];
}

static inline void
update (Sweep *sweep, Cap *cap, TsCapState state, Duty duty)
{
  sweep->n_on_duty[cap->duty]--;
  sweep->n_on_duty[duty]++;
  sweep->n_doing[cap->doing] -= cap->is_chosen;
  cap->state = state;
  cap->duty = duty;
  cap->doing = doing_of (cap, sweep->scope->snapshot->n_caps == 1);
  sweep->n_doing[cap->doing] += cap->is_chosen;
}

static inline void
spend_until (Sweep *sweep, TsTime time)
{
  const guint64 *n = sweep->n_doing;
  guint64 *ns = sweep->ns;
  guint64 length = MAX (time - sweep->now, 0);

  sweep->now += (TsTime) length;
  ns[TS_PART_RUNNING] += length * n[RUNS];
  ns[TS_PART_GC_WORK] += length * n[COLLECTS];
  ns[TS_PART_GC_WAIT] += length * n[WAITS];
  ns[TS_PART_DISABLED] += length * n[ABSENT];
  ns[TS_PART_UNKNOWN] += length * n[UNKNOWN];
  if (sweep->n_on_duty[REQUESTING] > 0)
    ns[TS_PART_GC_SYNC] += length * (n[STANDS_BY] + n[IDLES]);
  else if (sweep->n_on_duty[LEADING] > 0)
    ns[TS_PART_GC_WAIT] += length * (n[STANDS_BY] + n[IDLES]);
  else
    {
      guint64 n_wanted = MIN (n[IDLES], sweep->n_runnable);

      ns[TS_PART_GC_WAIT] += length * n[STANDS_BY];
      ns[TS_PART_IDLE_WITH_WORK] += length * n_wanted;
      ns[TS_PART_IDLE] += length * (n[IDLES] - n_wanted);
    }
}

static inline void
advance (Sweep *sweep, TsTime time)
{
  for (; G_UNLIKELY (sweep->next_change < sweep->changes->len); sweep->next_change++)
    {
      const Change *change = &g_array_index (sweep->changes, Change, sweep->next_change);
      Cap *cap = &sweep->caps[change->cap];

      if (change->time >= time)
        break;
      spend_until (sweep, change->time);
      if (change->what == IS_LOST)
        update (sweep, cap, TS_CAP_UNKNOWN, FOLLOWING);
      else
        {
          cap->is_absent = change->what == LEAVES;
          update (sweep, cap, cap->state, cap->duty);
        }
    }
  spend_until (sweep, time);
}

static inline Duty
duty_after (Duty duty, guint kind)
{
  if (kind == TS_EVENT_REQUEST_SEQ_GC || kind == TS_EVENT_REQUEST_PAR_GC)
    return REQUESTING;
  if (kind == TS_EVENT_GC_START)
    return duty == REQUESTING ? LEADING : FOLLOWING;
  return kind == TS_EVENT_RUN_THREAD || (kind == TS_EVENT_GC_END && duty == LEADING) ? FOLLOWING
                                                                                     : duty;
}

static inline void
set_thread (Sweep *sweep, guint32 position, TsThreadState state)
{
  sweep->n_runnable -= sweep->statuses[position].state == TS_THREAD_RUNNABLE;
  sweep->n_runnable += state == TS_THREAD_RUNNABLE;
  sweep->statuses[position].state = state;
}

static gboolean
replay (const TsEventBatch *stretch, gpointer data)
{
  Sweep *sweep = data;
  const TsEvent *end = stretch->events + stretch->n_events;
  const TsThreadRules *rules = ts_thread_rules ();
  const TsKindSet thread_kinds = TS_THREAD_KINDS;
  const gboolean looks_ahead = ts_stretch_is_scattered (stretch);

  for (const TsEvent *event = stretch->events; event < end; event++)
    {
      guint32 coming = looks_ahead ? ts_look_ahead (sweep->positions, event, end) : 0;

      if (coming > 0)
        ts_prefetch (&sweep->statuses[coming - 1]);
      advance (sweep, event->time);
      if (event->cap < TS_MAX_CAPS && sweep->caps[event->cap].is_real)
        {
          Cap *cap = &sweep->caps[event->cap];

          update (sweep, cap,
                  sweep->fold.next_state[MIN (event->kind, TS_FOLD_STATE_KINDS - 1)][cap->state],
                  duty_after (cap->duty, event->kind));
        }
      if (ts_kind_set_has (&thread_kinds, event->kind)
          && ts_filter_has_thread (sweep->scope->filter, event->thread))
        {
          guint32 position =
              ts_thread_position (sweep->scope->threads, sweep->positions, event->thread);

          set_thread (sweep, position,
                      ts_thread_state_after (rules, sweep->statuses[position].state, event));
        }
    }
  return TRUE;
}

static void
add_change (Sweep *sweep, Change change)
{
  g_array_append_val (sweep->changes, change);
}

/* Bisects @range for the moments at which the lane's state becomes unknown. */
static void
find_losses (Sweep *sweep, const TsLane *lane, TsRange range)
{
  while (ts_state_series_sum (&lane->states, range).ns[TS_CAP_UNKNOWN] > 0)
    {
      TsRange part = range;

      while (ts_range_length (part) > 1)
        {
          TsRange half = { part.start, part.start + ts_range_length (part) / 2 };

          part = ts_state_series_sum (&lane->states, half).ns[TS_CAP_UNKNOWN] > 0
                     ? half
                     : (TsRange){ half.end, part.end };
        }
      add_change (sweep, (Change){ part.start, lane->cap, IS_LOST });
      range.start =
          MIN (range.end, ts_state_series_interval_at (&lane->states, part.start).range.end);
    }
}

/* After the events that precede @time. */
static Duty
duty_at (const TsLane *lane, TsTime time)
{
  gsize n_begun = ts_array_count_before (&lane->pauses, time, 0);
  const TsPause *last = n_begun > 0 ? ts_array_at (&lane->pauses, n_begun - 1) : NULL;
  const TsPause *next = n_begun < lane->pauses.length ? ts_array_at (&lane->pauses, n_begun) : NULL;

  if (next != NULL && next->requested != TS_TIME_NONE && next->requested < time)
    return REQUESTING;
  return last != NULL && last->requested != TS_TIME_NONE && last->range.end >= time ? LEADING
                                                                                    : FOLLOWING;
}

static void
start_caps (Sweep *sweep, TsTime time)
{
  const TsSnapshot *snapshot = sweep->scope->snapshot;
  g_autoptr (GPtrArray) absences = ts_list_absences (snapshot);

  for (guint i = 0; i < snapshot->n_caps; i++)
    {
      const TsLane *lane = &snapshot->lanes[i];
      const GArray *own = g_ptr_array_index (absences, i);
      Cap *cap = &sweep->caps[lane->cap];

      *cap = (Cap){ .is_real = TRUE,
                    .is_chosen = ts_filter_has_cap (sweep->scope->filter, lane->cap) };
      sweep->n_doing[cap->doing] += cap->is_chosen;
      sweep->n_on_duty[cap->duty]++;
      update (sweep, cap,
              time > 0 ? ts_state_series_interval_at (&lane->states, time - 1).state : TS_CAP_IDLE,
              duty_at (lane, time));
      for (guint k = 0; k < own->len; k++)
        {
          add_change (sweep, (Change){ g_array_index (own, TsRange, k).start, lane->cap, LEAVES });
          add_change (sweep, (Change){ g_array_index (own, TsRange, k).end, lane->cap, RETURNS });
        }
      find_losses (sweep, lane, (TsRange){ time, sweep->span.end });
    }
  g_array_sort (sweep->changes, ts_compare_times);
}

static guint64
count_runnable (const TsScope *scope, const TsThreadCheckpoint *checkpoint)
{
  guint64 count = 0;

  for (gsize i = 0; i < checkpoint->n_marks; i++)
    {
      const TsThread *thread = ts_array_at (&scope->threads->table, checkpoint->marks[i].position);

      count += checkpoint->marks[i].state == TS_THREAD_RUNNABLE
               && ts_filter_has_thread (scope->filter, thread->id);
    }
  return count;
}

static void
add_lane (TsTimeBreakdown *breakdown, const TsScope *scope, const TsLane *lane)
{
  TsRange span = ts_scope_span (scope);
  g_autoptr (GArray) flushes = ts_list_flushes (scope->snapshot, lane);
  guint64 others =
      ts_state_series_sum (&lane->states, span).ns[TS_CAP_RUNNING]
      - ts_state_series_sum (ts_filter_running (scope->filter, lane), span).ns[TS_CAP_RUNNING];

  breakdown->total += ts_range_length (span);
  breakdown->ns[TS_PART_RUNNING] -= others;
  breakdown->ns[TS_PART_OTHER_THREADS] += others;
  for (guint i = 0; i < flushes->len; i++)
    breakdown->flushing +=
        ts_range_length (ts_range_clamp (g_array_index (flushes, TsRange, i), span));
}

static gboolean
add_process (const TsScope *scope, TsTimeBreakdown *breakdown, GCancellable *cancellable)
{
  const TsSnapshot *snapshot = scope->snapshot;
  TsRange span = ts_scope_span (scope);
  TsThreadCheckpoint checkpoint = ts_threads_checkpoint (scope->threads, span.start);
  g_autoptr (TsIdMap) positions = ts_id_map_new ();
  g_autofree Cap *caps = g_new0 (Cap, TS_MAX_CAPS);
  g_autofree TsThreadStatus *statuses = ts_thread_statuses_new (scope->threads, &checkpoint);
  g_autoptr (GArray) changes = g_array_new (FALSE, FALSE, sizeof (Change));
  Sweep sweep = { scope,
                  span,
                  span.start,
                  .caps = caps,
                  .statuses = statuses,
                  .n_runnable = count_runnable (scope, &checkpoint),
                  .positions = positions,
                  .changes = changes,
                  .ns = breakdown->ns };

  ts_fold_init (&sweep.fold, NULL, NULL,
                snapshot->header != NULL
                    && ts_header_layout (snapshot->header, TS_EVENT_GC_WORK) != NULL);
  start_caps (&sweep, checkpoint.time);
  if (!ts_sweep (&(TsSweep){ snapshot,
                             { checkpoint.time, span.end },
                             ts_kind_set_union (TS_THREAD_KINDS, CAP_KINDS),
                             TS_TIES_RUN_LAST,
                             replay,
                             &sweep,
                             cancellable }))
    return FALSE;
  advance (&sweep, span.end);
  for (guint i = 0; i < snapshot->n_caps; i++)
    if (caps[snapshot->lanes[i].cap].is_chosen)
      add_lane (breakdown, scope, &snapshot->lanes[i]);
  return TRUE;
}

gboolean
ts_time_breakdown_compute (const TsScope *scope, TsTimeBreakdown *breakdown,
                           GCancellable *cancellable)
{
  g_autoptr (GPtrArray) processes = ts_scope_list_processes (scope);

  *breakdown = (TsTimeBreakdown){ 0 };
  for (guint i = 0; i < processes->len; i++)
    {
      TsScope *process = processes->pdata[i];

      if (!ts_scope_add_threads (process, cancellable)
          || !add_process (process, breakdown, cancellable))
        return FALSE;
    }
  return TRUE;
}

static const struct
{
  const char *key;
  const char *title;
  gboolean is_usual;
} parts[TS_N_PARTS] = {
  { "running", N_ ("Running"), TRUE },
  { "other_threads", N_ ("Running other threads"), FALSE },
  { "gc_work", N_ ("GC work"), TRUE },
  { "gc_wait", N_ ("Waiting in GC"), TRUE },
  { "gc_sync", N_ ("Waiting for GC to start"), TRUE },
  { "idle_with_work", N_ ("Idle, work elsewhere"), TRUE },
  { "idle", N_ ("Idle, nothing to run"), TRUE },
  { "disabled", N_ ("Disabled"), FALSE },
  { "unknown", N_ ("Unknown"), FALSE },
};

const char *
ts_time_part_title (TsTimePart part)
{
  return _ (parts[part].title);
}

gboolean
ts_time_breakdown_lists (const TsTimeBreakdown *breakdown, TsTimePart part)
{
  return parts[part].is_usual || breakdown->ns[part] > 0;
}

double
ts_time_breakdown_share (const TsTimeBreakdown *breakdown, guint64 ns)
{
  return breakdown->total > 0 ? (double) ns / (double) breakdown->total : 0;
}

static const TsColumnSpec columns[] = {
  { "id", N_ ("Id"), TS_UNIT_TEXT, N_ ("The part’s name for scripts") },
  { "title", N_ ("Part"), TS_UNIT_TEXT, N_ ("Its name for people") },
  { "time_ns", N_ ("Time"), TS_UNIT_DURATION, N_ ("Its time, over all capabilities") },
  { "share", N_ ("Share"), TS_UNIT_SHARE, N_ ("Its share of all their time") },
};

TsFigures *
ts_time_breakdown_figures (const TsTimeBreakdown *breakdown)
{
  TsFigures *figures = ts_figures_new ();
  TsTable *table = ts_table_new (columns, G_N_ELEMENTS (columns));

  for (guint part = 0; part < TS_N_PARTS; part++)
    if (ts_time_breakdown_lists (breakdown, part))
      ts_table_add_row (
          table,
          (TsCell[]){ ts_cell_text (ts_text (parts[part].key)),
                      ts_cell_text (ts_text (ts_time_part_title (part))),
                      ts_cell_integer ((gint64) breakdown->ns[part]),
                      ts_cell_real (ts_time_breakdown_share (breakdown, breakdown->ns[part])) });
  ts_figures_begin_section (figures, N_ ("Where the time went"));
  ts_figures_add (figures, "total_ns", N_ ("All capabilities"), TS_UNIT_DURATION,
                  (gint64) breakdown->total);
  ts_figures_add (figures, "flushing_ns", N_ ("Of which flushing"), TS_UNIT_DURATION,
                  (gint64) breakdown->flushing);
  ts_figures_add_table (figures, "parts", table);
  return figures;
}

char *
ts_time_breakdown_describe_flushing (const TsTimeBreakdown *breakdown)
{
  if (breakdown->flushing == 0)
    return NULL;
  return g_strdup_printf (
      _ ("Of this, flushing the log took %s (%s)."),
      ts_format_duration ((TsTime) breakdown->flushing).text,
      ts_format_share (ts_time_breakdown_share (breakdown, breakdown->flushing)).text);
}

TS_TABLE_BUILDER (build_parts)
{
  g_autoptr (TsFigures) figures = NULL;
  TsTimeBreakdown breakdown;

  if (!ts_time_breakdown_compute (scope, &breakdown, cancellable))
    return NULL;
  figures = ts_time_breakdown_figures (&breakdown);
  return ts_table_ref (ts_figures_find (figures, "parts")->table);
}

const TsTableSpec ts_breakdown_table = {
  .name = "breakdown",
  .summary = N_ ("Where the time went: running, collecting, waiting or idle"),
  TS_COLUMNS (columns),
  .needs = TS_NEEDS_SCHEDULER_EVENTS,
  .command = "breakdown",
  .build = build_parts,
};
