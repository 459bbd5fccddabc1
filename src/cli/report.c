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
  g_autoptr (TsOutput) output = NULL;
  g_autoptr (TsScope) scope = NULL;

  if (invocation->output_path == NULL && isatty (STDOUT_FILENO))
    return ts_usage_error (error, _ ("A terminal cannot show the page; name a file with -o"));
  output = ts_invocation_open_output (invocation, "-", error);
  scope = output != NULL ? ts_invocation_load (invocation, path, error) : NULL;
  if (scope == NULL)
    return FALSE;
  ts_write_report (scope, title, output);
  return ts_output_close (output, error);
}

const TsCommand ts_report_command = {
  .name = "report",
  .usage = N_ ("FILE"),
  .summary = N_ ("One HTML page with the findings, timeline, summary and profiles"),
  .min_arguments = 1,
  .max_arguments = 1,
  .flags = TS_TAKES_RANGE | TS_TAKES_FILTER | TS_TAKES_PREFIXES | TS_TAKES_OUTPUT | TS_TAKES_PERF
           | TS_OPENS_PERF,
  .run = run,
};
