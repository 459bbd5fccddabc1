#include "profile/profile.h"

TsProfile *
ts_profile_new (const TsStacks *stacks, TsWeightUnit unit, TsRange range)
{
  TsProfile *profile = g_atomic_rc_box_new (TsProfile);

  *profile = (TsProfile){
    ts_stacks_ref (stacks), unit, 0, range, stacks->nodes->len, g_new0 (gint64, stacks->nodes->len)
  };
  return profile;
}

static void
make_room (TsProfile *profile, guint n_nodes)
{
  profile->self = g_renew (gint64, profile->self, n_nodes);
  for (; profile->n_nodes < n_nodes; profile->n_nodes++)
    profile->self[profile->n_nodes] = 0;
}

void
ts_profile_add (TsProfile *profile, guint32 node, gint64 weight)
{
  if (G_UNLIKELY (node >= profile->n_nodes))
    make_room (profile, 2 * node);
  profile->self[node] = ts_weight_add (profile->self[node], weight);
}

void
ts_profile_sum (TsProfile *profile)
{
  make_room (profile, profile->stacks->nodes->len);
  profile->n_nodes = profile->stacks->nodes->len;
  profile->total = g_memdup2 (profile->self, profile->n_nodes * sizeof (gint64));
  for (guint32 node = profile->n_nodes - 1; node > TS_ROOT_NODE; node--)
    {
      gint64 *above = &profile->total[ts_stacks_node (profile->stacks, node)->parent];

      *above = ts_weight_add (*above, profile->total[node]);
    }
}

TsProfile *
ts_profile_ref (const TsProfile *profile)
{
  return g_atomic_rc_box_acquire ((TsProfile *) profile);
}

static void
profile_clear (gpointer data)
{
  TsProfile *profile = data;

  ts_stacks_unref (profile->stacks);
  g_clear_pointer (&profile->bytes, ts_profile_unref);
  g_clear_pointer (&profile->entries, ts_profile_unref);
  g_free (profile->self);
  g_free (profile->total);
}

void
ts_profile_unref (TsProfile *profile)
{
  g_atomic_rc_box_release_full (profile, profile_clear);
}

TsProfile *
ts_profile_restack (const TsProfile *profile, guint depth, gboolean names_only, gboolean inverts)
{
  g_autoptr (TsStacks) stacks = ts_stacks_new ();
  g_autofree guint32 *copies = g_new0 (guint32, profile->stacks->sites->len);
  g_autoptr (GArray) sites = g_array_new (FALSE, FALSE, sizeof (guint32));
  TsProfile *result = ts_profile_new (stacks, profile->unit, profile->range);

  result->interval = profile->interval;
  for (guint32 leaf = 0; leaf < profile->n_nodes; leaf++)
    {
      guint32 stack = TS_ROOT_NODE;

      if (profile->self[leaf] == 0)
        continue;
      ts_stacks_list_sites (profile->stacks, leaf, sites);
      for (guint i = 0, n = MIN (depth, sites->len); i < n; i++)
        {
          guint32 number = g_array_index (sites, guint32, sites->len - (inverts ? i + 1 : n - i));
          const TsSite *site = ts_stacks_site (profile->stacks, number);

          if (copies[number] == 0)
            copies[number] = ts_stacks_copy_site (
                stacks, names_only ? &(TsSite){ site->name, "", "", site->kind } : site);
          stack = ts_stacks_push (stacks, stack, copies[number]);
        }
      ts_profile_add (result, stack, profile->self[leaf]);
    }
  ts_profile_sum (result);
  return result;
}

static int
compare_children (gconstpointer a, gconstpointer b, gpointer data)
{
  const TsProfile *profile = data;
  guint32 first = *(const guint32 *) a;
  guint32 second = *(const guint32 *) b;

  if (profile->total[first] != profile->total[second])
    return profile->total[first] > profile->total[second] ? -1 : 1;
  return strcmp (ts_stacks_site_of (profile->stacks, first)->name,
                 ts_stacks_site_of (profile->stacks, second)->name);
}

TsProfileTree
ts_profile_tree (const TsProfile *profile)
{
  TsProfileTree tree = { g_new0 (guint32, profile->n_nodes + 1),
                         g_new (guint32, profile->n_nodes) };

  for (guint32 node = 1; node < profile->n_nodes; node++)
    tree.first[ts_stacks_node (profile->stacks, node)->parent] += profile->total[node] != 0;
  for (guint32 node = 1; node <= profile->n_nodes; node++)
    tree.first[node] += tree.first[node - 1];
  for (guint32 node = profile->n_nodes - 1; node > TS_ROOT_NODE; node--)
    if (profile->total[node] != 0)
      tree.children[--tree.first[ts_stacks_node (profile->stacks, node)->parent]] = node;
  for (guint32 node = 0; node < profile->n_nodes; node++)
    if (tree.first[node + 1] - tree.first[node] > 1)
      g_qsort_with_data (tree.children + tree.first[node],
                         (int) (tree.first[node + 1] - tree.first[node]), sizeof (guint32),
                         compare_children, (gpointer) profile);
  return tree;
}

void
ts_profile_tree_clear (TsProfileTree *tree)
{
  g_clear_pointer (&tree->first, g_free);
  g_clear_pointer (&tree->children, g_free);
}
