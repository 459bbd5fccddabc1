/* The counters of a program that was built with -ticky and run with +RTS -lT. */
#pragma once

#include <gio/gio.h>

#include "analysis/scope/scope.h"
#include "analysis/table/table.h"

gboolean ts_ticky_is_logged (const TsSnapshot *snapshot);

/* A row for each counter, with the sums of its samples in the range, the most entered first.
 * Counters belong to no capability or thread, so the filter does not apply. NULL if cancelled. */
TsTable *ts_ticky_table_new (const TsScope *scope, GCancellable *cancellable);
