/* A sample names an OS thread, and the log names Haskell threads and capabilities. os-intervals.c
 * gives each interval of work its candidate OS threads. A first pass, learn (), narrows those: a
 * sample in Haskell code or in the collector proves that its OS thread held a capability.
 * ts_attribute () then gives a sample to the one interval that can own it, or to nobody if several
 * can. */
#include "profile/attribution.h"

/* Each file reads the wall clock to a microsecond, so a sample this near an edge may be beyond. */
#define MARGIN (2 * TS_US)

struct TsAttributor
{
  const TsSnapshot *snapshot;
  const TsNativeCode *code;
  TsOsIntervals *intervals; /* NULL unless the clocks are aligned */
  TsTime time;
  gsize *n_begun;      /* by lane: the intervals that began by that time */
  TsOsInterval **open; /* by lane: the one at that time, or NULL */
};

static TsOsInterval *
find_interval (const TsArray *intervals, TsTime time, gsize *n_begun)
{
  TsOsInterval *interval;

  *n_begun = ts_array_count_before (intervals, time + 1, *n_begun);
  interval = *n_begun > 0 ? ts_array_at (intervals, *n_begun - 1) : NULL;
  return interval != NULL && time < interval->range.end ? interval : NULL;
}

static gboolean
is_well_within (const TsOsInterval *interval, TsTime time)
{
  return time - interval->range.start >= MARGIN && interval->range.end - time >= MARGIN;
}

static void
move_to (TsAttributor *self, TsTime time)
{
  for (guint lane = 0; lane < self->snapshot->n_caps; lane++)
    {
      if (time < self->time)
        self->n_begun[lane] = 0;
      self->open[lane] =
          find_interval (&self->intervals->by_lane[lane], time, &self->n_begun[lane]);
    }
  self->time = time;
}

static gboolean
is_candidate (const TsAttributor *self, const TsOsInterval *interval, guint32 os_thread)
{
  for (guint i = 0; interval != NULL && i < interval->n_candidates; i++)
    if (ts_os_interval_candidates (self->intervals, interval)[i] == os_thread)
      return TRUE;
  return FALSE;
}

static gboolean
is_busy_elsewhere (const TsAttributor *self, guint lane, guint32 os_thread)
{
  for (guint other = 0; other < self->snapshot->n_caps; other++)
    if (other != lane && self->open[other] != NULL && self->open[other]->n_candidates == 1
        && is_candidate (self, self->open[other], os_thread))
      return os_thread != TS_UNRECORDED_THREAD;
  return FALSE;
}

static gboolean
has_rivals (const TsAttributor *self, guint lane, guint32 os_thread)
{
  const guint32 *candidates = ts_os_interval_candidates (self->intervals, self->open[lane]);

  for (guint i = 0; i < self->open[lane]->n_candidates; i++)
    if (candidates[i] != os_thread && !is_busy_elsewhere (self, lane, candidates[i]))
      return TRUE;
  return FALSE;
}

/* The lane whose capability @os_thread holds, or -1. A sample in Haskell code proves that it holds
 * one that is running a thread, and a sample in the collector one that is collecting. Other code
 * may be a foreign call, which holds none. */
static int
find_lane (const TsAttributor *self, guint32 os_thread, TsCodeKind kind)
{
  int found = -1;

  for (guint lane = 0; lane < self->snapshot->n_caps; lane++)
    {
      const TsOsInterval *interval = self->open[lane];

      if (!is_candidate (self, interval, os_thread) || is_busy_elsewhere (self, lane, os_thread)
          || (kind == TS_CODE_HASKELL     ? interval->thread == 0
              : kind == TS_CODE_COLLECTOR ? interval->thread != 0
                                          : has_rivals (self, lane, os_thread)))
        continue;
      if (found >= 0)
        return -1;
      found = (int) lane;
    }
  return found >= 0 && is_well_within (self->open[found], self->time) ? found : -1;
}

/* What one sample proves holds for all of its interval. */
static void
learn (TsAttributor *self, guint32 os_thread, const TsArray *samples)
{
  for (gsize i = 0; i < samples->length; i++)
    {
      const TsPerfSample *sample = ts_array_at (samples, i);
      TsCodeKind kind = self->code->chain_kinds[sample->chain];
      int lane;

      if (kind != TS_CODE_HASKELL && kind != TS_CODE_COLLECTOR)
        continue;
      move_to (self, sample->time);
      lane = find_lane (self, os_thread, kind);
      if (lane >= 0 && self->open[lane]->n_candidates > 1)
        {
          /* Other intervals may share the list that it had. */
          self->open[lane]->first =
              g_array_append_val (self->intervals->candidates, os_thread)->len - 1;
          self->open[lane]->n_candidates = 1;
        }
    }
}

TsAttributor *
ts_attributor_new (const TsSnapshot *snapshot, const TsNativeCode *code, GCancellable *cancellable)
{
  const TsPerf *perf = snapshot->perf;
  g_autoptr (TsAttributor) self = g_new (TsAttributor, 1);

  *self = (TsAttributor){ snapshot, code, .n_begun = g_new0 (gsize, snapshot->n_caps),
                          .open = g_new0 (TsOsInterval *, snapshot->n_caps) };
  if (ts_perf_is_aligned (perf))
    self->intervals = ts_os_intervals_new (snapshot, cancellable);
  for (guint i = 0;
       self->intervals != NULL && i < perf->n_series && !g_cancellable_is_cancelled (cancellable);
       i++)
    learn (self, perf->series[i].thread, &perf->series[i].samples);
  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&self);
}

void
ts_attributor_free (TsAttributor *self)
{
  g_clear_pointer (&self->intervals, ts_os_intervals_free);
  g_free (self->n_begun);
  g_free (self->open);
  g_free (self);
}

static gboolean
may_collect (const TsAttributor *self, guint32 os_thread)
{
  if (!ts_snapshot_has (self->snapshot, TS_EVENT_GC_START))
    return TRUE;
  for (guint lane = 0; lane < self->snapshot->n_caps; lane++)
    if (self->open[lane] != NULL && self->open[lane]->thread == 0
        && (self->open[lane]->n_candidates == 0
            || is_candidate (self, self->open[lane], os_thread)))
      return TRUE;
  return FALSE;
}

TsAttribution
ts_attribute (TsAttributor *self, guint32 os_thread, const TsPerfSample *sample)
{
  TsCodeKind kind = self->code->chain_kinds[sample->chain];
  TsAttribution nobody = { { 0, TS_NO_CAP },
                           kind == TS_CODE_HASKELL     ? TS_PHASE_MUTATOR
                           : kind == TS_CODE_COLLECTOR ? TS_PHASE_GC
                                                       : TS_PHASE_UNDECIDED };
  const TsOsInterval *call;
  int lane;

  if (self->intervals == NULL)
    return nobody;
  move_to (self, sample->time);
  lane = find_lane (self, os_thread, kind);
  if (lane >= 0)
    return (TsAttribution){ { self->open[lane]->thread, self->snapshot->lanes[lane].cap },
                            self->open[lane]->thread != 0 ? TS_PHASE_MUTATOR : TS_PHASE_GC };
  if (nobody.phase != TS_PHASE_UNDECIDED)
    return nobody;
  call = find_interval (&self->intervals->calls[os_thread], sample->time, &(gsize){ 0 });
  if (call != NULL && is_well_within (call, sample->time))
    return (TsAttribution){ { call->thread, TS_NO_CAP }, TS_PHASE_MUTATOR };
  if (!may_collect (self, os_thread))
    nobody.phase = TS_PHASE_MUTATOR;
  return nobody;
}
