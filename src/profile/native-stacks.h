/* Makes stacks of perf's samples: thread label, phase, module and the believed frames. */
#pragma once

#include "profile/attribution.h"

/* The samples of @counter, which also choose the line that stands for each function. If it is
 * cancelled, series are missing. */
TsSampling *ts_native_sampling_new (const TsSnapshot *snapshot, const TsNativeCode *code,
                                    TsAttributor *attributor, guint counter,
                                    GCancellable *cancellable);
