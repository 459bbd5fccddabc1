/* The samples of `+RTS -p -l`, or else those of ghc-stack-profiler, in series by ascending
 * capability. Without any, the ticks of a .prof file stand in for them. */
#pragma once

#include "profile/sampling.h"

/* Whether there are any, and whether they are ghc-stack-profiler's. Both are cheap. */
gboolean ts_has_time_samples (const TsSnapshot *snapshot);
gboolean ts_time_samples_are_stacks (const TsSnapshot *snapshot);

/* It belongs to @snapshot. The first call reads the log, so it is for workers. It has no series if
 * the log has no samples, and is NULL only if cancelled. */
const TsSampling *ts_time_samples (const TsSnapshot *snapshot, GCancellable *cancellable);
