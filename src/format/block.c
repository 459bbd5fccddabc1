#include "format/block.h"

#include "base/bytes.h"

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

TsRange
ts_block_get_times (const TsBlock *block)
{
  return block->flushed > block->opened ? (TsRange){ block->opened, block->flushed + 1 }
                                        : (TsRange){ 0, TS_TIME_MAX };
}
