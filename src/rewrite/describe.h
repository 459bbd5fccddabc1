/* Works out what the header of a cut says, so that it reads as its source's range does. */
#pragma once

#include "analysis/scope/scope.h"

/* Fills in @extent for the one process of @scope. With @is_continued, the log is live and more
 * events will follow the cut. FALSE if cancelled. */
gboolean ts_extent_describe (TsExtent *extent, const TsScope *scope, gboolean is_continued,
                             GCancellable *cancellable);

/* Gives @extent the problems of the scope's log, and one for what its filter leaves out. */
void ts_extent_inherit_problems (TsExtent *extent, const TsScope *scope);
