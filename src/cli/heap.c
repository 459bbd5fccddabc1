#include <glib/gi18n-lib.h>

#include "api/draw.h"
#include "cli/command.h"
#include "export/hp.h"
#include "profile/heap-table.h"
#include "tables/list.h"

#define GRAPH_HEIGHT 500

static gboolean
write_graph (const TsScope *scope, int format, TsOutput *output, GError **error)
{
  g_autofree char *title = g_strdup_printf (
      _ ("Live heap by %s"), ts_breakdown_describe (ts_heap (scope->snapshot, NULL)->breakdown));
  TsDrawOptions options = { "heap-profile",
                            { .size.height = GRAPH_HEIGHT, .title = title },
                            format };

  return ts_draw_timeline (scope, &options, output, NULL, error) || ts_blame_usage (error);
}

static gboolean
run (TsInvocation *invocation, GError **error)
{
  const char *extension =
      invocation->output_path != NULL ? strrchr (invocation->output_path, '.') : NULL;
  int format = ts_image_format_of_path (invocation->output_path);
  gboolean is_hp = extension != NULL && g_ascii_strcasecmp (extension, ".hp") == 0;
  gboolean is_table = !is_hp && format < 0;
  g_autoptr (TsTable) table = NULL;

  if (!is_table && ts_invocation_has_table_options (invocation))
    return ts_usage_error (
        error, _ ("--json, --csv, --sort and --limit are for the table, not for a %s file"),
        extension);
  if (!ts_invocation_open (invocation, error))
    return FALSE;
  if (ts_heap (invocation->scope->snapshot, NULL)->is_cut_short)
    ts_complain (_ ("warning: the log stops within a census, which is left out"));
  if (!ts_check_censuses (invocation->scope, NULL, error))
    return FALSE;

  if (is_table)
    return (table = ts_invocation_build_table (invocation, ts_tables_find ("heap", NULL), error))
               != NULL
           && ts_invocation_print_table (invocation, table, error);
  if (is_hp)
    ts_write_hp (invocation->scope, invocation->output);
  else if (!write_graph (invocation->scope, format, invocation->output, error))
    return FALSE;
  return ts_output_close (invocation->output, error);
}

const TsCommand ts_heap_command = {
  .name = "heap",
  .summary = N_ ("A heap profile’s bands; with -o OUT.svg, .png, .pdf or .hp, its graph"),
  .flags = TS_PRINTS_TABLE | TS_TAKES_PRIVATE | TS_WRITES_PICTURES,
  .run = run,
};
