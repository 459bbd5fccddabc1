/* A scope's results as text, to compare one way of getting them with another. */
#pragma once

#include "analysis/scope/scope.h"

/* All of @snapshot that counts within @range, with its threads. */
TsScope *ts_test_scope_new (const TsSnapshot *snapshot, TsRange range);

/* The named table as CSV. */
char *ts_test_table_csv (const TsScope *scope, const char *name);

/* `stats` as CSV, without the command line and the problems, which a cut words in its own way. */
char *ts_test_stats_csv (const TsScope *scope);

/* Asserts that `stats` and every table about the run are the same for both. */
void ts_assert_same_results (const TsScope *actual, const TsScope *expected);
