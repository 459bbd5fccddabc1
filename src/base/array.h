/* An append-only array whose elements never move: chunk k holds 4 << k of them. A copy of the
 * struct is a snapshot, which other threads may read while one writer goes on appending. */
#pragma once

#include "base/arena.h"
#include "base/time.h"

#define TS_ARRAY_FIRST_CHUNK_BITS 2

typedef struct
{
  guint8 **chunks;
  gsize length;
  gsize stride;
} TsArray;

#define TS_ARRAY_OF(Type) ((TsArray){ NULL, 0, sizeof (Type) })

static inline gpointer
ts_array_at (const TsArray *array, gsize index)
{
  guint64 position = index + (1U << TS_ARRAY_FIRST_CHUNK_BITS);
  int top_bit = 63 - __builtin_clzll (position);

  return array->chunks[top_bit - TS_ARRAY_FIRST_CHUNK_BITS]
         + (position ^ (guint64) 1 << top_bit) * array->stride;
}

/* Returns the new element, zeroed. */
gpointer ts_array_append (TsArray *array, TsArena *arena);

/* The rest is for arrays whose elements begin with a TsTime, in ascending order. */

static inline TsTime
ts_array_time_at (const TsArray *array, gsize index)
{
  return *(const TsTime *) ts_array_at (array, index);
}

/* How many elements are earlier than @time, given that at least @known are. It costs the
 * logarithm of the difference, so a sweep over pixel edges passes in its last result. */
gsize ts_array_count_before (const TsArray *array, TsTime time, gsize known);
