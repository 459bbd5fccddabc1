/* The call tree as indented text, the heaviest callee first. */
#include <glib/gi18n-lib.h>

#include "export/plain.h"
#include "export/profile-formats.h"
#include "profile/flat.h"

static void
add_row (TsTable *table, const TsProfile *profile, guint32 node)
{
  const TsSite *site = ts_stacks_site_of (profile->stacks, node);
  g_autofree char *name = g_strdup_printf (
      "%*s%s", (int) ts_stacks_node (profile->stacks, node)->depth, "", site->name);
  double whole = (double) profile->total[TS_ROOT_NODE];

  ts_table_add_row (table, (TsCell[]){ ts_cell_integer (profile->total[node]),
                                       ts_cell_real ((double) profile->total[node] / whole),
                                       ts_cell_integer (profile->self[node]),
                                       ts_cell_real ((double) profile->self[node] / whole),
                                       ts_cell_text (ts_text (name)),
                                       ts_cell_text (ts_text (site->module)),
                                       ts_cell_text (ts_text (site->location)) });
}

void
ts_write_call_tree (const TsProfileExport *what, TsOutput *output)
{
  const TsProfile *profile = what->profile;
  TsUnit unit = ts_weight_cell_unit (profile->unit);
  const TsColumnSpec specs[] = {
    { "total", N_ ("Total"), unit },
    /* xgettext:no-c-format */
    { "total_share", N_ ("Total %"), TS_UNIT_SHARE },
    { "self", N_ ("Self"), unit },
    /* xgettext:no-c-format */
    { "self_share", N_ ("Self %"), TS_UNIT_SHARE },
    { "name", N_ ("Name"), TS_UNIT_TEXT },
    { "module", N_ ("Module"), TS_UNIT_TEXT },
    { "location", N_ ("Location"), TS_UNIT_TEXT },
  };
  g_autoptr (TsTable) table = ts_table_new (specs, G_N_ELEMENTS (specs));
  g_auto (TsProfileTree) tree = ts_profile_tree (profile);
  g_autofree guint32 *waiting = g_new (guint32, profile->n_nodes);
  gsize n_waiting = 0;

  waiting[n_waiting++] = TS_ROOT_NODE;
  while (n_waiting > 0)
    {
      guint32 node = waiting[--n_waiting];

      add_row (table, profile, node);
      for (guint32 i = tree.first[node + 1]; i > tree.first[node]; i--)
        waiting[n_waiting++] = tree.children[i - 1];
    }
  ts_plain_write_table (table, "", output);
}
