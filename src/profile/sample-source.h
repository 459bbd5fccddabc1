/* The kinds of samples that a run can have: the runtime's own, and those of each of perf's
 * counters. */
#pragma once

#include "profile/sampling.h"

#define TS_COST_CENTRE_SAMPLES (-1)

#define TS_PROF_FILE_BYTES (-10) /* these two are costs of a .prof file */
#define TS_PROF_FILE_ENTRIES (-11)

/* One of those, or an index into TsPerf.counters. */
typedef int TsSampleSource;

static inline gboolean
ts_sample_source_is_native (TsSampleSource source)
{
  return source >= 0;
}

/* Those that @snapshot has samples for, the cost centres first. */
GArray *ts_sample_sources (const TsSnapshot *snapshot);

const char *ts_sample_source_title (TsSampleSource source, const TsSnapshot *snapshot);

/* On a worker. It belongs to the snapshot, and is NULL if cancelled. */
const TsSampling *ts_sample_source_read (TsSampleSource source, const TsSnapshot *snapshot,
                                         GCancellable *cancellable);

/* The same for what is shown unless the user chooses: perf's first counter with samples, or else
 * the cost centres. */
const TsSampling *ts_default_samples (const TsSnapshot *snapshot, GCancellable *cancellable);

/* The samples of perf's counter @counter_name. If that is NULL, of its first; or without perf, of
 * the time profile. They belong to @snapshot. */
const TsSampling *ts_find_samples (const TsSnapshot *snapshot, const char *counter_name,
                                   GCancellable *cancellable, GError **error);
