#include <glib/gi18n-lib.h>

#include "cli/command.h"
#include "export/listing.h"

static gboolean blocks;

static const GOptionEntry options[] = { { "blocks", 0, 0, G_OPTION_ARG_NONE, &blocks,
                                          N_ ("List block markers too"), NULL },
                                        G_OPTION_ENTRY_NULL };

static gboolean
run (TsInvocation *invocation, GError **error)
{
  g_autoptr (TsScope) scope = ts_invocation_load (invocation, invocation->arguments[0], error);
  g_autoptr (TsOutput) output =
      scope != NULL ? ts_invocation_open_output (invocation, "-", error) : NULL;

  if (output == NULL)
    return FALSE;
  ts_listing_write (scope, blocks, output);
  return ts_output_close (output, error);
}

const TsCommand ts_show_command = {
  .name = "show",
  .usage = "FILE",
  .summary = N_ ("Every event in time order, as “ghc-events show” prints it"),
  .min_arguments = 1,
  .max_arguments = 1,
  .flags = TS_TAKES_RANGE | TS_TAKES_OUTPUT,
  .options = options,
  .run = run,
};
