#include "index/page-numbers.h"

#include "base/bytes.h"
#include "base/hot.h"

static inline guint
byte_length (guint32 value)
{
  return (guint) (70 - __builtin_clzll ((guint64) value << 1 | 1)) / 8;
}

static inline guint32
low_bytes (guint64 value, guint length)
{
  return (guint32) (value & (((guint64) 1 << 8 * length) - 1));
}

TS_HOT void
ts_numbers_pack (TsNumbers *numbers)
{
  const TsEvent *event = numbers->event;
  guint8 *words = numbers->words;
  guint8 *number = numbers->number;
  TsTime time = numbers->time;
  guint32 runner = numbers->runner;
  guint64 kinds = 0;

  for (gsize i = numbers->n_done, n = numbers->n_events; i < n; i++, event++)
    {
      guint32 step = (guint32) (event->time - time);
      guint32 difference = event->thread - runner;
      guint32 zigzag = difference << 1 ^ -(difference >> 31);
      guint time_length = byte_length (step);
      guint thread_length = byte_length (zigzag);
      guint kind = event->kind;
      guint code = kind << TS_STATUS_BITS | event->status;

      time = event->time;
      runner += difference & -(guint32) (kind == TS_EVENT_RUN_THREAD);
      if (G_LIKELY (event->payload == NULL))
        kinds |= (guint64) 1 << kind;
      if (G_UNLIKELY (event->payload != NULL || event->status >= TS_STATUS_IS_APART
                      || event->info != 0))
        {
          numbers->has_rest[i / 8] |= 1U << i % 8;
          code = event->payload != NULL ? TS_FIRST_PAYLOAD_CODE + kind
                                        : kind << TS_STATUS_BITS | TS_STATUS_IS_APART;
        }
      ts_store_le16 (words + 2 * i, time_length | thread_length << 3 | code << TS_CODE_SHIFT);
      ts_store_le64 (number, step | (guint64) zigzag << 8 * time_length);
      number += time_length + thread_length;
    }
  numbers->number = number;
  numbers->kinds.bits[0] |= kinds;
}

TS_HOT void
ts_numbers_unpack (TsNumbers *numbers)
{
  const guint8 *words = numbers->words;
  guint8 *number = numbers->number;
  TsEvent *event = numbers->event;
  TsTime time = numbers->time;
  guint32 runner = numbers->runner;

  for (gsize i = numbers->n_done, n = numbers->n_events; i < n; i++)
    {
      guint word = ts_load_le16 (words + 2 * i);
      guint time_length = word & 7;
      guint thread_length = word >> 3 & 7;
      guint code = word >> TS_CODE_SHIFT;
      guint status = code & TS_STATUS_IS_APART;
      guint kind = code >> TS_STATUS_BITS;
      guint32 zigzag = low_bytes (ts_load_le64 (number) >> 8 * time_length, thread_length);
      guint32 difference = zigzag >> 1 ^ -(zigzag & 1);
      gboolean has_payload = code - TS_FIRST_PAYLOAD_CODE < TS_N_KINDS;
      guint is_kept;

      if (G_UNLIKELY (has_payload || status == TS_STATUS_IS_APART))
        {
          numbers->has_rest[i / 8] |= 1U << i % 8;
          kind = has_payload ? code - TS_FIRST_PAYLOAD_CODE : kind;
        }
      time += low_bytes (ts_load_le64 (number), time_length);
      number += time_length + thread_length;
      *event = (TsEvent){ time, NULL, runner + difference, 0, { status }, numbers->cap, kind };
      runner += difference & -(guint32) (kind == TS_EVENT_RUN_THREAD);
      is_kept = ts_kind_set_has (&numbers->kinds, kind);
      numbers->is_kept[i / 8] |= is_kept << i % 8;
      event += is_kept;
    }
  numbers->number = number;
  numbers->event = event;
}
