/* The marker that begins each block of one capability's events. */
#pragma once

#include "format/header.h"

/* A marker, and the start of the record after it. */
#define TS_BLOCK_PROOF_SIZE (TS_BLOCK_MARKER_SIZE + TS_RECORD_PREFIX)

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

/* For a search through damage: whether TS_BLOCK_PROOF_SIZE bytes are a likely marker, and a record
 * that agrees with it. */
gboolean ts_block_is_proven (const TsHeader *header, const guint8 *bytes);
