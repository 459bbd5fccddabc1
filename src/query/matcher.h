/* Picks out the events of a page that a query's node accepts. A matcher is for one thread. */
#pragma once

#include "query/match-bits.h"
#include "query/node.h"

typedef struct TsMatcher TsMatcher;

/* For each node below @root that tests labels, the threads (TsIdMap) whose last label passes. */
GHashTable *ts_match_labels (const TsNode *root, const TsScope *scope, GCancellable *cancellable,
                             GError **error);

/* Both arguments must outlive it. A failure sets @error, which the caller checks. */
TsMatcher *ts_matcher_new (const TsHeader *header, GHashTable *labels, GError **error);
void ts_matcher_free (TsMatcher *matcher);

/* Keeps those of the @n_slots ascending @slots of @events that pass, and returns how many. */
guint ts_matcher_filter (TsMatcher *matcher, const TsNode *node, const TsEvent *events,
                         guint16 *slots, guint n_slots);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsMatcher, ts_matcher_free)
