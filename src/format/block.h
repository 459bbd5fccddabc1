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

/* Reads a block marker of TS_BLOCK_MARKER_SIZE bytes. FALSE if it cannot be one. */
gboolean ts_block_parse (const guint8 *marker, guint64 offset, TsBlock *block);

/* The times that its events may have. A marker that was never completed sets no limits. */
TsRange ts_block_get_times (const TsBlock *block);
