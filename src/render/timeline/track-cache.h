/* What tracks need but cannot work out within a frame, such as one thread's history. A track asks
 * for it while it builds, and draws "unknown" if it is not there yet; so only visible rows cost
 * anything. The window then has the orders made on a worker, and an export makes them at once.
 * What has not been asked for lately is dropped once the stock outgrows its budget.
 *
 * A stock belongs to one thread; only ts_cache_batch_produce () may run on another. */
#pragma once

#include "analysis/scope/scope.h"

#define TS_TRACK_CACHE_BUDGET ((gsize) 256 << 20)

typedef struct TsTrackCache TsTrackCache;
typedef struct TsCacheBatch TsCacheBatch;

typedef struct
{
  const char *key;
  gpointer value;
  gsize size; /* in bytes, roughly */
} TsCacheEntry;

/* How to make one kind of thing. Recipes are static, and are told apart by their address. */
typedef struct
{
  /* Gives each of @entries, whose keys differ, a value and a size. They come together so that one
   * pass over the log can serve many rows. If cancelled, it may leave values NULL. */
  void (*make) (const TsScope *scope, TsCacheEntry *entries, guint n_entries,
                GCancellable *cancellable);
  GDestroyNotify free_value;
  gboolean follows_filter; /* and the span prefixes */
} TsProducer;

TsTrackCache *ts_track_cache_new (gsize budget);
void ts_track_cache_free (TsTrackCache *cache);

/* Call before each picture. It forgets the last one's wishes, and what was made for another log,
 * an earlier snapshot or another filter. Returns what it dropped, which may be slow to free.
 * If the log @is_growing, what is on show stands in until it has been made again. */
GPtrArray *ts_track_cache_begin (TsTrackCache *cache, const TsScope *scope, gboolean is_growing);

/* Another log has come, so nothing may stand in at the next picture. */
void ts_track_cache_forget (TsTrackCache *cache);

/* Valid until the next picture begins; or NULL, and then it is wished for. @cache may be NULL. */
gconstpointer ts_track_cache_get (TsTrackCache *cache, const TsProducer *producer, const char *key);

/* The wishes for one recipe, or NULL if none is left. */
TsCacheBatch *ts_track_cache_next_batch (TsTrackCache *cache);

/* Whether the current picture waits for any of it. */
gboolean ts_track_cache_awaits (const TsTrackCache *cache, const TsCacheBatch *batch);

/* Takes the goods of an order that has been made, unless they are out of date. */
void ts_track_cache_receive (TsTrackCache *cache, TsCacheBatch *batch);

/* Makes all that is wished for, on this thread. Returns whether anything was, and FALSE too if
 * cancelled. */
gboolean ts_track_cache_fill (TsTrackCache *cache, GCancellable *cancellable);

void ts_cache_batch_produce (TsCacheBatch *batch, GCancellable *cancellable);
void ts_cache_batch_free (TsCacheBatch *batch);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsTrackCache, ts_track_cache_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsCacheBatch, ts_cache_batch_free)
