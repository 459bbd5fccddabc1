/* The marker that begins each block of one capability's events. */
#pragma once

#include "format/header.h"

typedef struct
{
  TsTime opened;
  TsTime flushed;
  guint64 offset;
  guint32 size;
  guint32 sequence;
  guint16 cap;
} TsBlock;

/* In a log that has extents, an empty block is a signal. One that is global and has no times
 * divides two processes, and any other says that events of its capability are missing there. */
static inline gboolean
ts_block_is_divider (const TsBlock *block)
{
  return block->cap == TS_NO_CAP && block->flushed == 0;
}

/* Reads a block marker of TS_BLOCK_MARKER_SIZE bytes. FALSE if it cannot be one. */
gboolean ts_block_parse (const guint8 *marker, guint64 offset, TsBlock *block);

/* The times that its events may have. A marker that was never completed sets no limits. */
TsRange ts_block_get_times (const TsBlock *block);
