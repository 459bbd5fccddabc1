#include "profile/call-tree.h"

TsCallTree *
ts_call_tree_new (const TsProfile *profile)
{
  TsCallTree *calls = g_atomic_rc_box_new (TsCallTree);

  *calls = (TsCallTree){ ts_profile_ref (profile), ts_profile_tree (profile) };
  return calls;
}

TsCallTree *
ts_call_tree_ref (const TsCallTree *calls)
{
  return g_atomic_rc_box_acquire ((TsCallTree *) calls);
}

static void
call_tree_clear (gpointer data)
{
  TsCallTree *calls = data;

  ts_profile_unref (calls->profile);
  ts_profile_tree_clear (&calls->tree);
}

void
ts_call_tree_unref (TsCallTree *calls)
{
  g_atomic_rc_box_release_full (calls, call_tree_clear);
}

guint32
ts_call_tree_follow (const TsCallTree *calls, const TsStacks *stacks, guint32 node)
{
  const TsProfile *profile = calls->profile;

  node = ts_stacks_match (profile->stacks, stacks, node);
  while (node != TS_ROOT_NODE && profile->total[node] == 0)
    node = ts_stacks_node (profile->stacks, node)->parent;
  return node;
}

gboolean
ts_outline_is_open (const TsOutline *outline, guint32 node)
{
  return g_hash_table_contains (outline->open, GUINT_TO_POINTER (node));
}

/* Without recursion, since a stack may be very deep. */
static void
list_rows (TsOutline *outline)
{
  const TsProfile *profile = outline->calls->profile;
  const guint32 *first = outline->calls->tree.first;
  g_autofree guint32 *next = g_new (guint32, profile->n_nodes); /* of each node's children */

  g_array_set_size (outline->rows, 0);
  next[TS_ROOT_NODE] = first[TS_ROOT_NODE];
  for (guint32 node = TS_ROOT_NODE; node != TS_ROOT_NODE || next[node] < first[node + 1];)
    if (next[node] < first[node + 1])
      {
        node = outline->calls->tree.children[next[node]++];
        g_array_append_val (outline->rows, node);
        next[node] = first[node] < first[node + 1] && ts_outline_is_open (outline, node)
                         ? first[node]
                         : first[node + 1];
      }
    else
      node = ts_stacks_node (profile->stacks, node)->parent;
}

static void
copy_open_nodes (TsOutline *outline, const TsOutline *model)
{
  const TsStacks *stacks = outline->calls->profile->stacks;
  const TsStacks *old = model->calls->profile->stacks;
  GHashTableIter iter;
  gpointer key;

  for (g_hash_table_iter_init (&iter, model->open); g_hash_table_iter_next (&iter, &key, NULL);)
    {
      guint32 node = ts_stacks_match (stacks, old, GPOINTER_TO_UINT (key));

      if (ts_stacks_node (stacks, node)->depth
          == ts_stacks_node (old, GPOINTER_TO_UINT (key))->depth)
        g_hash_table_add (outline->open, GUINT_TO_POINTER (node));
    }
  list_rows (outline);
}

TsOutline *
ts_outline_new (const TsCallTree *calls, const TsOutline *model)
{
  TsOutline *outline = g_new (TsOutline, 1);

  *outline = (TsOutline){ ts_call_tree_ref (calls), g_hash_table_new (NULL, NULL),
                          g_array_new (FALSE, FALSE, sizeof (guint32)) };
  if (model != NULL)
    copy_open_nodes (outline, model);
  else
    ts_outline_open_hot_path (outline, ts_call_tree_first_child (calls, TS_ROOT_NODE));
  return outline;
}

void
ts_outline_free (TsOutline *outline)
{
  ts_call_tree_unref (outline->calls);
  g_hash_table_unref (outline->open);
  g_array_unref (outline->rows);
  g_free (outline);
}

void
ts_outline_set_open (TsOutline *outline, guint32 node, gboolean is_open)
{
  if (is_open)
    g_hash_table_add (outline->open, GUINT_TO_POINTER (node));
  else
    g_hash_table_remove (outline->open, GUINT_TO_POINTER (node));
  list_rows (outline);
}

void
ts_outline_open_hot_path (TsOutline *outline, guint32 node)
{
  for (; node != TS_ROOT_NODE; node = ts_call_tree_first_child (outline->calls, node))
    g_hash_table_add (outline->open, GUINT_TO_POINTER (node));
  list_rows (outline);
}

gssize
ts_outline_find (const TsOutline *outline, guint32 node)
{
  for (guint row = 0; row < outline->rows->len; row++)
    if (g_array_index (outline->rows, guint32, row) == node)
      return row;
  return -1;
}
