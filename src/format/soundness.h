/* Decides whether the bytes at one place in a log are a record to believe.
 *
 * With +RTS -p, GHC's timer writes its samples into the global buffer without a lock, and so into
 * the middle of other records. The torn record may well look whole; what gives it away is that no
 * record begins where it ends. So within a block, a record is believed only once what follows it is
 * sound too. A verdict never depends on how many bytes are at hand: it asks for more instead. */
#pragma once

#include "base/bytes.h"
#include "format/block.h"

#define TS_MAGIC "hdrbhetb"
#define TS_MAGIC_SIZE 8
#define TS_END_MARKER 0xffff
#define TS_NO_BLOCK G_MAXUINT64

typedef struct
{
  const TsHeader *header;
  const guint8 *bytes;
  gsize size;
  gboolean is_last_input;
  guint64 block_left; /* the bytes from here to the block's end, or TS_NO_BLOCK */
  TsRange times;      /* that the block's events may have */
  gboolean is_global;
  gboolean is_block_damaged;
} TsRecordPlace;

typedef enum
{
  TS_FOUND_TOO_LITTLE,
  TS_FOUND_RECORD,
  TS_FOUND_BLOCK,
  TS_FOUND_END,
  TS_FOUND_HEADER,
  TS_FOUND_DAMAGE
} TsFound;

typedef enum
{
  TS_FAULT_TYPE,
  TS_FAULT_TIME,
  TS_FAULT_SIZE,
  TS_FAULT_ZEROS
} TsFault;

typedef struct
{
  TsFound type;
  gsize size;    /* as written, which may not be what the record says */
  TsTime time;   /* 0 unless it is possible */
  TsFault fault; /* of this record or of one that follows it, as is the id */
  guint16 id;
} TsVerdict;

TsVerdict ts_record_judge (const TsRecordPlace *place);

/* These are for a search through damage. They give TS_FOUND_DAMAGE or TS_FOUND_TOO_LITTLE, unless
 * several sound records begin here, in order from @earliest on; or a marker, and then several that
 * agree with it. */
TsFound ts_record_prove (const TsRecordPlace *place, TsTime earliest);
TsFound ts_block_prove (const TsRecordPlace *place);

/* Whether @record, of variable size and with an id below 256, is a profile's sample whose length
 * fits what it holds. Rubbish hardly ever is. A label has no such test, but a tear that spoils its
 * length leaves a time sample's id there. */
static inline gboolean
ts_record_is_whole_sample (const guint8 *record)
{
  const guint8 *payload = record + TS_RECORD_PREFIX + 2;
  gsize length = ts_load_be16 (record + TS_RECORD_PREFIX);
  gsize depth_at = record[1] == TS_EVENT_TIME_SAMPLE ? 12 : 9;

  if (record[1] == TS_EVENT_TIME_SAMPLE || record[1] == TS_EVENT_CENSUS_STACK)
    return length > depth_at && length == depth_at + 1 + 4 * (gsize) payload[depth_at];
  return record[1] == TS_EVENT_CENSUS_LABEL && length > depth_at && length != TS_EVENT_TIME_SAMPLE
         && length != TS_EVENT_TIME_SAMPLE << 8;
}
