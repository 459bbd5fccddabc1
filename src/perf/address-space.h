/* What one process has mapped: a GArray of TsMappedRange, in order and without overlaps. */
#pragma once

#include "perf/ranges.h"

typedef struct
{
  guint64 start;
  guint64 end;
  guint64 file_offset; /* of its start */
  gpointer file;
} TsMappedRange;

/* As with mmap (), @region replaces the parts of others that it covers. */
void ts_address_space_map (GArray *space, TsMappedRange region);

static inline const TsMappedRange *
ts_address_space_find (const GArray *space, guint64 address)
{
  guint n = ts_ranges_count_begun (space, sizeof (TsMappedRange), address);
  const TsMappedRange *region = n > 0 ? &g_array_index (space, TsMappedRange, n - 1) : NULL;

  return region != NULL && address < region->end ? region : NULL;
}
