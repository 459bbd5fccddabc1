#include <glib/gi18n-lib.h>

#include "cli/command.h"
#include "export/chrome.h"

static gboolean
run (TsInvocation *invocation, GError **error)
{
  g_autoptr (TsOutput) output = ts_invocation_open_output (invocation, "-", error);
  g_autoptr (TsScope) scope =
      output != NULL ? ts_invocation_load (invocation, invocation->arguments[0], error) : NULL;

  if (scope != NULL)
    ts_chrome_write (scope, output);
  return scope != NULL && ts_output_close (output, error);
}

const TsCommand ts_convert_command = {
  .name = "convert",
  .usage = N_ ("FILE --to chrome"),
  .summary = N_ ("The run as Trace Event JSON, for Perfetto"),
  .min_arguments = 1,
  .max_arguments = 1,
  .flags = TS_TAKES_RANGE | TS_TAKES_FILTER | TS_TAKES_OUTPUT,
  .target = "chrome",
  .run = run,
};
