#include "index/page.h"

#include "base/bytes.h"
#include "base/hot.h"
#include "index/page-numbers.h"

/* Numbers and rests are read eight bytes at a time, which can reach this far past the last one. */
#define PADDING 8
#define MAX_PACKED (2 + 8 + 6)

gsize
ts_page_size_bound (guint n_events, gsize payload_size)
{
  return TS_NUMBERS_OVERWRITE + (gsize) n_events * MAX_PACKED + payload_size;
}

/* The bytes that a rest takes before its payload: for the status or size, and then for the info. */
static inline guint
rest_length (gboolean has_payload, guint kind)
{
  if (!has_payload)
    return 6;
  return kind == TS_EVENT_UNKNOWN ? 4 : 2;
}

gsize
ts_page_pack (TsPage *page, TsEvent *events, guint n_events, guint8 *bytes)
{
  TsNumbers numbers = {
    n_events, 0, bytes, bytes + 2 * (gsize) n_events, events[0].time, 0, events
  };
  guint8 *rest;

  ts_numbers_pack_by_eights (&numbers);
  ts_numbers_pack (&numbers);
  rest = numbers.number;
  for (gsize first = 0; first < n_events; first += 64)
    for (guint64 bits = ts_load_le64 (numbers.has_rest + first / 8); bits != 0; bits &= bits - 1)
      {
        TsEvent *event = &events[first + __builtin_ctzll (bits)];

        ts_store_le64 (rest, event->status | (guint64) event->info << 16);
        rest += rest_length (event->payload != NULL, event->kind);
        if (event->payload == NULL)
          continue;
        ts_kind_set_add (&numbers.kinds, event->kind);
        event->payload = memcpy (rest, event->payload, event->size);
        rest += event->size;
      }

  page->first_time = events[0].time;
  page->bytes = bytes;
  page->kinds = numbers.kinds;
  page->n_events = n_events;
  page->cap = events[0].cap;
  return rest - bytes + PADDING;
}

/* Completes @event from @rest, and returns where the next rest begins. */
static inline const guint8 *
read_rest (const guint8 *rest, guint word, TsEvent *event)
{
  guint kind = (word >> TS_CODE_SHIFT) - TS_FIRST_PAYLOAD_CODE;
  gboolean has_payload = kind < TS_N_KINDS;
  guint length = rest_length (has_payload, kind);
  guint64 both = ts_load_le64 (rest) & (((guint64) 1 << 8 * length) - 1);

  event->status = (guint16) both;
  event->info = (guint32) (both >> 16);
  event->payload = has_payload ? rest + length : NULL;
  return rest + length + (has_payload ? (guint16) both : 0);
}

TS_HOT guint
ts_page_unpack_kinds (const TsPage *page, const TsKindSet *kinds, TsEvent *events)
{
  guint8 *words = (guint8 *) page->bytes;
  TsNumbers numbers = {
    page->n_events, 0,         words, words + 2 * (gsize) page->n_events, page->first_time, 0,
    events,         page->cap, *kinds
  };
  TsEvent *next = events;
  const guint8 *rest;
  TsEvent dropped;

  ts_numbers_unpack_by_eights (&numbers);
  ts_numbers_unpack (&numbers);
  rest = numbers.number;
  for (gsize first = 0; first < page->n_events; first += 64)
    {
      guint64 kept = ts_load_le64 (numbers.is_kept + first / 8);

      for (guint64 bits = ts_load_le64 (numbers.has_rest + first / 8); bits != 0; bits &= bits - 1)
        {
          guint64 bit = bits & -bits;

          rest = read_rest (rest, ts_load_le16 (words + 2 * (first + __builtin_ctzll (bit))),
                            kept & bit ? next + __builtin_popcountll (kept & (bit - 1)) : &dropped);
        }
      next += __builtin_popcountll (kept);
    }
  return next - events;
}

guint
ts_page_unpack (const TsPage *page, TsEvent events[TS_PAGE_EVENTS])
{
  return ts_page_unpack_kinds (page, &TS_ALL_KINDS, events);
}
