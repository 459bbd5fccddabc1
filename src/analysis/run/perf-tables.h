/* What a perf recording holds within the range of a scope, whose snapshot must have one. */
#pragma once

#include "analysis/scope/scope.h"
#include "analysis/table/figures.h"

/* Its samples are those of the first counter. It reads the switches in the range. */
TsTable *ts_os_thread_table_new (const TsScope *scope);
TsTable *ts_perf_counter_table_new (const TsScope *scope);

/* The keys "perf.*" of the statistics. Without a recording it adds nothing. */
void ts_perf_figures_add (TsFigures *figures, const TsScope *scope);
