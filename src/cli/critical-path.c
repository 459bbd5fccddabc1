#include <glib/gi18n-lib.h>

#include "analysis/path/path-tables.h"
#include "analysis/table/table-order.h"
#include "cli/charts.h"
#include "cli/command.h"
#include "export/plain.h"
#include "render/charts/speed-up-plot.h"

#define THREADS_FOR_PEOPLE 10

static char *span_name;

static const GOptionEntry options[] = {
  { "span", 0, 0, G_OPTION_ARG_FILENAME, &span_name,
    N_ ("Follow the longest span of this name instead of the whole range"), N_ ("NAME") },
  G_OPTION_ENTRY_NULL,
};

static gboolean
write_plot (const TsInvocation *invocation, const TsFigures *figures, int format, GError **error)
{
  g_autoptr (TsChart) chart =
      ts_speed_up_chart_new (ts_figures_find (figures, "prediction")->table, NULL);

  return ts_invocation_write_chart (invocation, chart, NULL, format, error);
}

/* A path can pass through a million threads, so people get the first few unless they ask. */
static gboolean
write_figures (TsInvocation *invocation, const TsPath *path, TsFigures *figures, GError **error)
{
  TsFigure *threads = (TsFigure *) ts_figures_find (figures, "threads");
  g_autoptr (TsTable) all = threads->table;
  g_autofree char *limits = ts_path_describe_limits (path, invocation->scope->snapshot);

  if (invocation->style == TS_STYLE_TEXT && invocation->table.limit == 0)
    invocation->table.limit = THREADS_FOR_PEOPLE;
  if ((threads->table = ts_invocation_arrange (invocation, all, error)) == NULL)
    return FALSE;
  ts_write_figures (figures, invocation->style, invocation->output);
  if (invocation->style != TS_STYLE_TEXT)
    return TRUE;
  g_string_append_c (invocation->output->text, '\n');
  if (threads->table->n_rows < all->n_rows)
    g_string_append_printf (invocation->output->text,
                            _ ("The path passes through %s threads; --limit lists more.\n"),
                            ts_format_count ((gint64) all->n_rows).text);
  ts_plain_append_paragraph (invocation->output->text, "", limits);
  return TRUE;
}

static gboolean
run (TsInvocation *invocation, GError **error)
{
  int format = ts_image_format_of_path (invocation->output_path);
  g_autoptr (TsFigures) figures = NULL;
  g_autoptr (TsPath) path = NULL;

  if (format >= 0 && ts_invocation_has_table_options (invocation))
    return ts_usage_error (error,
                           _ ("--json, --csv, --sort and --limit are for the table, not the plot"));
  if (!ts_invocation_open (invocation, error)
      || !ts_need_check (TS_NEEDS_SCHEDULER_EVENTS, invocation->scope->snapshot, error)
      || (path = ts_path_new_for_span (invocation->scope, span_name, NULL, error)) == NULL)
    return FALSE;
  figures = ts_path_figures (path, invocation->scope->snapshot);
  return (format >= 0 ? write_plot (invocation, figures, format, error)
                      : write_figures (invocation, path, figures, error))
         && ts_output_close (invocation->output, error);
}

const TsCommand ts_critical_path_command = {
  .name = "critical-path",
  .flags = TS_PRINTS_TABLE | TS_TAKES_FILTER | TS_TAKES_PREFIXES | TS_WRITES_PICTURES,
  .options = options,
  .run = run,
};
