#include <glib/gi18n-lib.h>

#include "analysis/thread-table.h"
#include "cli/arrange.h"

static gboolean is_grouped;
static char *group_by;
static TsArrangement arrangement;

static const GOptionEntry options[] = {
  { "sort", 0, 0, G_OPTION_ARG_FILENAME, &arrangement.sort_by,
    N_ ("Sort by this column, such as running or blocked"), N_ ("COLUMN") },
  { "limit", 0, 0, G_OPTION_ARG_FILENAME, &arrangement.limit_text,
    N_ ("List only the first N rows"), "N" },
  { "group", 0, 0, G_OPTION_ARG_NONE, &is_grouped,
    N_ ("Add up threads whose labels differ only in numbers"), NULL },
  { "group-by", 0, 0, G_OPTION_ARG_FILENAME, &group_by,
    N_ ("Add up threads by what this matches in their labels"), N_ ("REGEX") },
  G_OPTION_ENTRY_NULL,
};

static gboolean
read_options (GRegex **pattern, GError **error)
{
  g_autofree char *expression = group_by != NULL ? g_utf8_make_valid (group_by, -1) : NULL;
  g_autoptr (GError) cause = NULL;

  if (expression == NULL
      || (*pattern = g_regex_new (expression, G_REGEX_CASELESS, 0, &cause)) != NULL)
    return ts_arrangement_check (&arrangement, error);
  g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, "--group-by: %s", cause->message);
  return FALSE;
}

static gboolean
run (TsInvocation *invocation, GError **error)
{
  g_autoptr (GRegex) pattern = NULL;
  g_autoptr (TsScope) scope = NULL;
  g_autoptr (TsThreadTotals) totals = NULL;
  g_autoptr (TsTable) table = NULL;

  if (!read_options (&pattern, error)
      || (scope = ts_invocation_load (invocation, invocation->arguments[0], error)) == NULL)
    return FALSE;
  if (scope->threads->table.length == 0)
    ts_complain (_ ("warning: the log has no thread events; run the program with +RTS -l"));
  totals = ts_thread_totals_new (scope, NULL);
  table = ts_thread_table_new (
      totals, &(TsThreadChoice){ .is_grouped = is_grouped || pattern != NULL, .pattern = pattern },
      NULL);
  return ts_arrangement_print (&arrangement, invocation, table, table->columns[0].spec.key, error);
}

const TsCommand ts_threads_command = {
  .name = "threads",
  .usage = "FILE",
  .summary = N_ ("Each thread’s time running, runnable, blocked and in foreign calls"),
  .min_arguments = 1,
  .max_arguments = 1,
  .flags = TS_TAKES_RANGE | TS_TAKES_FILTER | TS_TAKES_STYLE | TS_TAKES_OUTPUT | TS_NEEDS_THREADS,
  .options = options,
  .run = run,
};
