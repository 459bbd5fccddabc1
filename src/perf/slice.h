/* Takes fields off the front of some bytes, in this machine's byte order. Taking more than there is
 * gives zeros and marks the slice as short, so one check at the end is enough. */
#pragma once

#include <glib.h>
#include <string.h>

typedef struct
{
  const guint8 *bytes;
  gsize size;
  gboolean is_short;
} TsPerfSlice;

static inline TsPerfSlice
ts_perf_take_slice (TsPerfSlice *slice, guint64 size)
{
  TsPerfSlice front = { slice->bytes, size };

  if (G_UNLIKELY (size > slice->size))
    {
      *slice = (TsPerfSlice){ slice->bytes, 0, TRUE };
      return *slice;
    }
  slice->bytes += size;
  slice->size -= size;
  return front;
}

static inline TsPerfSlice
ts_perf_take_words (TsPerfSlice *slice, guint64 n)
{
  return ts_perf_take_slice (slice, MIN (n, G_MAXUINT32) * sizeof (guint64));
}

static inline void
ts_perf_take (TsPerfSlice *slice, gpointer value, gsize size)
{
  TsPerfSlice front = ts_perf_take_slice (slice, size);

  if (front.is_short)
    memset (value, 0, size);
  else
    memcpy (value, front.bytes, size);
}

static inline guint32
ts_perf_take_u32 (TsPerfSlice *slice)
{
  guint32 value;

  ts_perf_take (slice, &value, sizeof value);
  return value;
}

static inline guint64
ts_perf_take_u64 (TsPerfSlice *slice)
{
  guint64 value;

  ts_perf_take (slice, &value, sizeof value);
  return value;
}

/* Takes a string and the NUL that ends it. */
static inline const char *
ts_perf_take_string (TsPerfSlice *slice)
{
  TsPerfSlice front =
      ts_perf_take_slice (slice, strnlen ((const char *) slice->bytes, slice->size) + 1);

  return front.is_short ? "" : (const char *) front.bytes;
}
