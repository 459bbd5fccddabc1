/* When a capability was not at the program's disposal. */
#pragma once

#include "index/snapshot.h"

/* When @lane's capability was not yet created, or was disabled (TsRange, ascending). Finding them
 * reads only the few events about capabilities, so the UI thread may ask. */
const GArray *ts_lane_get_absences (const TsSnapshot *snapshot, const TsLane *lane);

/* When @lane's state first changes, or else how far it is known. */
TsTime ts_lane_first_activity (const TsLane *lane);

/* The absences of each lane, given each one's first activity, which a trimmed log has lost. */
GPtrArray *ts_list_absences (const TsSnapshot *snapshot, const TsTime *first_activities);

/* When @lane's buffer was being written out (TsRange, ascending): from the closing of one block to
 * the opening of the next. The last flush has no such end, and is left out. */
GArray *ts_list_flushes (const TsSnapshot *snapshot, const TsLane *lane);
