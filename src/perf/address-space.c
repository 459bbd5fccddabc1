#include "perf/address-space.h"

/* Makes sure that no region straddles @address, and returns how many lie before it. */
static guint
split_at (GArray *space, guint64 address)
{
  guint n = ts_ranges_count_begun (space, sizeof (TsRegion), address);
  TsRegion *last = n > 0 ? &g_array_index (space, TsRegion, n - 1) : NULL;
  TsRegion rest;

  if (last == NULL || last->end <= address)
    return n;
  if (last->start == address)
    return n - 1;
  rest = (TsRegion){ address, last->end, last->file_offset + (address - last->start), last->file };
  last->end = address;
  g_array_insert_val (space, n, rest);
  return n;
}

void
ts_address_space_map (GArray *space, TsRegion region)
{
  guint first, after;

  if (region.start >= region.end)
    return;
  first = split_at (space, region.start);
  after = split_at (space, region.end);
  g_array_remove_range (space, first, after - first);
  g_array_insert_val (space, first, region);
}
