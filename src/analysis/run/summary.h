/* What `+RTS -s` says, for a whole run or a range of it. */
#pragma once

#include "analysis/scope/scope.h"
#include "analysis/table/figures.h"

/* Time, heap, collector, sparks and capabilities. It reads indexes, not events. */
void ts_summary_add (TsFigures *figures, const TsScope *scope);

/* All that the `stats` command gives: the summary, the process, and the problems in the log. */
TsFigures *ts_stats_new (const TsScope *scope);
