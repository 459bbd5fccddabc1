/* The figures of a run that take a replay, added up in stages so that they outlast the history that
 * a live log drops. A wait or a span counts in the stage in which it ends. Both can cross
 * capabilities, so unlike totals.h this counts only as far as all their events have arrived. Any
 * thread may read one. */
#pragma once

#include "index/snapshot.h"
#include "index/thread-state.h"

#define TS_N_DURATION_BOUNDS 16
#define TS_MAX_TIMED_NAMES 100

extern const TsTime ts_duration_bounds[TS_N_DURATION_BOUNDS];

typedef struct
{
  guint64 within[TS_N_DURATION_BOUNDS]; /* how many were no longer than each bound */
  guint64 count;
  TsTime total;
} TsDurations;

typedef struct
{
  gboolean has_scheduler;
  guint64 threads[TS_N_THREAD_STATES]; /* at the end of the last stage */
  TsDurations latency;
  TsDurations spans[TS_MAX_TIMED_NAMES + 1]; /* by name; the last is for all further names */
  /*< private >*/
  TsTime start; /* of the log's extent, before any history was dropped */
  TsTime counted_until;
  GArray *open_waits;
  struct TsTimedNames *names;
} TsTimings;

TsTimings *ts_timings_new (void);
TsTimings *ts_timings_ref (const TsTimings *timings);
void ts_timings_unref (TsTimings *timings);

/* @earlier, and what ended from there to @until. @snapshot is of the same run, and holds all that
 * time. For workers; NULL if cancelled. */
TsTimings *ts_timings_advance (const TsTimings *earlier, const TsSnapshot *snapshot, TsTime until,
                               GCancellable *cancellable);

/* The same for all that has arrived. */
TsTimings *ts_timings_complete (const TsTimings *earlier, const TsSnapshot *snapshot,
                                GCancellable *cancellable);

/* A capability that first writes late can change what was counted, but a counter must never go
 * down. Call it before @timings is shared. */
void ts_timings_keep_rising (TsTimings *timings, const TsTimings *earlier);

/* One line, with # for each number. @index is below TS_MAX_TIMED_NAMES, and has some spans. */
const char *ts_timings_get_name (const TsTimings *timings, guint index);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsTimings, ts_timings_unref)
