#include "render/timeline/track-cache.h"

typedef struct
{
  const TsProducer *producer;
  char *key;
  gpointer value; /* NULL while it is only requested */
  TsScope *made_for;
  gsize size;
  guint64 frame; /* the last frame that asked for it */
} Slot;

struct TsTrackCache
{
  GHashTable *slots; /* a set of Slot */
  TsScope *scope;
  gboolean is_forgotten;
  gsize budget;
  gsize size;
  guint64 frame;
};

struct TsCacheBatch
{
  const TsProducer *producer;
  TsScope *scope;
  GArray *entries; /* TsCacheEntry */
  GPtrArray *stale_scopes;
};

static guint
slot_hash (gconstpointer slot)
{
  return g_str_hash (((const Slot *) slot)->key);
}

static gboolean
slot_equal (gconstpointer a, gconstpointer b)
{
  return ((const Slot *) a)->producer == ((const Slot *) b)->producer
         && g_str_equal (((const Slot *) a)->key, ((const Slot *) b)->key);
}

static void
slot_free (gpointer data)
{
  Slot *slot = data;

  g_clear_pointer (&slot->value, slot->producer->free_value);
  g_clear_pointer (&slot->made_for, ts_scope_free);
  g_free (slot->key);
  g_free (slot);
}

TsTrackCache *
ts_track_cache_new (gsize budget)
{
  TsTrackCache *cache = g_new0 (TsTrackCache, 1);

  cache->slots = g_hash_table_new_full (slot_hash, slot_equal, slot_free, NULL);
  cache->budget = budget;
  return cache;
}

void
ts_track_cache_free (TsTrackCache *cache)
{
  g_hash_table_unref (cache->slots);
  g_clear_pointer (&cache->scope, ts_scope_free);
  g_free (cache);
}

static Slot *
find (const TsTrackCache *cache, const TsProducer *producer, const char *key)
{
  return g_hash_table_lookup (cache->slots, &(Slot){ producer, (char *) key });
}

static Slot *
find_or_add (TsTrackCache *cache, const TsProducer *producer, const char *key)
{
  Slot *slot = find (cache, producer, key);

  if (slot == NULL)
    {
      slot = g_memdup2 (&(Slot){ producer, g_strdup (key) }, sizeof (Slot));
      g_hash_table_add (cache->slots, slot);
    }
  slot->frame = cache->frame;
  return slot;
}

static gboolean
serves (const TsProducer *producer, const TsScope *made_for, const TsScope *scope)
{
  return made_for->snapshot == scope->snapshot
         && (!producer->follows_filter
             || (made_for->filter == scope->filter
                 && made_for->span_prefixes == scope->span_prefixes));
}

static int
compare_ages (gconstpointer a, gconstpointer b)
{
  guint64 first = ((const Slot *) a)->frame;
  guint64 second = ((const Slot *) b)->frame;

  return (first > second) - (first < second);
}

GPtrArray *
ts_track_cache_begin (TsTrackCache *cache, const TsScope *scope, gboolean is_growing)
{
  g_autoptr (GList) slots = g_list_sort (g_hash_table_get_keys (cache->slots), compare_ages);
  GPtrArray *dropped = g_ptr_array_new_with_free_func (slot_free);
  g_autoptr (TsScope) old = cache->scope;

  for (GList *link = slots; link != NULL; link = link->next)
    {
      Slot *slot = link->data;
      gboolean stands_in = is_growing && !cache->is_forgotten && slot->frame == cache->frame;

      /* An entry that is on screen stays even over the budget, or it would be produced again in
       * every frame. */
      if (slot->value != NULL && (stands_in || serves (slot->producer, slot->made_for, scope))
          && (cache->size <= cache->budget || slot->frame == cache->frame))
        continue;
      cache->size -= slot->size;
      g_hash_table_steal (cache->slots, slot);
      g_ptr_array_add (dropped, slot);
    }
  cache->scope = ts_scope_copy (scope);
  cache->scope->range = scope->snapshot->extent;
  cache->frame++;
  cache->is_forgotten = FALSE;
  return dropped;
}

