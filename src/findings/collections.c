#include "findings/collections.h"

#include "analysis/run/counters.h"
#include "findings/cause.h"
#include "profile/heap.h"

/* A thread that allocates stops within microseconds, and a sleeping capability wakes in tens. */
#define PROMPT_SYNC (10 * TS_US)
#define SLOW_SYNC TS_MS
#define JUST_AFTER (5 * TS_MS)
#define IDLE_BEFORE (10 * TS_MS)

typedef enum
{
  BY_ALLOCATION,
  BY_REQUEST,
  BY_IDLENESS
} Trigger;

typedef struct
{
  TsCollections *out;
  const TsSnapshot *snapshot;
  const TsThreads *threads;
  TsRange range;
  guint oldest;       /* generation */
  const TsHeap *heap; /* or NULL */
  const TsEvidence *evidence;
} Gatherer;

static void
add_sync (Gatherer *self, const TsPause *pause)
{
  TsCollections *out = self->out;
  TsRange sync = ts_range_clamp ((TsRange){ pause->requested, pause->range.start }, self->range);
  TsTime length = ts_range_length (sync);

  if (length >= TS_LONG_SYNC)
    {
      if (ts_tally_add (&out->long_syncs, length, sync, 0))
        out->slowest_to_start = pause;
    }
  else if (length >= PROMPT_SYNC && pause->n_threads > 1
           && ts_pause_find_last_arrival (self->snapshot, pause).state != TS_LAST_WAS_RUNNING)
    ts_tally_add (&out->idle_syncs, length, sync, 0);
  else
    ts_tally_add (length >= SLOW_SYNC ? &out->slow_syncs : &out->usual_syncs, length, sync, 0);
}

/* The idle collector runs once nothing has for a while. Only a manager runs just before it. */
static gboolean
follows_idleness (const TsSnapshot *snapshot, TsTime time)
{
  TsTime busy = 0;

  for (guint i = 0; i < snapshot->n_caps; i++)
    {
      TsCapTimes times = ts_state_series_sum (&snapshot->lanes[i].states,
                                              (TsRange){ MAX (time - IDLE_BEFORE, 0), time });

      busy += times.ns[TS_CAP_RUNNING] + times.ns[TS_CAP_GC_WORKING];
    }
  return time >= IDLE_BEFORE && busy < IDLE_BEFORE / 10
         && ts_snapshot_has (snapshot, TS_EVENT_RUN_THREAD);
}

static Trigger
find_trigger (const Gatherer *self, const TsPause *pause)
{
  TsEvent stop = ts_pause_find_asker (self->snapshot, pause);
  const TsThread *thread = stop.thread != 0 ? ts_threads_find (self->threads, stop.thread) : NULL;

  if (thread != NULL && !ts_thread_role_is_manager (thread->role))
    return stop.status == TS_STOP_FOREIGN_CALL ? BY_REQUEST : BY_ALLOCATION;
  return follows_idleness (self->snapshot, ts_pause_with_wait (pause).start) ? BY_IDLENESS
                                                                             : BY_ALLOCATION;
}

/* A request that arrives during a pause begins just after it. Without requests, the program is
 * taken to serve from its first timer or I/O to its last. */
static gboolean
is_met (const TsEvidence *evidence, TsRange pause)
{
  const TsSchedule *schedule = &evidence->schedule;
  const GArray *busy = evidence->requests.busy;

  if (!ts_is_responsive (evidence))
    return FALSE;
  if (busy->len == 0)
    return pause.start >= schedule->first_timed_wake_up
           && pause.end <= schedule->last_timed_wake_up;
  return pause.start >= g_array_index (busy, TsRange, 0).start
         && ts_requests_meet (&evidence->requests,
                              (TsRange){ pause.start, pause.end + JUST_AFTER });
}

static void
add_pause (Gatherer *self, const TsPause *pause, TsRange within, gboolean is_major, Trigger trigger)
{
  TsCollections *out = self->out;
  TsTime length = ts_range_length (within);
  gboolean is_longest = ts_tally_add (&out->pauses, length, within, 0);
  gboolean is_felt = length >= TS_NOTABLE_PAUSE && is_met (self->evidence, within);

  out->copied += pause->copied;
  if (is_felt ? ts_tally_add (&out->felt, length, within, 0) : is_longest && out->felt.count == 0)
    {
      out->longest = pause;
      out->longest_is_major = is_major;
      out->longest_was_requested = trigger == BY_REQUEST;
    }
  if (trigger == BY_REQUEST)
    ts_tally_add (&out->requested, length, within, 0);
  if (length >= TS_NOTABLE_PAUSE)
    ts_tally_add (&out->notable, length, within, 0);
  if (is_major)
    ts_tally_add (&out->majors, length, within, 0);
  else
    out->copied_by_minors += pause->copied;
  if (pause->n_threads > 1 && pause->max_copied >= pause->total_copied / 10 * 9)
    ts_tally_add (&out->lopsided, length, within, 0);
}

static void
add_collection (Gatherer *self, const TsPause *pause)
{
  TsRange within = ts_range_clamp (pause->range, self->range);
  TsTime length = ts_range_length (within);
  gboolean is_major = pause->has_stats && pause->generation >= self->oldest;
  TsCensusRange censuses = is_major && self->heap != NULL
                               ? ts_heap_censuses_in (self->heap, pause->range)
                               : (TsCensusRange){ 0 };
  Trigger trigger = is_major ? find_trigger (self, pause) : BY_ALLOCATION;

  if (pause->requested != TS_TIME_NONE)
    add_sync (self, pause);
  if (length == 0)
    return;
  if (is_major && (self->out->sloppiest == NULL || pause->slop > self->out->sloppiest->slop))
    self->out->sloppiest = pause;
  if (censuses.end > censuses.first)
    ts_tally_add (&self->out->censuses, length, within, 0);
  else if (trigger == BY_IDLENESS)
    ts_tally_add (&self->out->idle, length, within, 0);
  else
    add_pause (self, pause, within, is_major, trigger);
}

static void
add_lane (Gatherer *self, const TsLane *lane)
{
  TsRange range = self->range;
  TsPauseInterval around = ts_pauses_around (lane, range);

  for (gsize i = around.first; i < around.end; i++)
    {
      const TsPause *pause = ts_array_at (&lane->pauses, i);

      if (ts_snapshot_is_collection (self->snapshot, pause) && pause->range.end > range.start
          && ts_pause_with_wait (pause).start < range.end)
        add_collection (self, pause);
    }
}

TsCollections
ts_collections_gather (const TsEvidence *evidence, TsRange range)
{
  const TsSnapshot *snapshot = evidence->scope->snapshot;
  TsTime exit_time = ts_find_exit_collection (snapshot);
  TsCollections collections = { .leaves_out_exit = ts_range_contains (range, exit_time) };
  TsScope run = *evidence->scope;
  Gatherer self = { &collections,
                    snapshot,
                    evidence->threads,
                    ts_range_clamp ((TsRange){ 0, exit_time }, range),
                    evidence->settings.generations - 1,
                    ts_snapshot_has_censuses (snapshot) ? ts_heap (snapshot, evidence->cancellable)
                                                        : NULL,
                    evidence };

  for (guint i = 0; i < ts_snapshot_n_lanes (snapshot); i++)
    add_lane (&self, &snapshot->lanes[i]);
  run.range = self.range;
  collections.peak_live = (guint64) MAX (ts_memory_peak (&run, TS_MEMORY_LIVE).peak, 0);
  return collections;
}
