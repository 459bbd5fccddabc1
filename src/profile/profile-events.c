#include "profile/profile-events.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "analysis/threads/thread-account.h"
#include "base/choices.h"
#include "profile/heap.h"
#include "profile/native-samples.h"
#include "profile/prof-samples.h"
#include "profile/thread-profiles.h"
#include "profile/time-samples.h"

static TsProfile *
make_cpu (const TsScope *scope, gboolean by_thread, GCancellable *cancellable)
{
  return ts_thread_sample_profile (scope, ts_time_samples (scope->snapshot, cancellable), by_thread,
                                   cancellable);
}

static TsProfile *
make_wall (const TsScope *scope, gboolean by_thread, GCancellable *cancellable)
{
  return ts_thread_time_profile (scope, 0, TS_N_THREAD_PARTS - 1, by_thread, cancellable);
}

static TsProfile *
make_lock (const TsScope *scope, gboolean by_thread, GCancellable *cancellable)
{
  return ts_thread_time_profile (scope, TS_THREAD_MVAR, TS_THREAD_STM, by_thread, cancellable);
}

/* The heap belongs to no thread. */
static TsProfile *
make_heap (const TsScope *scope, gboolean by_thread, GCancellable *cancellable)
{
  const TsHeap *heap = ts_heap (scope->snapshot, cancellable);
  TsCensusRange within;
  TsProfile *profile;

  if (heap == NULL)
    return NULL;
  within = ts_heap_censuses_in (heap, scope->range);
  profile = ts_profile_new (heap->stacks, TS_WEIGHT_BYTES, ts_scope_span (scope));
  for (guint i = 0; i < heap->n_bands && within.end > within.first; i++)
    {
      double mean =
          ts_heap_band_figures (&heap->bands[i], within).sum / (within.end - within.first);

      ts_profile_add (profile, heap->bands[i].stack, llround (MIN (mean, (double) TS_TIME_MAX)));
    }
  ts_profile_sum (profile);
  return profile;
}

/* The bytes leave out the profiler's own, as the text of a .prof file does. */
static TsProfile *
make_cost (const TsScope *scope, TsProfCost cost, GCancellable *cancellable)
{
  const TsSampling *sampling = ts_prof_samples (scope->snapshot, cost, cancellable);

  return sampling != NULL ? ts_sampling_fold (sampling, scope, 1 << TS_SITE_RUNTIME) : NULL;
}

static TsProfile *
make_bytes (const TsScope *scope, gboolean by_thread, GCancellable *cancellable)
{
  return make_cost (scope, TS_PROF_BYTES, cancellable);
}

static TsProfile *
make_entries (const TsScope *scope, gboolean by_thread, GCancellable *cancellable)
{
  return make_cost (scope, TS_PROF_ENTRIES, cancellable);
}

static const TsProfileEvent events[] = {
  { "cpu", N_ ("CPU time"), "cpu-clock", TRUE, TS_NEEDS_TIME_PROFILE, make_cpu },
  { "wall", N_ ("Wall time by thread and state"), NULL, FALSE, TS_NEEDS_SCHEDULER_EVENTS,
    make_wall },
  { "lock", N_ ("Time blocked on MVars, STM and black holes"), NULL, FALSE,
    TS_NEEDS_SCHEDULER_EVENTS, make_lock },
  { "alloc", N_ ("Allocation by thread (an estimate)"), NULL, FALSE, TS_NEEDS_ALLOCATION,
    ts_thread_allocation_profile },
  { "heap", N_ ("Live data (the mean of the censuses)"), NULL, TRUE, TS_NEEDS_HEAP_PROFILE,
    make_heap },
  { "bytes", N_ ("Allocation by cost centre"), NULL, TRUE, TS_NEEDS_PROF_FILE, make_bytes },
  { "entries", N_ ("Entries by cost centre"), NULL, TRUE, TS_NEEDS_PROF_FILE, make_entries },
  { "page-faults", N_ ("Page faults"), "page-faults", TRUE },
  { "context-switches", N_ ("Context switches"), "context-switches", TRUE },
  { "cycles", N_ ("CPU cycles"), "cycles", TRUE },
  { "instructions", N_ ("Instructions"), "instructions", TRUE },
  { "cache-references", N_ ("Cache references"), "cache-references", TRUE },
  { "cache-misses", N_ ("Cache misses"), "cache-misses", TRUE },
  { "branches", N_ ("Branches"), "branches", TRUE },
  { "branch-misses", N_ ("Mispredicted branches"), "branch-misses", TRUE },
  { "bus-cycles", N_ ("Bus cycles"), "bus-cycles", TRUE },
  { "L1-dcache-load-misses", N_ ("Loads that missed the first-level cache"),
    "L1-dcache-load-misses", TRUE },
  { "LLC-load-misses", N_ ("Loads that missed the last-level cache"), "LLC-load-misses", TRUE },
  { "dTLB-load-misses", N_ ("Loads that missed the TLB"), "dTLB-load-misses", TRUE },
};

const TsProfileEvent *
ts_profile_events (guint *n_events)
{
  *n_events = G_N_ELEMENTS (events);
  return events;
}

const TsProfileEvent *
ts_profile_event_find (const char *name, GError **error)
{
  return ts_choices_pick (TS_CHOICES_OF (events), name, _ ("There is no event “%s”; there are %s"),
                          error);
}

static gboolean
find_counter (const TsProfileEvent *event, const TsSnapshot *snapshot, guint *counter)
{
  return event->counter != NULL && ts_native_find_counter (snapshot, event->name, counter, NULL);
}

gboolean
ts_profile_event_check (const TsProfileEvent *event, const TsSnapshot *snapshot, GError **error)
{
  guint counter;

  if (event->make_from_log == NULL)
    return ts_native_find_counter (snapshot, event->name, &counter, error);
  return find_counter (event, snapshot, &counter) || ts_need_check (event->needs, snapshot, error);
}

gboolean
ts_profile_event_check_scope (const TsProfileEvent *event, const TsScope *scope, GError **error)
{
  const TsSnapshot *snapshot = scope->snapshot;
  gboolean is_from_prof =
      event->needs == TS_NEEDS_PROF_FILE
      || (event->make_from_log == make_cpu && snapshot->perf == NULL
          && ts_snapshot_has_prof_stacks (snapshot) && !ts_has_time_samples (snapshot));

  return ts_profile_event_check (event, snapshot, error)
         && (!is_from_prof
             || ts_sampling_check_scope (ts_prof_samples (snapshot, TS_PROF_TICKS, NULL), scope,
                                         error));
}

TsProfile *
ts_profile_event_make (const TsProfileEvent *event, const TsScope *scope, gboolean by_thread,
                       GCancellable *cancellable)
{
  guint counter;

  return find_counter (event, scope->snapshot, &counter)
             ? ts_thread_sample_profile (scope,
                                         ts_native_samples (scope->snapshot, counter, cancellable),
                                         by_thread, cancellable)
             : event->make_from_log (scope, by_thread, cancellable);
}
