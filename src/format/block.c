#include "format/block.h"

#include "base/bytes.h"

/* Far more than the runtime's 2 MiB. */
#define LARGEST_LIKELY (1U << 26)

gboolean
ts_block_parse (const guint8 *marker, guint64 offset, TsBlock *block)
{
  guint64 opened = ts_load_be64 (marker + 2);
  guint64 flushed = ts_load_be64 (marker + 14);

  *block = (TsBlock){ .opened = (TsTime) opened,
                      .flushed = (TsTime) flushed,
                      .offset = offset,
                      .size = ts_load_be32 (marker + 10),
                      .cap = ts_load_be16 (marker + 22) };
  return ts_load_be16 (marker) == TS_EVENT_BLOCK && opened < TS_TIME_MAX && flushed < TS_TIME_MAX
         && (block->cap < TS_MAX_CAPS || block->cap == TS_NO_CAP);
}

gboolean
ts_block_is_proven (const TsHeader *header, const guint8 *bytes)
{
  const guint8 *first = bytes + TS_BLOCK_MARKER_SIZE;
  TsBlock block;

  return ts_block_parse (bytes, 0, &block) && block.size > TS_BLOCK_MARKER_SIZE
         && block.size < LARGEST_LIKELY && block.opened < block.flushed
         && ts_header_layout (header, ts_load_be16 (first)) != NULL
         && ts_load_be64 (first + 2) <= (guint64) block.flushed
         && (TsTime) ts_load_be64 (first + 2) >= block.opened - TS_SECOND;
}
