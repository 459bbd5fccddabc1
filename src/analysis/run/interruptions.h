/* When a capability was not at the program's disposal. */
#pragma once

#include "index/snapshot.h"

/* For each capability, in the order of the lanes, a GArray of TsRange: before it was created, and
 * while it was disabled. */
GPtrArray *ts_list_absences (const TsSnapshot *snapshot);

/* When @lane's buffer was being written out (TsRange, ascending): from the closing of one block to
 * the opening of the next. The last flush has no such end, and is left out. */
GArray *ts_list_flushes (const TsSnapshot *snapshot, const TsLane *lane);
