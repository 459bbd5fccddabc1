#include <glib/gi18n-lib.h>

#include "cli/command.h"
#include "tables/list.h"

static gboolean
run (TsInvocation *invocation, GError **error)
{
  g_autoptr (TsTable) problems = NULL;

  if (ts_invocation_open (invocation, error))
    problems = ts_invocation_build_table (invocation, ts_tables_find ("validate", NULL), error);
  if (problems == NULL)
    return FALSE;
  invocation->check_failed = problems->n_rows > 0;
  if (invocation->check_failed || invocation->style != TS_STYLE_TEXT)
    return ts_invocation_print_table (invocation, problems, error);
  g_string_append_printf (invocation->output->text, "%s\n", _ ("No problems found"));
  return ts_output_close (invocation->output, error);
}

const TsCommand ts_validate_command = {
  .name = "validate",
  .flags = TS_PRINTS_TABLE,
  .run = run,
};
