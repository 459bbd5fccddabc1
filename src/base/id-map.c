#include "base/id-map.h"

#include "base/hash.h"

#define FIRST_RECENT 512

TsIdMap *
ts_id_map_new (void)
{
  TsIdMap *map = g_new0 (TsIdMap, 1);

  map->pages = g_hash_table_new_full (ts_number_hash, NULL, NULL, g_free);
  map->recent = g_new0 (TsIdPage, FIRST_RECENT);
  map->mask = FIRST_RECENT - 1;
  return map;
}

void
ts_id_map_free (TsIdMap *map)
{
  g_hash_table_unref (map->pages);
  g_free (map->recent);
  g_free (map);
}

const guint32 *
ts_id_map_find_page (const TsIdMap *map, guint32 key)
{
  return g_hash_table_lookup (map->pages, GUINT_TO_POINTER (key));
}

static void
grow_recent (TsIdMap *map)
{
  g_autofree TsIdPage *old = map->recent;
  guint32 n_old = map->mask + 1;

  map->recent = g_new0 (TsIdPage, 2 * (gsize) n_old);
  map->mask = 2 * n_old - 1;
  for (guint32 i = 0; i < n_old; i++)
    if (old[i].key != 0)
      map->recent[old[i].key & map->mask] = old[i];
}

guint32 *
ts_id_map_fetch_page (TsIdMap *map, guint32 key)
{
  guint32 *values = g_hash_table_lookup (map->pages, GUINT_TO_POINTER (key));

  if (values == NULL)
    {
      values = g_new0 (guint32, TS_ID_MAP_PAGE);
      g_hash_table_insert (map->pages, GUINT_TO_POINTER (key), values);
      if (g_hash_table_size (map->pages) > map->mask)
        grow_recent (map);
    }
  map->recent[key & map->mask] = (TsIdPage){ values, key };
  return values;
}
