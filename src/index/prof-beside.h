/* Finds the .prof file that belongs to a log. */
#pragma once

#include "format/prof.h"
#include "index/snapshot.h"

/* NAME.prof for the log at NAME.eventlog or NAME.hp, if it is whole and of the same run; or NULL.
 * Either may be compressed. If there is such a file, this reads it and the log's samples. */
TsProf *ts_prof_find_beside (const char *path, const TsSnapshot *log, GCancellable *cancellable);
