#include <glib/gi18n-lib.h>

#include "cli/command.h"
#include "cli/image-options.h"

static gboolean
run (TsInvocation *invocation, GError **error)
{
  TsDrawOptions options;

  if (!ts_image_options_read (invocation->output_path, &options, error)
      || !ts_invocation_open (invocation, error))
    return FALSE;
  /* An unknown track is wrong usage. */
  if (!ts_draw_timeline (invocation->scope, &options, invocation->output, NULL, error))
    return ts_blame_usage (error);
  return ts_output_close (invocation->output, error);
}

const TsCommand ts_export_command = {
  .name = "export",
  .summary = N_ ("The timeline as a PNG, JPEG, PDF, SVG or EPS image"),
  .flags = TS_TAKES_RANGE | TS_TAKES_FILTER | TS_TAKES_PREFIXES | TS_TAKES_OUTPUT | TS_TAKES_PERF
           | TS_OPENS_PERF | TS_OPENS_PROFILES | TS_WRITES_PICTURES,
  .options = ts_image_options,
  .run = run,
};
