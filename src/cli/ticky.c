#include "profile/ticky.h"

#include <glib/gi18n-lib.h>

#include "cli/command.h"

static gboolean
run (TsInvocation *invocation, GError **error)
{
  g_autoptr (TsScope) scope = ts_invocation_load (invocation, invocation->arguments[0], error);
  g_autoptr (TsTable) table = NULL;

  if (scope == NULL)
    return FALSE;
  if (!ts_ticky_is_logged (scope->snapshot))
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                           _ ("The log has no ticky counters; build the program with -ticky and "
                              "run it with +RTS -lT"));
      return FALSE;
    }
  table = ts_ticky_table_new (scope, NULL);
  return ts_invocation_print_table (invocation, table, error);
}

const TsCommand ts_ticky_command = {
  .name = "ticky",
  .usage = "FILE",
  .summary = N_ ("Each ticky counter’s entries and allocation"),
  .min_arguments = 1,
  .max_arguments = 1,
  .flags = TS_TAKES_RANGE | TS_TAKES_STYLE | TS_TAKES_OUTPUT,
  .run = run,
};
