/* Property tests that hold an index against a naive replay, on corpus logs and on random ones. */
#pragma once

#include "index/snapshot.h"
#include "support/walk.h"

#define TS_TEST_COLUMNS 70
#define TS_TEST_VIEWS 4

typedef struct
{
  TsSnapshot *snapshot;
  GArray *records;                                  /* TsTestRecord, in time order */
  TsTime edges[TS_TEST_VIEWS][TS_TEST_COLUMNS + 1]; /* of pixels, at several zooms */
} TsTestReplay;

/* Adds cases under @prefix that call @check for each log. A program calls it once. */
void ts_test_add_replays (const char *prefix, void (*check) (const TsTestReplay *replay));

/* Shares out the time from @start to @end among the columns that it meets. */
void ts_test_add_span (const TsTestReplay *self, guint64 sums[TS_TEST_VIEWS][TS_TEST_COLUMNS],
                       TsTime start, TsTime end);

int ts_test_compare_times (gconstpointer a, gconstpointer b);
