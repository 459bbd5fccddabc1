/* Snapshots as text, to compare. */
#pragma once

#include "index/snapshot.h"

/* The lines of `show` for the events alone. */
char *ts_test_list_events (const TsSnapshot *snapshot);

/* All that a reader can learn: events, blocks, state spans, statistics and problems. */
char *ts_test_describe (const TsSnapshot *snapshot);
