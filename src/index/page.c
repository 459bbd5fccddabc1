#include "index/page.h"

#include "base/bytes.h"
#include "base/hot.h"

/* Numbers are moved eight bytes at a time, which can reach this far past the last one. */
#define PADDING 8
#define MAX_PACKED (2 + 7 + 4 + 6)

static const guint8 rest_lengths[4] = { 0, 1, 2, 6 };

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
ts_page_size_bound (const TsEvent *events, guint n_events)
{
  gsize size = PADDING + (gsize) n_events * MAX_PACKED;

  for (guint i = 0; i < n_events; i++)
    size += events[i].payload != NULL ? events[i].size : 0;
  return size;
}

TS_HOT gsize
ts_page_pack (TsPage *page, TsEvent *events, guint n_events, guint8 *bytes)
{
  guint8 *controls = bytes + n_events;
  guint8 *data = controls + n_events;
  TsTime time = events[0].time;
  TsKindSet kinds = { { 0 } };
  guint64 inline_kinds = 0;
  guint32 thread = 0;

  for (guint i = 0; i < n_events; i++)
    {
      TsEvent event = events[i];
      guint32 difference = event.thread - thread;
      guint32 zigzag = difference << 1 ^ -(difference >> 31);
      guint64 rest = event.status | (guint64) event.info << 16;
      guint time_length = byte_length (event.time - time);
      guint thread_length = byte_length (zigzag);
      guint rest_code = MIN (byte_length (rest), 3);

      bytes[i] = event.kind;
      controls[i] = time_length | thread_length << 3 | rest_code << 6;
      ts_store_le64 (data, event.time - time);
      ts_store_le64 (data + time_length, zigzag);
      ts_store_le64 (data + time_length + thread_length, rest);
      data += time_length + thread_length + rest_lengths[rest_code];
      time = event.time;
      thread = event.thread;

      if (G_LIKELY (event.payload == NULL))
        inline_kinds |= (guint64) 1 << event.kind;
      else
        {
          ts_kind_set_add (&kinds, event.kind);
          events[i].payload = memcpy (data, event.payload, event.size);
          data += event.size;
        }
    }

  kinds.bits[0] |= inline_kinds;
  page->first_time = events[0].time;
  page->bytes = bytes;
  page->kinds = kinds;
  page->n_events = n_events;
  page->cap = events[0].cap;
  return data - bytes + PADDING;
}

TS_HOT guint
ts_page_unpack (const TsPage *page, TsEvent events[TS_PAGE_EVENTS])
{
  guint n_events = page->n_events;
  const guint8 *kinds = page->bytes;
  const guint8 *controls = kinds + n_events;
  const guint8 *data = controls + n_events;
  TsTime time = page->first_time;
  guint16 cap = page->cap;
  guint32 thread = 0;

  for (guint i = 0; i < n_events; i++)
    {
      guint time_length = controls[i] & 7;
      guint thread_length = controls[i] >> 3 & 7;
      guint rest_length = rest_lengths[controls[i] >> 6];
      guint32 zigzag = (guint32) load (data + time_length, thread_length);
      guint64 rest = load (data + time_length + thread_length, rest_length);
      guint8 kind = kinds[i];
      const guint8 *payload = NULL;

      time += (TsTime) load (data, time_length);
      thread += zigzag >> 1 ^ -(zigzag & 1);
      data += time_length + thread_length + rest_length;
      if (G_UNLIKELY (!ts_kind_is_inline (kind)))
        {
          payload = data;
          data += (guint16) rest;
        }
      events[i].time = time;
      events[i].payload = payload;
      events[i].thread = thread;
      events[i].info = (guint32) (rest >> 16);
      events[i].status = (guint16) rest;
      events[i].cap = cap;
      events[i].kind = kind;
    }
  return n_events;
}
