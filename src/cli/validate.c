#include <glib/gi18n-lib.h>

#include "cli/command.h"
#include "tables/list.h"

static gboolean
run (TsInvocation *invocation, GError **error)
{
  g_autoptr (TsScope) scope = ts_invocation_load (invocation, invocation->arguments[0], error);
  g_autoptr (TsTable) problems =
      scope != NULL
          ? ts_invocation_build_table (invocation, ts_tables_find ("validate", NULL), scope, error)
          : NULL;
  g_autoptr (TsOutput) output = NULL;

  if (problems == NULL)
    return FALSE;
  invocation->check_failed = problems->n_rows > 0;
  if (invocation->check_failed || invocation->style != TS_STYLE_TEXT)
    return ts_invocation_print_table (invocation, problems, error);
  output = ts_invocation_open_output (invocation, "-", error);
  if (output != NULL)
    g_string_append_printf (output->text, "%s\n", _ ("No problems found"));
  return output != NULL && ts_output_close (output, error);
}

const TsCommand ts_validate_command = {
  .name = "validate",
  .usage = N_ ("FILE"),
  .min_arguments = 1,
  .max_arguments = 1,
  .flags = TS_PRINTS_TABLE,
  .run = run,
};
