/* A map from 32-bit ids to 32-bit values, where 0 means absent. Ids are input, so memory follows
 * the ids that are used; runs of neighbouring ids, which are the rule, cost 8 bytes each,
 * and an id on its own about 130. */
#pragma once

#include <glib.h>

#define TS_ID_MAP_PAGE_BITS 4
#define TS_ID_MAP_PAGE (1U << TS_ID_MAP_PAGE_BITS)

typedef struct
{
  guint32 *values;
  guint32 key;
} TsIdPage;

typedef struct
{
  GHashTable *pages;
  TsIdPage *recent; /* by the low bits of the key; it grows, so that ids in any order find theirs */
  guint32 mask;
} TsIdMap;

TsIdMap *ts_id_map_new (void);
void ts_id_map_free (TsIdMap *map);

const guint32 *ts_id_map_find_page (const TsIdMap *map, guint32 key);
guint32 *ts_id_map_fetch_page (TsIdMap *map, guint32 key);

static inline guint32
ts_id_map_key (guint32 id)
{
  return (id >> TS_ID_MAP_PAGE_BITS) + 1;
}

/* The page in the slot that @id hashes to, which may hold other ids instead. */
static inline const TsIdPage *
ts_id_map_recent_page (const TsIdMap *map, guint32 id)
{
  return &map->recent[ts_id_map_key (id) & map->mask];
}

/* Changes nothing, so several threads may call it at once. */
static inline guint32
ts_id_map_lookup (const TsIdMap *map, guint32 id)
{
  guint32 key = ts_id_map_key (id);
  const TsIdPage *page = ts_id_map_recent_page (map, id);
  const guint32 *values =
      G_LIKELY (page->key == key) ? page->values : ts_id_map_find_page (map, key);

  return values != NULL ? values[id % TS_ID_MAP_PAGE] : 0;
}

/* Where the value of @id is kept, for reading and writing. */
static inline guint32 *
ts_id_map_slot (TsIdMap *map, guint32 id)
{
  guint32 key = ts_id_map_key (id);
  const TsIdPage *page = ts_id_map_recent_page (map, id);

  return (G_LIKELY (page->key == key) ? page->values : ts_id_map_fetch_page (map, key))
         + id % TS_ID_MAP_PAGE;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsIdMap, ts_id_map_free)
