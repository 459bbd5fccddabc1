#include "index/page.h"

#include "base/bytes.h"
#include "base/hot.h"

/* Numbers are moved eight bytes at a time, which can reach this far past the last one. */
#define PADDING 8
#define MAX_PACKED (2 + 7 + 4 + 6)

/* A code is an inline kind (4 bits) and a status (6). If the status is too large, or there is an
 * info, both follow in full. The codes of kinds 9 to 12, which are not inline, are 256 in a row,
 * and stand for the kinds that have payloads. */
#define STATUS_BITS 6
#define STATUS_FOLLOWS ((1U << STATUS_BITS) - 1)
#define FIRST_PAYLOAD_CODE ((guint) TS_EVENT_GC_START << STATUS_BITS)
#define CODE_SHIFT 6

static inline guint
byte_length (guint64 value)
{
  return (guint) (70 - __builtin_clzll (value << 1 | 1)) / 8;
}

static inline guint64
load (const guint8 *bytes, guint length)
{
  static const guint64 masks[8] = { 0,          0xff,         0xffff,         0xffffff,
                                    0xffffffff, 0xffffffffff, 0xffffffffffff, 0xffffffffffffff };

  return ts_load_le64 (bytes) & masks[length];
}

gsize
ts_page_size_bound (guint n_events, gsize payload_size)
{
  return PADDING + (gsize) n_events * MAX_PACKED + payload_size;
}

/* Writes the status or size, and then the info, in @length bytes. */
static inline guint8 *
put_rest (guint8 *data, const TsEvent *event, guint length)
{
  ts_store_le64 (data, event->status | (guint64) event->info << 16);
  return data + length;
}

static inline const guint8 *
take_rest (const guint8 *data, TsEvent *event, guint length)
{
  guint64 rest = load (data, length);

  event->status = (guint16) rest;
  event->info = (guint32) (rest >> 16);
  return data + length;
}

static inline guint
payload_prefix (guint kind)
{
  return kind == TS_EVENT_UNKNOWN ? 4 : 2;
}

TS_HOT gsize
ts_page_pack (TsPage *page, TsEvent *events, guint n_events, guint8 *bytes)
{
  guint8 *data = bytes + 2 * (gsize) n_events;
  guint8 *word = bytes;
  TsTime time = events[0].time;
  TsKindSet kinds = { { 0 } };
  guint64 inline_kinds = 0;
  guint32 runner = 0;

  for (TsEvent *event = events; event < events + n_events; event++, word += 2)
    {
      guint64 step = event->time - time;
      guint32 difference = event->thread - runner;
      guint32 zigzag = difference << 1 ^ -(difference >> 31);
      guint time_length = byte_length (step);
      guint thread_length = byte_length (zigzag);
      guint kind = event->kind;
      guint code = kind << STATUS_BITS | event->status;

      time = event->time;
      runner += difference & -(guint32) (kind == TS_EVENT_RUN_THREAD);
      ts_store_le64 (data, step);
      ts_store_le64 (data + time_length, zigzag);
      data += time_length + thread_length;
      if (G_LIKELY (event->payload == NULL))
        {
          inline_kinds |= (guint64) 1 << kind;
          if (G_UNLIKELY (event->status >= STATUS_FOLLOWS || event->info != 0))
            {
              code = kind << STATUS_BITS | STATUS_FOLLOWS;
              data = put_rest (data, event, 6);
            }
        }
      else
        {
          ts_kind_set_add (&kinds, kind);
          code = FIRST_PAYLOAD_CODE + kind;
          data = put_rest (data, event, payload_prefix (kind));
          event->payload = memcpy (data, event->payload, event->size);
          data += event->size;
        }
      ts_store_le16 (word, time_length | thread_length << 3 | code << CODE_SHIFT);
    }

  kinds.bits[0] |= inline_kinds;
  page->first_time = events[0].time;
  page->bytes = bytes;
  page->kinds = kinds;
  page->n_events = n_events;
  page->cap = events[0].cap;
  return data - bytes + PADDING;
}

/* @kinds may be NULL, for all. */
static inline guint
unpack (const TsPage *page, const TsKindSet *kinds, TsEvent *events)
{
  const guint8 *words_end = page->bytes + 2 * (gsize) page->n_events;
  const guint8 *data = words_end;
  guint64 inline_kinds = kinds != NULL ? kinds->bits[0] : G_MAXUINT64;
  TsTime time = page->first_time;
  TsEvent *event = events;
  guint16 cap = page->cap;
  guint32 runner = 0;

  for (const guint8 *next = page->bytes; next < words_end; next += 2)
    {
      guint word = ts_load_le16 (next);
      guint time_length = word & 7;
      guint thread_length = word >> 3 & 7;
      guint code = word >> CODE_SHIFT;
      guint kind = code >> STATUS_BITS;
      guint32 zigzag = (guint32) load (data + time_length, thread_length);
      guint32 difference = zigzag >> 1 ^ -(zigzag & 1);

      time += (TsTime) load (data, time_length);
      data += time_length + thread_length;
      event->time = time;
      event->thread = runner + difference;
      event->cap = cap;
      runner += difference & -(guint32) (kind == TS_EVENT_RUN_THREAD);
      if (G_LIKELY (code - FIRST_PAYLOAD_CODE >= TS_N_KINDS))
        {
          event->kind = kind;
          event->payload = NULL;
          event->status = code & STATUS_FOLLOWS;
          event->info = 0;
          if (G_UNLIKELY ((code & STATUS_FOLLOWS) == STATUS_FOLLOWS))
            data = take_rest (data, event, 6);
          event += kinds == NULL ? 1 : inline_kinds >> kind & 1;
        }
      else
        {
          event->kind = code - FIRST_PAYLOAD_CODE;
          event->payload = take_rest (data, event, payload_prefix (event->kind));
          data = event->payload + event->size;
          event += kinds == NULL || ts_kind_set_has (kinds, event->kind);
        }
    }
  return event - events;
}

TS_HOT guint
ts_page_unpack (const TsPage *page, TsEvent events[TS_PAGE_EVENTS])
{
  return unpack (page, NULL, events);
}

TS_HOT guint
ts_page_unpack_kinds (const TsPage *page, const TsKindSet *kinds, TsEvent *events)
{
  const TsKindSet wanted = *kinds;

  return unpack (page, &wanted, events);
}
