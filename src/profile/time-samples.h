/* The samples of `+RTS -p -l`, in a series for each capability, by ascending number. */
#pragma once

#include "profile/sampling.h"

/* It belongs to @snapshot. The first call reads the log, so it is for workers. It has no series if
 * the log has no samples, and is NULL only if cancelled. */
const TsSampling *ts_time_samples (const TsSnapshot *snapshot, GCancellable *cancellable);
