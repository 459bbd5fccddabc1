/* A weight for each stack of a tree: what a flame graph, a call tree, a flat table and every export
 * are made from, whether the weights are samples, time or bytes. Immutable once it is summed. */
#pragma once

#include "base/time.h"
#include "profile/stacks.h"

typedef enum
{
  TS_WEIGHT_SAMPLES,
  TS_WEIGHT_NANOSECONDS,
  TS_WEIGHT_BYTES,
  TS_WEIGHT_EVENTS, /* such as page faults */
  TS_WEIGHT_ENTRIES,
} TsWeightUnit;

typedef struct TsProfile
{
  TsStacks *stacks;
  TsWeightUnit unit;
  TsTime interval; /* what a sample stands for; 0 if unknown, or for other units */
  TsRange range;   /* that it covers */
  guint n_nodes;
  gint64 *self;            /* by node. Many may be 0, since the tree is that of the whole log */
  gint64 *total;           /* with all that the node calls; the root's is that of the profile */
  struct TsProfile *bytes; /* these two are owned, and go with the ticks of a whole run; or NULL */
  struct TsProfile *entries;
} TsProfile;

/* Weights can come from a log, so these two stop at the largest number. */
static inline gint64
ts_weight_add (gint64 a, gint64 b)
{
  gint64 sum;

  return __builtin_add_overflow (a, b, &sum) ? G_MAXINT64 : sum;
}

static inline TsTime
ts_weight_time (gint64 samples, TsTime interval)
{
  TsTime time;

  return __builtin_mul_overflow (samples, interval, &time) ? G_MAXINT64 : time;
}

/* With no weights yet. More stacks may be pushed until it is summed. */
TsProfile *ts_profile_new (const TsStacks *stacks, TsWeightUnit unit, TsRange range);
void ts_profile_add (TsProfile *profile, guint32 node, gint64 weight);
void ts_profile_sum (TsProfile *profile);

TsProfile *ts_profile_ref (const TsProfile *profile);
void ts_profile_unref (TsProfile *profile);

/* The same weights with the innermost @depth frames of each stack. With @names_only, frames lose
 * their modules and locations, so that those of one name merge. If it @inverts, the innermost
 * frames are at the root. */
TsProfile *ts_profile_restack (const TsProfile *profile, guint depth, gboolean names_only,
                               gboolean inverts);

/* Each node's children that have any weight, the heaviest first. */
typedef struct
{
  guint32 *first; /* by node, and one more: where its children begin */
  guint32 *children;
} TsProfileTree;

TsProfileTree ts_profile_tree (const TsProfile *profile);
void ts_profile_tree_clear (TsProfileTree *tree);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsProfile, ts_profile_unref)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TsProfileTree, ts_profile_tree_clear)
