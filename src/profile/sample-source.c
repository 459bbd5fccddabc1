#include "profile/sample-source.h"

#include <glib/gi18n-lib.h>
#include <threadscope/error.h>

#include "analysis/scope/needs.h"
#include "profile/native-samples.h"
#include "profile/prof-samples.h"
#include "profile/time-samples.h"

GArray *
ts_sample_sources (const TsSnapshot *snapshot)
{
  GArray *sources = g_array_new (FALSE, FALSE, sizeof (TsSampleSource));
  TsSampleSource source = TS_COST_CENTRE_SAMPLES;

  if (ts_has_time_samples (snapshot) || ts_snapshot_has_prof_stacks (snapshot))
    g_array_append_val (sources, source);
  if (ts_snapshot_has_prof_stacks (snapshot))
    g_array_append_vals (sources, (TsSampleSource[]){ TS_PROF_FILE_BYTES, TS_PROF_FILE_ENTRIES },
                         2);
  for (source = 0; snapshot->perf != NULL && (guint) source < snapshot->perf->n_counters; source++)
    if (snapshot->perf->counters[source].n_samples > 0)
      g_array_append_val (sources, source);
  return sources;
}

const char *
ts_sample_source_title (TsSampleSource source, const TsSnapshot *snapshot)
{
  if (source == TS_PROF_FILE_BYTES || source == TS_PROF_FILE_ENTRIES)
    return source == TS_PROF_FILE_BYTES ? _ ("Allocation (whole run)") : _ ("Entries (whole run)");
  return ts_sample_source_is_native (source)     ? snapshot->perf->counters[source].name
         : ts_time_samples_are_stacks (snapshot) ? _ ("Haskell stacks")
                                                 : _ ("Cost centres");
}

const TsSampling *
ts_sample_source_read (TsSampleSource source, const TsSnapshot *snapshot, GCancellable *cancellable)
{
  if ((source == TS_PROF_FILE_BYTES || source == TS_PROF_FILE_ENTRIES)
      && ts_snapshot_has_prof_stacks (snapshot))
    return ts_prof_samples (
        snapshot, source == TS_PROF_FILE_BYTES ? TS_PROF_BYTES : TS_PROF_ENTRIES, cancellable);
  return ts_sample_source_is_native (source)
             ? ts_native_samples (snapshot, (guint) source, cancellable)
             : ts_time_samples (snapshot, cancellable);
}

const TsSampling *
ts_default_samples (const TsSnapshot *snapshot, GCancellable *cancellable)
{
  guint counter;
  gboolean is_native = ts_native_find_counter (snapshot, NULL, &counter, NULL);

  return ts_sample_source_read (is_native ? (TsSampleSource) counter : TS_COST_CENTRE_SAMPLES,
                                snapshot, cancellable);
}

const TsSampling *
ts_find_samples (const TsSnapshot *snapshot, const char *counter_name, GCancellable *cancellable,
                 GError **error)
{
  gboolean is_native = snapshot->perf != NULL || counter_name != NULL;
  const TsSampling *sampling;
  guint counter = 0;

  if (is_native && !ts_native_find_counter (snapshot, counter_name, &counter, error))
    return NULL;
  sampling = is_native ? ts_native_samples (snapshot, counter, cancellable)
                       : ts_time_samples (snapshot, cancellable);
  if (sampling == NULL)
    g_cancellable_set_error_if_cancelled (cancellable, error);
  else if (is_native || ts_has_time_samples (snapshot) || sampling->is_timeless)
    return sampling;
  else if (ts_snapshot_has (snapshot, TS_EVENT_TIME_PROFILE_BEGIN))
    g_set_error_literal (
        error, TS_ERROR, TS_ERROR_NOT_RECORDED,
        _ ("The program was profiled (+RTS -p -l), but the log ends before the first sample"));
  else
    ts_need_fail (TS_NEEDS_TIME_PROFILE, error);
  return NULL;
}
