/* Picks out the events of a page that a query's node accepts. One thread uses each sieve. */
#pragma once

#include "query/hits.h"
#include "query/node.h"

typedef struct TsSieve TsSieve;

/* For each node below @root that tests labels, the threads (TsIdMap) whose last label passes. */
GHashTable *ts_match_labels (const TsNode *root, const TsScope *scope, GCancellable *cancellable,
                             GError **error);

/* Both arguments must outlive it. A failure sets @error, which the caller checks. */
TsSieve *ts_sieve_new (const TsHeader *header, GHashTable *labels, GError **error);
void ts_sieve_free (TsSieve *sieve);

/* Keeps those of the @n_slots ascending @slots of @events that pass, and returns how many. */
guint ts_sieve_sift (TsSieve *sieve, const TsNode *node, const TsEvent *events, guint16 *slots,
                     guint n_slots);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsSieve, ts_sieve_free)
