#include <glib/gi18n-lib.h>

#include "analysis/spans/tail-table.h"
#include "cli/command.h"
#include "export/plain.h"

#define ROWS_FOR_PEOPLE 12

static char *span_name;
static double percentile = TS_USUAL_PERCENTILE;

static const GOptionEntry options[] = {
  { "name", 0, 0, G_OPTION_ARG_FILENAME, &span_name, N_ ("The name of the spans"), N_ ("NAME") },
  { "percentile", 0, 0, G_OPTION_ARG_DOUBLE, &percentile,
    N_ ("Count the spans above this percentile as slow (99)"), "P" },
  G_OPTION_ENTRY_NULL,
};

static gboolean
run (TsInvocation *invocation, GError **error)
{
  g_autofree char *summary = NULL;
  g_autoptr (TsTable) all = NULL;
  g_autoptr (TsTable) table = NULL;

  if (span_name == NULL)
    return ts_usage_error (error, _ ("Choose the spans with --name; “spans” lists the names"));
  if (!(percentile >= 1 && percentile < 100))
    return ts_usage_error (error,
                           _ ("--percentile must be at least 1 and below 100, such as 99.9"));
  if (!ts_invocation_open (invocation, error)
      || (all = ts_tail_table_new (invocation->scope, span_name, percentile, &summary, NULL, error))
             == NULL)
    return FALSE;
  if (invocation->style == TS_STYLE_TEXT)
    {
      ts_plain_append_paragraph (invocation->output->text, "", summary);
      g_string_append_c (invocation->output->text, '\n');
      invocation->table.limit =
          invocation->table.limit > 0 ? invocation->table.limit : ROWS_FOR_PEOPLE;
    }
  return (table = ts_invocation_arrange (invocation, all, error)) != NULL
         && ts_invocation_print_table (invocation, table, error);
}

const TsCommand ts_tail_command = {
  .name = "tail",
  .flags = TS_PRINTS_TABLE | TS_TAKES_FILTER | TS_TAKES_PREFIXES,
  .options = options,
  .run = run,
};
