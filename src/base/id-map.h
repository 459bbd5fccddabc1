/* A map from 32-bit ids to 32-bit values, where 0 means absent. Ids are input, so memory follows
 * the ids that are used; runs of neighbouring ids, which are the rule, cost 4 bytes each. */
#pragma once

#include <glib.h>

#define TS_ID_MAP_PAGE_BITS 6
#define TS_ID_MAP_PAGE (1U << TS_ID_MAP_PAGE_BITS)
#define TS_ID_MAP_RECENT 512

typedef struct
{
  GHashTable *pages;
  struct
  {
    guint32 *values;
    guint32 key;
  } recent[TS_ID_MAP_RECENT];
} TsIdMap;

TsIdMap *ts_id_map_new (void);
void ts_id_map_free (TsIdMap *map);

/* Changes nothing, so several threads may call it at once. */
guint32 ts_id_map_lookup (const TsIdMap *map, guint32 id);

void ts_id_map_fetch_page (TsIdMap *map, guint32 key);

/* Where the value of @id is kept, for reading and writing. */
static inline guint32 *
ts_id_map_slot (TsIdMap *map, guint32 id)
{
  guint32 key = (id >> TS_ID_MAP_PAGE_BITS) + 1;

  if (G_UNLIKELY (map->recent[key % TS_ID_MAP_RECENT].key != key))
    ts_id_map_fetch_page (map, key);
  return &map->recent[key % TS_ID_MAP_RECENT].values[id % TS_ID_MAP_PAGE];
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsIdMap, ts_id_map_free)
