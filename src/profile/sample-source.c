#include "profile/sample-source.h"

#include <glib/gi18n-lib.h>

#include "profile/native-samples.h"
#include "profile/time-samples.h"

GArray *
ts_sample_sources (const TsSnapshot *snapshot)
{
  GArray *sources = g_array_new (FALSE, FALSE, sizeof (TsSampleSource));
  TsSampleSource source = TS_COST_CENTRE_SAMPLES;

  if (ts_snapshot_has (snapshot, TS_EVENT_TIME_SAMPLE))
    g_array_append_val (sources, source);
  for (source = 0; snapshot->perf != NULL && (guint) source < snapshot->perf->n_counters; source++)
    if (snapshot->perf->counters[source].n_samples > 0)
      g_array_append_val (sources, source);
  return sources;
}

const char *
ts_sample_source_title (TsSampleSource source, const TsSnapshot *snapshot)
{
  return ts_sample_source_is_native (source) ? snapshot->perf->counters[source].name
                                             : _ ("Cost centres");
}

const TsSampling *
ts_sample_source_read (TsSampleSource source, const TsSnapshot *snapshot, GCancellable *cancellable)
{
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
