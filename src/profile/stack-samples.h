/* The samples of ghc-stack-profiler, which takes the stack of every thread in rounds. Those of a
 * blocked thread end in an idle frame.
 *
 * A capability has up to two series. The first has one sample from each round, so that it can be
 * charted: that of the thread that ran last and is not blocked. The second has all the others. */
#pragma once

#include "profile/sampling.h"

/* Replays the log. NULL if cancelled. */
TsSampling *ts_stack_sampling_new (const TsSnapshot *snapshot, GCancellable *cancellable);
