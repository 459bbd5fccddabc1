/* Tells one run from another by the start of its log: the first events and the times of their
 * blocks, which hold the clock to the nanosecond. It is known from the first moments of loading,
 * and stays the same as the log grows. Stored files are named by it, so it must never change. */
#pragma once

#include "format/parser.h"

#define TS_RUN_ID_LENGTH 32

typedef struct
{
  char text[TS_RUN_ID_LENGTH + 1]; /* hexadecimal; empty until it is known */
} TsRunId;

typedef struct
{
  TsRunId id;
  /*< private >*/
  GChecksum *checksum;
  gsize n_bytes;
} TsRunHasher;

void ts_run_hasher_init (TsRunHasher *hasher);
void ts_run_hasher_clear (TsRunHasher *hasher);

/* These follow the parser's sink, and do nothing once the id is known. */
void ts_run_hasher_begin_block (TsRunHasher *hasher, const TsBlock *block);
void ts_run_hasher_add (TsRunHasher *hasher, const TsRecords *group);
void ts_run_hasher_end_block (TsRunHasher *hasher);
void ts_run_hasher_finish (TsRunHasher *hasher);
