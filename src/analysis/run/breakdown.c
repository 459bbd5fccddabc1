#include "analysis/run/breakdown.h"

#include <glib/gi18n-lib.h>

#include "analysis/table/spec.h"
#include "index/interruptions.h"
#include "index/replay.h"

/* Each runnable thread stands for one idle capability: first the one whose queue holds it, and then
 * the others, in the order of their numbers. */
typedef struct
{
  const TsScope *scope;
  const GArray *stops;
  guint hint;
  TsTime now;
  gint64 n_runnable;
  gint64 n_idle;
  gint64 n_idle_with_queue;
  guint64 idle_with_work;
  guint32 queued[TS_MAX_CAPS + 1]; /* by capability */
  guint8 is_idle[TS_MAX_CAPS + 1];
} Waiting;

static guint64
count_chosen_with_work (const Waiting *self)
{
  const TsSnapshot *snapshot = self->scope->snapshot;
  gint64 n_left = self->n_runnable - self->n_idle_with_queue;
  guint64 count = 0;

  if (self->scope->filter == NULL)
    return MIN (self->n_idle, self->n_runnable);
  for (guint i = 0; i < snapshot->n_caps; i++)
    {
      guint cap = snapshot->lanes[i].cap;

      if (self->is_idle[cap] && (self->queued[cap] > 0 || n_left-- > 0))
        count += ts_filter_has_cap (self->scope->filter, cap);
    }
  return count;
}

/* The account gives the idle time during stops to the collector. */
static inline void
spend_until (Waiting *self, TsTime time)
{
  if (self->n_idle > 0 && self->n_runnable > 0 && time > self->now)
    {
      TsTime stopped = -ts_stops_sum_until (self->stops, self->now, &self->hint);

      stopped += ts_stops_sum_until (self->stops, time, &self->hint);
      self->idle_with_work +=
          (guint64) (time - self->now - stopped) * count_chosen_with_work (self);
    }
  self->now = MAX (self->now, time);
}

static inline void
update_cap (Waiting *self, guint id, int more_queued, int more_idle)
{
  guint cap = MIN (id, TS_MAX_CAPS);

  self->n_idle_with_queue -= self->is_idle[cap] && self->queued[cap] > 0;
  self->queued[cap] += more_queued;
  self->is_idle[cap] += more_idle;
  self->n_idle_with_queue += self->is_idle[cap] && self->queued[cap] > 0;
  self->n_runnable += more_queued;
  self->n_idle += more_idle;
}

static gboolean
add_batch (const TsTransitions *batch, gpointer data)
{
  Waiting *self = data;

  for (guint i = 0; batch->type != TS_BATCH_END && i < batch->length; i++)
    {
      const TsTransition *transition = &batch->transitions[i];
      const TsEvent *event = &batch->events[i];

      spend_until (self, event->time);
      if (event->cap != TS_NO_CAP)
        update_cap (self, event->cap, 0,
                    (transition->cap_to == TS_CAP_IDLE) - (transition->cap_from == TS_CAP_IDLE));
      if (!transition->is_change || !ts_filter_has_thread (self->scope->filter, event->thread))
        continue;
      update_cap (self, transition->cap, -(transition->from == TS_THREAD_RUNNABLE), 0);
      update_cap (self, transition->next_cap, transition->to == TS_THREAD_RUNNABLE, 0);
    }
  return TRUE;
}

static gboolean
find_idle_with_work (const TsScope *process, TsTimeBreakdown *breakdown, GCancellable *cancellable)
{
  TsRange span = ts_scope_span (process);
  g_autofree Waiting *waiting = g_new0 (Waiting, 1);

  waiting->scope = process;
  waiting->stops = ts_stops_get (process->snapshot)->lists->pdata[0];
  waiting->now = span.start;
  if (!ts_replay (process->snapshot, process->range, &(TsConsumer){ add_batch, waiting }, 1,
                  cancellable))
    return FALSE;
  spend_until (waiting, span.end);
  breakdown->ns[TS_PART_IDLE] -= waiting->idle_with_work;
  breakdown->ns[TS_PART_IDLE_WITH_WORK] += waiting->idle_with_work;
  return TRUE;
}

static void
add_lane (TsTimeBreakdown *breakdown, const TsScope *scope, const TsLane *lane)
{
  TsRange span = ts_scope_span (scope);
  g_autoptr (GArray) flushes = ts_list_flushes (scope->snapshot, lane);
  TsPartTimes times = ts_scope_sum_account (scope, lane);

  breakdown->total += ts_range_length (span);
  for (guint part = 0; part < TS_N_PARTS; part++)
    breakdown->ns[part] += times.ns[part];
  for (guint i = 0; i < flushes->len; i++)
    breakdown->flushing +=
        ts_range_length (ts_range_clamp (g_array_index (flushes, TsRange, i), span));
}

gboolean
ts_time_breakdown_compute (const TsScope *scope, TsTimeBreakdown *breakdown,
                           GCancellable *cancellable)
{
  g_autoptr (GPtrArray) processes = ts_scope_list_processes (scope);

  *breakdown = (TsTimeBreakdown){ 0 };
  for (guint i = 0; i < scope->snapshot->n_caps; i++)
    if (ts_filter_has_cap (scope->filter, scope->snapshot->lanes[i].cap))
      add_lane (breakdown, scope, &scope->snapshot->lanes[i]);
  for (guint i = 0; i < processes->len; i++)
    if (!find_idle_with_work (processes->pdata[i], breakdown, cancellable))
      return FALSE;
  return TRUE;
}

gboolean
ts_time_breakdown_lists (const TsTimeBreakdown *breakdown, TsTimePart part)
{
  return breakdown->ns[part] > 0 || (part != TS_PART_OTHER_THREADS && part <= TS_PART_IDLE);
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
          (TsCell[]){ ts_cell_text (ts_text (ts_time_part_key (part))),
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
