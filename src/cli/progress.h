/* Loading, with a percentage on standard error if that is a terminal and the wait is long. */
#pragma once

#include "index/snapshot.h"

/* Messages leave out the path. */
TsSnapshot *ts_load_showing_progress (const char *path, GError **error);
