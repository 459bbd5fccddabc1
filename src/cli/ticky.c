#include <glib/gi18n-lib.h>

#include "api/tables.h"
#include "cli/command.h"

static gboolean
run (TsInvocation *invocation, GError **error)
{
  g_autoptr (TsScope) scope = ts_invocation_load (invocation, invocation->arguments[0], error);
  g_autoptr (TsTable) table =
      scope != NULL
          ? ts_named_table_make (ts_named_table_find ("ticky", NULL), scope, NULL, NULL, error)
          : NULL;

  return table != NULL && ts_invocation_print_table (invocation, table, error);
}

const TsCommand ts_ticky_command = {
  .name = "ticky",
  .usage = N_ ("FILE"),
  .summary = N_ ("Each ticky counter’s entries and allocation"),
  .min_arguments = 1,
  .max_arguments = 1,
  .flags = TS_TAKES_RANGE | TS_TAKES_STYLE | TS_TAKES_OUTPUT,
  .run = run,
};
