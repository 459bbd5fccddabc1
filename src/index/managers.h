/* Finds the runtime's managers in a log that began after they were labelled. */
#pragma once

#include "index/threads.h"

/* A TsThreadRole for each of the lowest thread ids. It reads only the start of the log. */
GByteArray *ts_find_unlabelled_managers (const TsSnapshot *snapshot);
