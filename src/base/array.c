#include "base/array.h"

#define MAX_CHUNKS 40

gpointer
ts_array_append (TsArray *array, TsArena *arena)
{
  guint64 position = array->length + (1U << TS_ARRAY_FIRST_CHUNK_BITS);

  if ((position & (position - 1)) == 0)
    {
      if (array->chunks == NULL)
        array->chunks = ts_arena_alloc (arena, MAX_CHUNKS * sizeof *array->chunks);
      array->chunks[__builtin_ctzll (position) - TS_ARRAY_FIRST_CHUNK_BITS] =
          ts_arena_alloc (arena, position * array->stride);
    }
  return ts_array_at (array, array->length++);
}

gsize
ts_array_count_before (const TsArray *array, TsTime time, gsize known)
{
  gsize reach = 1;
  gsize width;

  for (; known + reach <= array->length && ts_array_time_at (array, known + reach - 1) < time;
       reach *= 2)
    known += reach;
  for (width = MIN (reach - 1, array->length - known); width > 0;)
    {
      gsize half = width / 2;
      gboolean earlier = ts_array_time_at (array, known + half) < time;

      known += earlier ? width - half : 0;
      width = half;
    }
  return known;
}
