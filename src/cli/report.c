#include "report/report.h"

#include <glib/gi18n-lib.h>
#include <unistd.h>

#include "cli/command.h"

static gboolean
run (TsInvocation *invocation, GError **error)
{
  const char *path = invocation->arguments[0];
  g_autofree char *title = g_str_equal (path, "-") ? g_strdup (_ ("Standard input"))
                                                   : g_filename_display_basename (path);

  if (invocation->output_path == NULL && isatty (STDOUT_FILENO))
    return ts_usage_error (error, _ ("A terminal cannot show the page; name a file with -o"));
  if (!ts_invocation_open (invocation, error))
    return FALSE;
  ts_write_report (invocation->scope, title, invocation->output);
  return ts_output_close (invocation->output, error);
}

const TsCommand ts_report_command = {
  .name = "report",
  .summary = N_ ("One HTML page with the findings, timeline, summary and profiles"),
  .flags = TS_TAKES_RANGE | TS_TAKES_FILTER | TS_TAKES_PREFIXES | TS_TAKES_OUTPUT | TS_TAKES_PERF
           | TS_OPENS_PERF,
  .run = run,
};
