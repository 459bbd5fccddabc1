/* Times are signed nanoseconds on the log's own clock. Ranges are half-open. */
#pragma once

#include <glib.h>

typedef gint64 TsTime;

#define TS_US G_GINT64_CONSTANT (1000)
#define TS_MS (1000 * TS_US)
#define TS_SECOND (1000 * TS_MS)

/* No event is this late, so the sum of two times cannot overflow. */
#define TS_TIME_MAX (G_GINT64_CONSTANT (1) << 62)
#define TS_TIME_NONE G_GINT64_CONSTANT (-1)

typedef struct
{
  TsTime start;
  TsTime end;
} TsRange;

#define TS_RANGE_ALL ((TsRange){ 0, TS_TIME_MAX })

/* Adds @time to a sum over threads, capabilities or the like, which stops short of TS_TIME_MAX. */
static inline void
ts_time_accumulate (TsTime *sum, TsTime time)
{
  *sum = MIN (*sum + time, TS_TIME_MAX - 1);
}

static inline TsTime
ts_range_length (TsRange range)
{
  return range.end - range.start;
}

/* The time at which @share of @range has passed. */
static inline TsTime
ts_range_time_at (TsRange range, double share)
{
  return range.start + (TsTime) (share * (double) ts_range_length (range));
}

static inline gboolean
ts_range_contains (TsRange range, TsTime time)
{
  return time >= range.start && time < range.end;
}

static inline gboolean
ts_range_equal (TsRange a, TsRange b)
{
  return a.start == b.start && a.end == b.end;
}

/* The part of @range inside @bounds; empty, but still within @bounds, if they do not meet. */
static inline TsRange
ts_range_clamp (TsRange range, TsRange bounds)
{
  TsTime start = CLAMP (range.start, bounds.start, bounds.end);

  return (TsRange){ start, CLAMP (range.end, start, bounds.end) };
}

/* The shortest range that holds both. */
static inline TsRange
ts_range_hull (TsRange a, TsRange b)
{
  return (TsRange){ MIN (a.start, b.start), MAX (a.end, b.end) };
}

/* Reads "1.5s", "250 MS", "40µs", "1m30s" or bare nanoseconds. Exact, whatever the locale. */
gboolean ts_time_parse (const char *text, TsTime *time, GError **error);
