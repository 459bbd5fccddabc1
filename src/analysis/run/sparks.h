/* The tables of the sparks in a scope: what became of them, and how long they ran. For workers. */
#pragma once

#include "analysis/scope/scope.h"
#include "analysis/table/histogram.h"
#include "analysis/table/table.h"

/* The total, and then a row for each chosen capability. NULL if cancelled. */
TsTable *ts_spark_table_new (const TsScope *scope, GCancellable *cancellable);

/* These go by running time. A spark belongs, whole, to the scope in which it begins; one that never
 * ends is left out. They are meaningless if cancelled. */
TsHistogram ts_spark_durations (const TsScope *scope, GCancellable *cancellable);
TsTable *ts_longest_spark_table_new (const TsScope *scope, GCancellable *cancellable);
