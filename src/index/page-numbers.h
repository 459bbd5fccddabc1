/* The part of a page that every event has: its word and its number. This is where loading and
 * every pass spend their time, so processors with AVX-512 do it eight events at once.
 *
 * A number is little-endian: the step in time, then the zigzag distance of the thread's id from
 * that of the last one to run. The word gives their lengths in bytes (bits 0-2 and 3-5), and a code
 * (6-15): an inline kind (4 bits) and a status (6). The codes of kinds 9 to 12, which are not
 * inline, are 256 in a row, and stand for the kinds that have payloads. */
#pragma once

#include "index/page.h"

#define TS_CODE_SHIFT 6
#define TS_STATUS_BITS 6
#define TS_STATUS_IS_APART ((1U << TS_STATUS_BITS) - 1) /* too large, or there is an info */
#define TS_FIRST_PAYLOAD_CODE ((guint) TS_EVENT_GC_START << TS_STATUS_BITS)

/* Packing may write this far past the last number. */
#define TS_NUMBERS_OVERWRITE 64

/* How far the work on a page has come. Bit i % 8 of byte i / 8 of a set stands for event i. */
typedef struct
{
  guint n_events;
  guint n_done;
  guint8 *words;
  guint8 *number; /* the next */
  TsTime time;
  guint32 runner;
  TsEvent *event; /* the next to read or to write */
  guint16 cap;
  TsKindSet kinds; /* packing adds the inline ones that it meets; unpacking keeps only these */
  guint8 has_rest[TS_PAGE_EVENTS / 8]; /* a payload, or a status apart */
  guint8 is_kept[TS_PAGE_EVENTS / 8];
} TsNumbers;

/* These two do all the events that are not done yet. */
void ts_numbers_pack (TsNumbers *numbers);
void ts_numbers_unpack (TsNumbers *numbers);

/* These two are the vector code. They leave up to seven events for the two above, or all of them if
 * the processor lacks the instructions. */
void ts_numbers_pack_by_eights (TsNumbers *numbers);
void ts_numbers_unpack_by_eights (TsNumbers *numbers);
