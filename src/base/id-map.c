#include "base/id-map.h"

TsIdMap *
ts_id_map_new (void)
{
  TsIdMap *map = g_new0 (TsIdMap, 1);

  map->pages = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  return map;
}

void
ts_id_map_free (TsIdMap *map)
{
  g_hash_table_unref (map->pages);
  g_free (map);
}

guint32
ts_id_map_lookup (const TsIdMap *map, guint32 id)
{
  const guint32 *values =
      g_hash_table_lookup (map->pages, GUINT_TO_POINTER ((id >> TS_ID_MAP_PAGE_BITS) + 1));

  return values != NULL ? values[id % TS_ID_MAP_PAGE] : 0;
}

void
ts_id_map_fetch_page (TsIdMap *map, guint32 key)
{
  guint32 *values = g_hash_table_lookup (map->pages, GUINT_TO_POINTER (key));

  if (values == NULL)
    {
      values = g_new0 (guint32, TS_ID_MAP_PAGE);
      g_hash_table_insert (map->pages, GUINT_TO_POINTER (key), values);
    }
  map->recent[key % TS_ID_MAP_RECENT].values = values;
  map->recent[key % TS_ID_MAP_RECENT].key = key;
}
