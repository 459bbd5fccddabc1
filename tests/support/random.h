/* Seeded input for property tests. */
#pragma once

#include "support/log.h"

/* From 0 to @limit - 1. */
guint64 ts_test_random_below (guint64 limit);

/* Appends well-formed blocks whose events make no sense: equal times, long gaps, huge times and
 * ids, closers without openers, and events far out of order. */
void ts_test_log_random_events (TsTestLog *log, guint n_events);

/* A whole log of them. */
GBytes *ts_test_random_log (guint n_events);

/* A copy with a few bytes changed, zeroed, removed or repeated, from @start on. */
GBytes *ts_test_mutate (GBytes *log, gsize start);
