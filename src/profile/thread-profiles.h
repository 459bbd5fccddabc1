/* Profiles whose frames are threads. A frame is a label with # for each number in it, or with
 * @by_thread a single thread. The scope must have its threads. Each replays the range, and is NULL
 * only if cancelled. */
#pragma once

#include "profile/sampling.h"

/* Further threads or labels share one frame. */
#define TS_MAX_THREAD_FRAMES 2000

/* Thread, then state, for the states from @first to @last. */
TsProfile *ts_thread_time_profile (const TsScope *scope, guint first, guint last,
                                   gboolean by_thread, GCancellable *cancellable);

/* An estimate: what a capability allocated between two readings of its counter is shared among the
 * threads that ran there, by their time. The total is exact. */
TsProfile *ts_thread_allocation_profile (const TsScope *scope, gboolean by_thread,
                                         GCancellable *cancellable);

/* The samples that are not idle. With @by_thread each lies under the thread that it belongs to;
 * else there are no frames for threads, and the scope need not have any. NULL if @sampling is. */
TsProfile *ts_thread_sample_profile (const TsScope *scope, const TsSampling *sampling,
                                     gboolean by_thread, GCancellable *cancellable);
