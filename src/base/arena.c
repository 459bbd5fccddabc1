#include "base/arena.h"

#include <string.h>

#include "base/region.h"

#define CACHE_LINE ((gsize) 64)
#define FIRST_REGION ((gsize) 256 << 10)
#define LARGEST_REGION ((gsize) 64 << 20)

struct TsArena
{
  GMutex lock;
  GArray *regions;
  guint8 *next;
  gsize left;
  gsize region_size;
};

TsArena *
ts_arena_new (void)
{
  TsArena *arena = g_atomic_rc_box_new0 (TsArena);

  g_mutex_init (&arena->lock);
  arena->regions = g_array_new (FALSE, FALSE, sizeof (TsRegion));
  arena->region_size = FIRST_REGION;
  return arena;
}

TsArena *
ts_arena_ref (TsArena *arena)
{
  return g_atomic_rc_box_acquire (arena);
}

static void
arena_clear (gpointer data)
{
  TsArena *arena = data;

  for (guint i = 0; i < arena->regions->len; i++)
    ts_region_free (g_array_index (arena->regions, TsRegion, i));
  g_array_unref (arena->regions);
  g_mutex_clear (&arena->lock);
}

void
ts_arena_unref (TsArena *arena)
{
  g_atomic_rc_box_release_full (arena, arena_clear);
}

static guint8 *
map_region (TsArena *arena, gsize size)
{
  TsRegion region = ts_region_new (size);

  g_array_append_val (arena->regions, region);
  return region.base;
}

gpointer
ts_arena_alloc (TsArena *arena, gsize size)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&arena->lock);
  guint8 *memory;

  size = (size + CACHE_LINE - 1) & ~(CACHE_LINE - 1);
  if (size >= TS_LARGE_REGION)
    return map_region (arena, size);
  if (size > arena->left)
    {
      arena->left = MAX (arena->region_size, size);
      arena->next = map_region (arena, arena->left);
      arena->region_size = MIN (arena->region_size * 2, LARGEST_REGION);
    }
  memory = arena->next;
  arena->next += size;
  arena->left -= size;
  return memory;
}

char *
ts_arena_strdup (TsArena *arena, const char *string)
{
  gsize size = strlen (string) + 1;

  return memcpy (ts_arena_alloc (arena, size), string, size);
}

gsize
ts_arena_get_size (TsArena *arena)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&arena->lock);
  gsize size = 0;

  for (guint i = 0; i < arena->regions->len; i++)
    size += g_array_index (arena->regions, TsRegion, i).size;
  return size;
}
