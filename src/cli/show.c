#include <glib/gi18n-lib.h>

#include "cli/command.h"
#include "export/listing.h"

/* 128 MB, however large the log. */
#define EVENTS_HELD ((gsize) 4 << 20)

static gboolean blocks;

static const GOptionEntry options[] = { { "blocks", 0, 0, G_OPTION_ARG_NONE, &blocks,
                                          N_ ("List block markers too"), NULL },
                                        G_OPTION_ENTRY_NULL };

static gboolean
run (TsInvocation *invocation, GError **error)
{
  const char *grouping = invocation->n_arguments > 1 ? invocation->arguments[0] : NULL;
  g_autoptr (TsScope) scope = NULL;
  g_autoptr (TsOutput) output = NULL;

  if (grouping != NULL && !g_str_equal (grouping, "threads") && !g_str_equal (grouping, "caps"))
    return ts_usage_error (error, _ ("show takes one FILE, which may follow “threads” or “caps”"));
  if (grouping != NULL && blocks)
    return ts_usage_error (error, _ ("--blocks does not go with “threads” or “caps”"));
  scope =
      ts_invocation_load (invocation, invocation->arguments[invocation->n_arguments - 1], error);
  output = scope != NULL ? ts_invocation_open_output (invocation, error) : NULL;
  if (output == NULL)
    return FALSE;
  /* "show" lists the whole file, so for a cut it includes the context events outside the cut's
   * range. */
  if (ts_scope_is_whole (scope))
    scope->range = TS_RANGE_ALL;
  if (grouping == NULL)
    ts_listing_write (scope, blocks, output);
  else if (g_str_equal (grouping, "caps"))
    ts_listing_write_by_cap (scope, output);
  else
    ts_listing_write_by_thread (scope, EVENTS_HELD, output);
  return ts_output_close (output, error);
}

const TsCommand ts_show_command = {
  .name = "show",
  .usage = N_ ("[threads|caps] FILE"),
  .summary = N_ ("Every event in time order, as “ghc-events show” prints it"),
  .min_arguments = 1,
  .max_arguments = 2,
  .flags = TS_TAKES_RANGE | TS_TAKES_OUTPUT,
  .options = options,
  .run = run,
};
