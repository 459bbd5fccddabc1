/* Caches the data that tracks need but cannot compute within a frame, such as one thread's history.
 * An entry is identified by its producer and a key.
 *
 * A track calls ts_track_cache_get () while it builds. If the entry is missing, the call records a
 * request and the track draws "unknown", so only visible rows cost anything. After the frame, the
 * requests are taken in batches, one for each producer. The window produces a batch on a worker and
 * then draws again; an export produces them all at once. When the cache exceeds its budget, it
 * evicts the entries that were used least recently.
 *
 * A cache belongs to one thread. Only ts_cache_batch_produce () may run on another. */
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

/* A producer computes one kind of entry. Producers are static, and are told apart by their
 * address. */
typedef struct
{
  /* Gives each of @entries, whose keys differ, a value and a size. They come together so that one
   * pass over the log can serve many rows. If cancelled, it may leave values NULL. */
  void (*make) (const TsScope *scope, TsCacheEntry *entries, guint n_entries,
                GCancellable *cancellable);
  GDestroyNotify free_value;
  gboolean follows_filter; /* its values depend on the filter and the span prefixes */
} TsProducer;

TsTrackCache *ts_track_cache_new (gsize budget);
void ts_track_cache_free (TsTrackCache *cache);

/* Call this before each frame. It drops the last frame's requests, and the entries that were made
 * for another log, an earlier snapshot or another filter. It returns them, because they may be slow
 * to free. If the log @is_growing, outdated entries that are on screen stay in use until they have
 * been produced again. */
GPtrArray *ts_track_cache_begin (TsTrackCache *cache, const TsScope *scope, gboolean is_growing);

/* Another log has been opened, so the next frame must not use any outdated entry. */
void ts_track_cache_forget (TsTrackCache *cache);

/* Returns the entry's value, which is valid until the next frame begins. If it is missing, requests
 * it and returns NULL. @cache may be NULL. */
gconstpointer ts_track_cache_get (TsTrackCache *cache, const TsProducer *producer, const char *key);

/* Returns the open requests for one producer, or NULL if there are none. */
TsCacheBatch *ts_track_cache_next_batch (TsTrackCache *cache);

/* Whether the current frame has requested any entry of @batch. */
gboolean ts_track_cache_awaits (const TsTrackCache *cache, const TsCacheBatch *batch);

/* Moves the values of a produced @batch into the cache, unless they are out of date. */
void ts_track_cache_receive (TsTrackCache *cache, TsCacheBatch *batch);

/* Produces every requested entry on this thread. Returns FALSE if there were none, or if it was
 * cancelled. */
gboolean ts_track_cache_fill (TsTrackCache *cache, GCancellable *cancellable);

void ts_cache_batch_produce (TsCacheBatch *batch, GCancellable *cancellable);
void ts_cache_batch_free (TsCacheBatch *batch);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsTrackCache, ts_track_cache_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsCacheBatch, ts_cache_batch_free)
