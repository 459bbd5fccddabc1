#include "perf/clock.h"

#include <glib/gi18n-lib.h>

#include "format/event-table.h"

/* Unsigned, so that nonsense wraps. */
static gint64
shift_by_wall_clock (const TsPerfInfo *info, const TsEvent *reading)
{
  guint64 wall_ns = ts_event_get (reading, "seconds").number * TS_SECOND
                    + ts_event_get (reading, "nanoseconds").number;

  return (gint64) (info->wall_ns - info->clock_ns - wall_ns + reading->time);
}

static void
warn_unaligned (TsPerf *perf, gboolean perf_has_clock, gboolean log_has_clock)
{
  const char *advice = _ ("Until then the two files merely begin together; or set the offset by "
                          "hand (--perf-offset)");

  if (!perf_has_clock)
    g_ptr_array_add (perf->warnings,
                     g_strjoin (" ",
                                _ ("The recording has no clock data to align it with the eventlog: "
                                   "record with “perf record -k CLOCK_MONOTONIC”."),
                                advice, NULL));
  if (!log_has_clock)
    g_ptr_array_add (
        perf->warnings,
        g_strjoin (" ",
                   _ ("The eventlog has no wall-clock event to align it with perf: let the "
                      "program exit normally, which writes that event."),
                   advice, NULL));
}

static void
align (TsPerfClock *clock, const TsPerfInfo *info, TsTime first)
{
  TsPerf *perf = clock->perf;
  const TsEvent *reading =
      clock->log != NULL ? ts_snapshot_find_metadata (clock->log, TS_EVENT_WALL_CLOCK) : NULL;

  if (clock->log == NULL)
    {
      perf->alignment = TS_PERF_ALONE;
      perf->shift = -first;
    }
  else if (clock->offset != NULL)
    {
      perf->alignment = TS_PERF_BY_HAND;
      perf->shift = CLAMP (*clock->offset, -TS_PERF_LATEST, TS_PERF_LATEST) - first;
    }
  else if (info->has_clock && reading != NULL)
    {
      gint64 shift = shift_by_wall_clock (info, reading);

      perf->alignment = TS_PERF_ALIGNED;
      perf->shift = CLAMP (shift, -TS_TIME_MAX, TS_TIME_MAX);
    }
  else
    {
      perf->alignment = TS_PERF_UNALIGNED;
      perf->shift = clock->log->span.start - first;
      warn_unaligned (perf, info->has_clock, reading != NULL);
    }
}

static TsTime
convert (const TsPerfClock *clock, TsTime time)
{
  return CLAMP (time + clock->perf->shift, 0, TS_PERF_LATEST);
}

gboolean
ts_perf_clock_advance (TsPerfClock *clock, const TsPerfInfo *info, guint64 time)
{
  if (time == 0)
    return FALSE;
  if (!clock->has_begun)
    {
      clock->has_begun = TRUE;
      clock->own_range.start = (TsTime) time;
      align (clock, info, (TsTime) time);
      clock->perf->span.start = convert (clock, (TsTime) time);
    }
  clock->own_range.end = MAX (clock->own_range.end, (TsTime) time);
  clock->perf->span.end = convert (clock, clock->own_range.end);
  return TRUE;
}

void
ts_perf_clock_finish (TsPerfClock *clock, const TsPerfInfo *info)
{
  if (!clock->has_begun)
    align (clock, info, 0);
}

gboolean
ts_perf_clock_is_apart (const TsPerfClock *clock)
{
  const TsPerf *perf = clock->perf;

  return perf->alignment == TS_PERF_ALIGNED && clock->has_begun
         && (clock->own_range.end + perf->shift < 0
             || (clock->log->state == TS_TRACE_COMPLETE
                 && perf->span.start > clock->log->span.end));
}
