#include <glib/gi18n-lib.h>

#include "analysis/table-order.h"
#include "analysis/thread-table.h"
#include "cli/command.h"

static gboolean is_grouped;
static char *group_by;
static char *sort_by;
static char *limit_text;

static const GOptionEntry options[] = {
  { "sort", 0, 0, G_OPTION_ARG_FILENAME, &sort_by,
    N_ ("Sort by this column, such as running or blocked"), N_ ("COLUMN") },
  { "limit", 0, 0, G_OPTION_ARG_FILENAME, &limit_text, N_ ("List only the first N rows"), "N" },
  { "group", 0, 0, G_OPTION_ARG_NONE, &is_grouped,
    N_ ("Add up threads whose labels differ only in numbers"), NULL },
  { "group-by", 0, 0, G_OPTION_ARG_FILENAME, &group_by,
    N_ ("Add up threads by what this matches in their labels"), N_ ("REGEX") },
  G_OPTION_ENTRY_NULL,
};

static gboolean
read_options (GRegex **pattern, guint64 *limit, GError **error)
{
  g_autofree char *expression = group_by != NULL ? g_utf8_make_valid (group_by, -1) : NULL;
  g_autoptr (GError) cause = NULL;

  if (expression != NULL
      && (*pattern = g_regex_new (expression, G_REGEX_CASELESS, 0, &cause)) == NULL)
    g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, "--group-by: %s", cause->message);
  else if (limit_text != NULL
           && !g_ascii_string_to_unsigned (g_strstrip (limit_text), 10, 1, G_MAXSIZE, limit, NULL))
    g_set_error_literal (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                         _ ("--limit takes a whole number from 1 up"));
  else
    return TRUE;
  return FALSE;
}

/* A key, in any case, with or without its unit. Or -1. */
static int
find_column (const TsTable *table, const char *name, GError **error)
{
  g_autofree char *typed = g_utf8_make_valid (name, -1);
  g_autofree char *key = g_strdelimit (g_ascii_strdown (g_strstrip (typed), -1), "- ", '_');
  g_autofree char *with_unit = g_strconcat (key, "_ns", NULL);
  g_autoptr (GString) keys = g_string_new (NULL);
  int column = MAX (ts_table_find_column (table, key), ts_table_find_column (table, with_unit));

  if (column >= 0)
    return column;
  for (guint i = 0; i < table->n_columns; i++)
    g_string_append_printf (keys, "%s%s", i > 0 ? ", " : "", table->columns[i].spec.key);
  g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
               _ ("There is no column “%s” to sort by; there are %s"), typed, keys->str);
  return -1;
}

static TsTable *
arrange (const TsTable *table, guint64 limit, GError **error)
{
  int column = find_column (table, sort_by != NULL ? sort_by : table->columns[0].spec.key, error);
  g_autoptr (GArray) order = NULL;

  if (column < 0)
    return NULL;
  order =
      ts_table_order (table, column, ts_unit_is_amount (table->columns[column].spec.unit), NULL);
  g_array_set_size (order, MIN (order->len, limit));
  return ts_table_pick_rows (table, order);
}

static gboolean
run (TsInvocation *invocation, GError **error)
{
  g_autoptr (GRegex) pattern = NULL;
  g_autoptr (TsScope) scope = NULL;
  g_autoptr (TsThreadTotals) totals = NULL;
  g_autoptr (TsTable) table = NULL;
  g_autoptr (TsTable) arranged = NULL;
  guint64 limit = G_MAXSIZE;

  if (!read_options (&pattern, &limit, error)
      || (scope = ts_invocation_load (invocation, invocation->arguments[0], error)) == NULL)
    return FALSE;
  if (scope->threads->table.length == 0)
    ts_complain (_ ("warning: the log has no thread events; run the program with +RTS -l"));
  totals = ts_thread_totals_new (scope, NULL);
  table = ts_thread_table_new (
      totals, &(TsThreadChoice){ .is_grouped = is_grouped || pattern != NULL, .pattern = pattern },
      NULL);
  arranged = arrange (table, limit, error);
  return arranged != NULL && ts_invocation_print_table (invocation, arranged, error);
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
