#include <glib/gi18n-lib.h>

#include "cli/command.h"
#include "export/chrome.h"

static gboolean
run (TsInvocation *invocation, GError **error)
{
  if (!ts_invocation_open (invocation, error))
    return FALSE;
  ts_chrome_write (invocation->scope, invocation->output);
  return ts_output_close (invocation->output, error);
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
