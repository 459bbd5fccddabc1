/* A thread's wait for a capability belongs to the range it begins in, however late it ends. */
#pragma once

#include "analysis/scope/scope.h"

/* Appends to @events (TsEvent) the runs that end the waits still open at the end of @range, and the
 * collections until then, which do not count as waiting. Returns the time up to which it did. */
TsTime ts_waits_finish (const TsSnapshot *snapshot, TsRange range, GArray *events,
                        GCancellable *cancellable);
