/* What became of the sparks in a scope, and how long they ran. With +RTS -lf this reads events. */
#pragma once

#include "analysis/scope/scope.h"
#include "analysis/table/histogram.h"
#include "analysis/table/table.h"

/* The total, and then a row for each chosen capability. Without +RTS -lf the counts move only when
 * the runtime samples them, and belong to no thread. NULL if cancelled. */
TsTable *ts_spark_table_new (const TsScope *scope, GCancellable *cancellable);

/* A spark lasts from its run or steal until its thread takes another, finds one fizzled, or
 * finishes. Only the time that the thread runs counts. A spark belongs, whole, to the scope in
 * which it begins; one that never ends is left out. Meaningless if cancelled. */
TsHistogram ts_spark_durations (const TsScope *scope, GCancellable *cancellable);
