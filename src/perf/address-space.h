/* What one process has mapped, without overlaps; NULL if nothing. It is a treap whose nodes are
 * copied only when they change, so a child shares its parent's and a fork costs nothing. */
#pragma once

#include <glib.h>

typedef struct
{
  guint64 start;
  guint64 end;
  guint64 file_offset; /* of its start */
  gpointer file;
} TsMappedRange;

typedef struct TsAddressSpace TsAddressSpace;

TsAddressSpace *ts_address_space_ref (TsAddressSpace *space);
void ts_address_space_unref (TsAddressSpace *space);

/* As with mmap (), @region replaces the parts of others that it covers. It takes the caller's
 * reference and returns another; other holders of @space see no change. */
TsAddressSpace *ts_address_space_map (TsAddressSpace *space, TsMappedRange region);

const TsMappedRange *ts_address_space_find (const TsAddressSpace *space, guint64 address);
