/* Call stacks as a tree that shares their beginnings, whatever they were sampled from. A stack is
 * the number of its innermost node. One thread fills it; after that any may read it. */
#pragma once

#include "base/text.h"

#define TS_ROOT_NODE 0 /* the empty stack; its site is 0 too */

typedef enum
{
  TS_SITE_CODE,
  TS_SITE_RUNTIME, /* the runtime's own work, such as SYSTEM */
  TS_SITE_GC,
  TS_SITE_IDLE,
} TsSiteKind;

/* A frame of a stack: a cost centre, a symbol, or a heading such as a thread's label. Its strings
 * are valid UTF-8, and empty if unknown. */
typedef struct
{
  const char *name;
  const char *module;
  const char *location; /* as GHC writes it: "Main.hs:12:3-17" */
  TsSiteKind kind;
} TsSite;

/* A parent's number is always lower than its child's. */
typedef struct
{
  guint32 parent;
  guint32 site;
  guint32 depth;   /* 0 for the root */
  TsSiteKind kind; /* its site's; but all that GC calls is GC */
} TsStackNode;

typedef struct
{
  GArray *sites; /* TsSite */
  GArray *nodes; /* TsStackNode */
  /*< private >*/
  GHashTable *strings;
  GHashTable *site_numbers;
  guint32 *slots; /* an open hash table of nodes by parent and site */
  gsize n_slots;
} TsStacks;

TsStacks *ts_stacks_new (void);
TsStacks *ts_stacks_ref (const TsStacks *stacks);
void ts_stacks_unref (TsStacks *stacks);

/* The number of the site with these strings and this kind, which is added if it is new. */
guint32 ts_stacks_add_site (TsStacks *stacks, TsText name, TsText module, TsText location,
                            TsSiteKind kind);

/* The same for a site of another tree. */
guint32 ts_stacks_copy_site (TsStacks *stacks, const TsSite *site);

/* The stack that is @parent and then @site, which is added if it is new. */
guint32 ts_stacks_push (TsStacks *stacks, guint32 parent, guint32 site);

/* Fills @sites (guint32) with those of the stack @node, the outermost first. */
void ts_stacks_list_sites (const TsStacks *stacks, guint32 node, GArray *sites);

/* The number of the site that equals @site, or 0. */
guint32 ts_stacks_find_site (const TsStacks *stacks, const TsSite *site);

/* The longest beginning that @stacks has of the stack @node of @other. */
guint32 ts_stacks_match (const TsStacks *stacks, const TsStacks *other, guint32 node);

static inline const TsStackNode *
ts_stacks_node (const TsStacks *stacks, guint32 node)
{
  return &g_array_index (stacks->nodes, TsStackNode, node);
}

static inline const TsSite *
ts_stacks_site (const TsStacks *stacks, guint32 site)
{
  return &g_array_index (stacks->sites, TsSite, site);
}

static inline const TsSite *
ts_stacks_site_of (const TsStacks *stacks, guint32 node)
{
  return ts_stacks_site (stacks, ts_stacks_node (stacks, node)->site);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsStacks, ts_stacks_unref)
