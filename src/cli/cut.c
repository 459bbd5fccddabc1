#include <glib/gi18n-lib.h>

#include "cli/command.h"
#include "rewrite/cut.h"

static gboolean
run (TsInvocation *invocation, GError **error)
{

  if (invocation->output_path == NULL)
    return ts_usage_error (error, _ ("cut needs -o OUT, or “-o -” for standard output"));
  return ts_invocation_open (invocation, error)
         && ts_cut_write (invocation->scope, invocation->output, NULL)
         && ts_output_close (invocation->output, error);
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
