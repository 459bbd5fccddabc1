/* What one process has mapped: a GArray of TsRegion, in order and without overlaps. */
#pragma once

#include "perf/ranges.h"

typedef struct
{
  guint64 start;
  guint64 end;
  guint64 file_offset; /* of its start */
  gpointer file;
} TsRegion;

/* As with mmap (), @region replaces the parts of others that it covers. */
void ts_address_space_map (GArray *space, TsRegion region);

static inline const TsRegion *
ts_address_space_find (const GArray *space, guint64 address)
{
  guint n = ts_ranges_count_begun (space, sizeof (TsRegion), address);
  const TsRegion *region = n > 0 ? &g_array_index (space, TsRegion, n - 1) : NULL;

  return region != NULL && address < region->end ? region : NULL;
}
