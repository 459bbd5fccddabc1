/* A tail as a table, and in words. */
#pragma once

#include "analysis/spans/tail.h"

/* The table "tail" for the spans called @name. Unless @summary is NULL, it is set to a few
 * sentences. For workers; if it is cancelled, it returns NULL without an error. */
TsTable *ts_tail_table_new (const TsScope *scope, const char *name, double percentile,
                            char **summary, GCancellable *cancellable, GError **error);

/* "The slowest 32 of 3,273 “POST /order” spans took 35.1 ms on average, and the others 3.4 ms." */
char *ts_tail_describe_lengths (const TsTail *tail, TsText name);

/* The share of the extra time that has the cause of its first row, which must exist. */
double ts_tail_share_of_cause (const TsTail *tail);

/* "waiting in STM inside “db”, until “GET /report” lets go" */
char *ts_tail_row_describe (const TsTailRow *row, TsText name);

/* "91% of the extra time is spent …", for each large row. */
char *ts_tail_describe_causes (const TsTail *tail, TsText name);

/* The holder of a sleep or a wait for I/O kept the manager that ends it from its capability. */
static inline gboolean
ts_tail_row_is_woken_late (const TsTailRow *row)
{
  return row->holder != NULL && (row->cause == TS_SPENT_SLEEP || row->cause == TS_SPENT_IO);
}

/* An exception ends a wait without a wake-up, so the log names no thread for it. */
static inline gboolean
ts_tail_row_is_interrupted (const TsTailRow *row)
{
  return row->holder == NULL && (row->cause == TS_SPENT_MVAR || row->cause == TS_SPENT_STM);
}
