#include <glib/gi18n-lib.h>

#include "cli/export.h"
#include "export/hp.h"
#include "export/image.h"
#include "profile/heap-table.h"
#include "tables/list.h"

static gboolean
check_censuses (const TsScope *scope, GError **error)
{
  if (ts_heap (scope->snapshot, NULL)->is_cut_short)
    ts_complain (_ ("warning: the log stops within a census, which is left out"));
  return ts_check_censuses (scope, NULL, error);
}

static gboolean
print_table (const TsInvocation *invocation, const TsScope *scope, GError **error)
{
  g_autoptr (TsTable) table =
      ts_invocation_build_table (invocation, ts_tables_find ("heap", NULL), scope, error);

  return table != NULL && ts_invocation_print_table (invocation, table, error);
}

static gboolean
write_graph (const TsScope *scope, int format, TsOutput *output, GError **error)
{
  g_autofree char *title = g_strdup_printf (
      _ ("Live heap by %s"), ts_breakdown_describe (ts_heap (scope->snapshot, NULL)->breakdown));

  return ts_export_track (scope, "heap-profile", title, format, output, error);
}

static gboolean
run (TsInvocation *invocation, GError **error)
{
  const char *extension =
      invocation->output_path != NULL ? strrchr (invocation->output_path, '.') : NULL;
  int format = extension != NULL ? ts_image_format_find (invocation->output_path) : -1;
  gboolean is_hp = extension != NULL && g_ascii_strcasecmp (extension, ".hp") == 0;
  gboolean is_table = !is_hp && format < 0;
  g_autoptr (TsScope) scope = NULL;
  g_autoptr (TsOutput) output = NULL;

  if (!is_table && ts_invocation_has_table_options (invocation))
    return ts_usage_error (
        error, _ ("--json, --csv, --sort and --limit are for the table, not for a %s file"),
        extension);
  if ((scope = ts_invocation_load (invocation, invocation->arguments[0], error)) == NULL
      || !check_censuses (scope, error))
    return FALSE;
  if (is_table)
    return print_table (invocation, scope, error);
  output = ts_invocation_open_output (invocation, "-", error);
  if (output != NULL && is_hp)
    ts_write_hp (scope, output);
  return output != NULL && (is_hp || write_graph (scope, format, output, error))
         && ts_output_close (output, error);
}

const TsCommand ts_heap_command = {
  .name = "heap",
  .usage = N_ ("FILE"),
  .summary = N_ ("A heap profile’s bands; with -o OUT.svg, .png, .pdf or .hp, its graph"),
  .min_arguments = 1,
  .max_arguments = 1,
  .flags = TS_PRINTS_TABLE | TS_TAKES_PRIVATE | TS_WRITES_PICTURES,
  .run = run,
};
