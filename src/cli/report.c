#include <glib/gi18n-lib.h>
#include <unistd.h>

#include "cli/command.h"
#include "report/report.h"

static char *baseline_path;

static const GOptionEntry options[] = {
  { "baseline", 0, 0, G_OPTION_ARG_FILENAME, &baseline_path,
    N_ ("Also compare the run with this earlier one"), N_ ("FILE") },
  G_OPTION_ENTRY_NULL,
};

static gboolean
run (TsInvocation *invocation, GError **error)
{
  const char *path = invocation->arguments[0];
  g_autofree char *title = g_str_equal (path, "-") ? g_strdup (_ ("Standard input"))
                                                   : g_filename_display_basename (path);
  g_autoptr (TsScope) baseline = NULL;

  if (invocation->output_path == NULL && isatty (STDOUT_FILENO))
    return ts_usage_error (error, _ ("A terminal cannot show the page; name a file with -o"));
  invocation->baseline_path = baseline_path;
  if (!ts_invocation_open (invocation, error)
      || (baseline_path != NULL
          && (baseline = ts_invocation_load (invocation, baseline_path, error)) == NULL))
    return FALSE;
  return ts_write_report (
             &(TsReport){ invocation->scope, title, baseline, { baseline_path, path } },
             invocation->output, error)
         && ts_output_close (invocation->output, error);
}

const TsCommand ts_report_command = {
  .name = "report",
  .summary = N_ ("One HTML page with the findings, timeline, summary and profiles"),
  .flags = TS_TAKES_RANGE | TS_TAKES_FILTER | TS_TAKES_PREFIXES | TS_TAKES_OUTPUT | TS_TAKES_PERF
           | TS_OPENS_PERF | TS_OPENS_PROFILES,
  .options = options,
  .run = run,
};
