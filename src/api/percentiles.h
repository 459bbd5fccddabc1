/* Distributions of durations, with a row for each thing measured. */
#pragma once

#include "analysis/scope/scope.h"
#include "analysis/table/table.h"

/* Rows for "pause", "wait" and "sync", as far as the log has them. */
TsTable *ts_gc_percentiles_new (const TsScope *scope);

/* A row for "latency". The scope must have its threads. NULL if cancelled. */
TsTable *ts_latency_percentiles_new (const TsScope *scope, GCancellable *cancellable);
