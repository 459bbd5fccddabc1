/* Takes fields off the front of some bytes, in this machine's byte order. Taking more than there is
 * gives zeros and marks the span as short, so one check at the end is enough. */
#pragma once

#include <glib.h>
#include <string.h>

typedef struct
{
  const guint8 *bytes;
  gsize size;
  gboolean is_short;
} TsPerfSpan;

static inline TsPerfSpan
ts_perf_take_span (TsPerfSpan *span, guint64 size)
{
  TsPerfSpan front = { span->bytes, size };

  if (G_UNLIKELY (size > span->size))
    {
      *span = (TsPerfSpan){ span->bytes, 0, TRUE };
      return *span;
    }
  span->bytes += size;
  span->size -= size;
  return front;
}

static inline TsPerfSpan
ts_perf_take_words (TsPerfSpan *span, guint64 n)
{
  return ts_perf_take_span (span, MIN (n, G_MAXUINT32) * sizeof (guint64));
}

static inline void
ts_perf_take (TsPerfSpan *span, gpointer value, gsize size)
{
  TsPerfSpan front = ts_perf_take_span (span, size);

  if (front.is_short)
    memset (value, 0, size);
  else
    memcpy (value, front.bytes, size);
}

static inline guint32
ts_perf_take_u32 (TsPerfSpan *span)
{
  guint32 value;

  ts_perf_take (span, &value, sizeof value);
  return value;
}

static inline guint64
ts_perf_take_u64 (TsPerfSpan *span)
{
  guint64 value;

  ts_perf_take (span, &value, sizeof value);
  return value;
}

/* Up to a NUL, and that too. */
static inline const char *
ts_perf_take_string (TsPerfSpan *span)
{
  TsPerfSpan front = ts_perf_take_span (span, strnlen ((const char *) span->bytes, span->size) + 1);

  return front.is_short ? "" : (const char *) front.bytes;
}