void
ts_track_cache_forget (TsTrackCache *cache)
{
  cache->is_forgotten = TRUE;
}

static gboolean
is_fresh (const TsTrackCache *cache, const Slot *slot)
{
  return slot->value != NULL && serves (slot->producer, slot->made_for, cache->scope);
}

gconstpointer
ts_track_cache_get (TsTrackCache *cache, const TsProducer *producer, const char *key)
{
  return cache != NULL && cache->scope != NULL ? find_or_add (cache, producer, key)->value : NULL;
}

TsCacheBatch *
ts_track_cache_next_batch (TsTrackCache *cache)
{
  TsCacheBatch *batch = NULL;
  GHashTableIter iterator;
  Slot *slot;

  g_hash_table_iter_init (&iterator, cache->slots);
  while (g_hash_table_iter_next (&iterator, (gpointer *) &slot, NULL))
    {
      if (is_fresh (cache, slot))
        continue;
      if (batch == NULL)
        batch = g_memdup2 (
            &(TsCacheBatch){ slot->producer, ts_scope_copy (cache->scope),
                             g_array_new (FALSE, FALSE, sizeof (TsCacheEntry)),
                             g_ptr_array_new_with_free_func ((GDestroyNotify) ts_scope_free) },
            sizeof (TsCacheBatch));
      if (slot->producer == batch->producer)
        g_array_append_vals (batch->entries, &(TsCacheEntry){ g_strdup (slot->key) }, 1);
    }
  return batch;
}

gboolean
ts_track_cache_awaits (const TsTrackCache *cache, const TsCacheBatch *batch)
{
  for (guint i = 0; i < batch->entries->len; i++)
    if (find (cache, batch->producer, g_array_index (batch->entries, TsCacheEntry, i).key) != NULL)
      return serves (batch->producer, batch->scope, cache->scope);
  return FALSE;
}

void
ts_track_cache_receive (TsTrackCache *cache, TsCacheBatch *batch)
{
  if (!serves (batch->producer, batch->scope, cache->scope))
    return;
  for (guint i = 0; i < batch->entries->len; i++)
    {
      TsCacheEntry *entry = &g_array_index (batch->entries, TsCacheEntry, i);
      Slot *slot = entry->value != NULL ? find_or_add (cache, batch->producer, entry->key) : NULL;

      gpointer stale;

      if (slot == NULL || is_fresh (cache, slot))
        continue;
      /* Swap the values: the batch takes the outdated one, and is freed on another thread. */
      stale = slot->value;
      slot->value = entry->value;
      entry->value = stale;
      if (slot->made_for != NULL)
        g_ptr_array_add (batch->stale_scopes, slot->made_for);
      slot->made_for = ts_scope_copy (batch->scope);
      cache->size += entry->size - slot->size;
      slot->size = entry->size;
    }
}

gboolean
ts_track_cache_fill (TsTrackCache *cache, GCancellable *cancellable)
{
  gboolean has_made = FALSE;

  while (!g_cancellable_is_cancelled (cancellable))
    {
      g_autoptr (TsCacheBatch) batch = ts_track_cache_next_batch (cache);

      if (batch == NULL)
        return has_made;
      ts_cache_batch_produce (batch, cancellable);
      ts_track_cache_receive (cache, batch);
      has_made = TRUE;
    }
  return FALSE;
}

void
ts_cache_batch_produce (TsCacheBatch *batch, GCancellable *cancellable)
{
  batch->producer->make (batch->scope, &g_array_index (batch->entries, TsCacheEntry, 0),
                         batch->entries->len, cancellable);
}

void
ts_cache_batch_free (TsCacheBatch *batch)
{
  for (guint i = 0; i < batch->entries->len; i++)
    {
      TsCacheEntry *entry = &g_array_index (batch->entries, TsCacheEntry, i);

      g_clear_pointer (&entry->value, batch->producer->free_value);
      g_free ((char *) entry->key);
    }
  g_array_unref (batch->entries);
  g_ptr_array_unref (batch->stale_scopes);
  ts_scope_free (batch->scope);
  g_free (batch);
}
