#include "analysis/run/breakdown.h"

#include <glib/gi18n-lib.h>

#include "analysis/run/idle-time.h"
#include "analysis/table/spec.h"
#include "index/interruptions.h"

static void
add_lane (TsTimeBreakdown *breakdown, const TsScope *scope, const TsIdleTime *idle,
          const TsLane *lane)
{
  TsRange span = ts_scope_span (scope);
  g_autoptr (GArray) flushes = ts_list_flushes (scope->snapshot, lane);
  TsPartTimes times = ts_scope_sum_account (scope, lane);

  ts_idle_time_split (idle, lane->cap, (TsTime[]){ span.start, span.end }, 1, &times);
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
  gboolean is_filtered = ts_filter_limits_threads (scope->filter);
  g_autoptr (TsIdleTime) own = is_filtered ? ts_idle_time_new (scope, cancellable) : NULL;
  const TsIdleTime *idle = is_filtered ? own : ts_idle_time_get (scope->snapshot, cancellable);

  *breakdown = (TsTimeBreakdown){ 0 };
  for (guint i = 0; idle != NULL && i < scope->snapshot->n_caps; i++)
    if (ts_filter_has_cap (scope->filter, scope->snapshot->lanes[i].cap))
      add_lane (breakdown, scope, idle, &scope->snapshot->lanes[i]);
  return idle != NULL;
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

TsFormatted
ts_format_capabilities_used (double used)
{
  TsFormatted number;

  g_ascii_formatd (number.text, sizeof number.text, used < 0.995 && used > 0 ? "%.2f" : "%.1f",
                   used);
  return number;
}

char *
ts_describe_capabilities_used (double used, guint n_caps)
{
  return g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "Used %s of %u capability",
                                       "Used %s of %u capabilities", n_caps),
                          ts_format_capabilities_used (used).text, n_caps);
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
      _ ("Flushing the log took %s (%s) of the capabilities’ time."),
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
