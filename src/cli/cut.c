#include <glib/gi18n-lib.h>

#include "cli/command.h"
#include "rewrite/cut.h"

static gboolean
run (TsInvocation *invocation, GError **error)
{
  g_autoptr (TsOutput) output = NULL;
  g_autoptr (TsScope) scope = NULL;

  if (invocation->output_path == NULL)
    return ts_usage_error (error, _ ("cut needs -o OUT, or “-o -” for standard output"));
  output = ts_invocation_open_output (invocation, NULL, error);
  scope = output != NULL ? ts_invocation_load (invocation, invocation->arguments[0], error) : NULL;
  return scope != NULL && ts_cut_write (scope, output, NULL) && ts_output_close (output, error);
}

const TsCommand ts_cut_command = {
  .name = "cut",
  .usage = N_ ("FILE -o OUT"),
  .summary = N_ ("A range of a log as a small eventlog of its own"),
  .min_arguments = 1,
  .max_arguments = 1,
  .flags =
      TS_TAKES_RANGE | TS_TAKES_FILTER | TS_TAKES_PREFIXES | TS_TAKES_OUTPUT | TS_TAKES_PRIVATE,
  .run = run,
};
