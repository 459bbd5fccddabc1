#include "perf/address-space.h"

/* Makes sure that no region straddles @address, and returns how many lie before it. */
static guint
split_at (GArray *space, guint64 address)
{
  guint n = ts_ranges_count_begun (space, sizeof (TsMappedRange), address);
  TsMappedRange *last = n > 0 ? &g_array_index (space, TsMappedRange, n - 1) : NULL;
  TsMappedRange rest;

  if (last == NULL || last->end <= address)
    return n;
  if (last->start == address)
    return n - 1;
  rest = (TsMappedRange){ address, last->end, last->file_offset + (address - last->start),
                          last->file };
  last->end = address;
  g_array_insert_val (space, n, rest);
  return n;
}

void
ts_address_space_map (GArray *space, TsMappedRange region)
{
  guint first, after;

  if (region.start >= region.end)
    return;
  first = split_at (space, region.start);
  after = split_at (space, region.end);
  g_array_remove_range (space, first, after - first);
  g_array_insert_val (space, first, region);
}
