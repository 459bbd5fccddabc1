/* When a capability was not at the program's disposal. */
#pragma once

#include "index/snapshot.h"

/* When @lane's capability was not yet created, or was disabled (TsRange, ascending). Finding them
 * reads only the few events about capabilities, so the UI thread may ask. */
const GArray *ts_lane_get_absences (const TsSnapshot *snapshot, const TsLane *lane);

/* When @lane's buffer was being written out (TsRange, ascending): from the closing of one block to
 * the opening of the next. The last flush has no such end, and is left out. */
GArray *ts_list_flushes (const TsSnapshot *snapshot, const TsLane *lane);
