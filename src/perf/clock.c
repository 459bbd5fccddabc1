/* Moves perf's times onto the clock of a trace. The results never go back, whatever the input. */
#include "perf/builder.h"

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

void
ts_perf_clock_align (TsPerfBuilder *self, TsTime first)
{
  TsPerf *perf = self->perf;
  const TsEvent *reading =
      self->log != NULL ? ts_snapshot_find_metadata (self->log, TS_EVENT_WALL_CLOCK) : NULL;

  if (self->log == NULL)
    {
      perf->alignment = TS_PERF_ALONE;
      perf->shift = -first;
    }
  else if (self->offset != NULL)
    {
      perf->alignment = TS_PERF_BY_HAND;
      perf->shift = CLAMP (*self->offset, -TS_PERF_LATEST, TS_PERF_LATEST) - first;
    }
  else if (self->info->has_clock && reading != NULL)
    {
      gint64 shift = shift_by_wall_clock (self->info, reading);

      perf->alignment = TS_PERF_ALIGNED;
      perf->shift = CLAMP (shift, -TS_TIME_MAX, TS_TIME_MAX);
    }
  else
    {
      const char *advice =
          _ ("Until then the two files merely begin together; or set the offset by "
             "hand (--perf-offset)");

      perf->alignment = TS_PERF_UNALIGNED;
      perf->shift = self->log->span.start - first;
      if (!self->info->has_clock)
        ts_perf_warn (perf->warnings, "%s %s",
                      _ ("The recording has no clock data to align it with the eventlog: "
                         "record with “perf record -k CLOCK_MONOTONIC”."),
                      advice);
      if (reading == NULL)
        ts_perf_warn (perf->warnings, "%s %s",
                      _ ("The eventlog has no wall-clock event to align it with perf: let the "
                         "program exit normally, which writes that event."),
                      advice);
    }
}

void
ts_perf_clock_advance (TsPerfBuilder *self, TsTime time)
{
  TsPerf *perf = self->perf;
  gboolean is_first = self->latest == 0;

  if (is_first)
    ts_perf_clock_align (self, time);
  self->latest = MAX (self->latest, time);
  perf->span.end = CLAMP (self->latest + perf->shift, 0, TS_PERF_LATEST);
  if (is_first)
    perf->span.start = perf->span.end;
}

gboolean
ts_perf_clock_is_apart (const TsPerfBuilder *self)
{
  const TsPerf *perf = self->perf;

  return perf->alignment == TS_PERF_ALIGNED && self->latest != 0
         && (self->latest + perf->shift < 0
             || (self->log->state == TS_TRACE_COMPLETE && perf->span.start > self->log->span.end));
}
