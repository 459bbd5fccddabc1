/* A profile with its calls in order, and the rows of it that a list shows. */
#pragma once

#include "profile/profile.h"

/* Immutable. Making one costs the nodes of the profile, so it is for workers. */
typedef struct
{
  TsProfile *profile;
  TsProfileTree tree;
} TsCallTree;

TsCallTree *ts_call_tree_new (const TsProfile *profile);
TsCallTree *ts_call_tree_ref (const TsCallTree *calls);
void ts_call_tree_unref (TsCallTree *calls);

/* The heaviest of what @node calls, or TS_ROOT_NODE if it calls nothing. */
static inline guint32
ts_call_tree_first_child (const TsCallTree *calls, guint32 node)
{
  const guint32 *first = &calls->tree.first[node];

  return first[0] < first[1] ? calls->tree.children[first[0]] : TS_ROOT_NODE;
}

/* The node of @calls for @node of @stacks, or else the nearest above it that has any weight. */
guint32 ts_call_tree_follow (const TsCallTree *calls, const TsStacks *stacks, guint32 node);

/* The root has no row. A change costs a word for each row. */
typedef struct
{
  TsCallTree *calls;
  GHashTable *open; /* a set of nodes */
  GArray *rows;     /* guint32: a node for each */
} TsOutline;

/* Opens the stacks that are open in @model, or if that is NULL the hot path. */
TsOutline *ts_outline_new (const TsCallTree *calls, const TsOutline *model);
void ts_outline_free (TsOutline *outline);

gboolean ts_outline_is_open (const TsOutline *outline, guint32 node);
void ts_outline_set_open (TsOutline *outline, guint32 node, gboolean is_open);

/* Opens @node, its heaviest child, and so on to the end. */
void ts_outline_open_hot_path (TsOutline *outline, guint32 node);

/* The row of @node, or -1. */
gssize ts_outline_find (const TsOutline *outline, guint32 node);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsCallTree, ts_call_tree_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsOutline, ts_outline_free)
