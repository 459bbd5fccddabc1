/* perf's samples as stacks: thread label, mutator or GC, module, and then the function with any C
 * callers. A counter is a place in TsPerf.counters. The first call for a snapshot reads its log,
 * so these are for workers; they give NULL only if cancelled. */
#pragma once

#include "perf/perf.h"
#include "profile/sampling.h"

/* Whether @snapshot has a perf recording with any sample. Cheap. */
gboolean ts_has_native_samples (const TsSnapshot *snapshot);

/* The counter that @name means: its full name, its name without modifiers ("page-faults" for
 * "page-faults:u"), or "cpu" for a clock or cycles. NULL means the first with samples. The error,
 * TS_ERROR_NOT_RECORDED, lists those there are; @snapshot need not have a recording. Cheap. */
gboolean ts_native_find_counter (const TsSnapshot *snapshot, const char *name, guint *counter,
                                 GError **error);

/* It belongs to @snapshot, and has a series for each OS thread that was sampled.
 * Samples weigh their periods, in nanoseconds or events. A function is one site, whose location is
 * its heaviest line. Fold it with ts_sampling_fold (). */
const TsSampling *ts_native_samples (const TsSnapshot *snapshot, guint counter,
                                     GCancellable *cancellable);

/* The scope's samples with a site for each line, and no headings: for ts_line_weights (). */
TsProfile *ts_native_line_profile (const TsScope *scope, guint counter, GCancellable *cancellable);
