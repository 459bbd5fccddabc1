/* Gathers a TsPerfInfo. Both forms of the file hold the same pieces, in different places. Functions
 * that take a piece return FALSE if it is damaged. */
#pragma once

#include "perf/record.h"
#include "perf/slice.h"

#define TS_PERF_MAX_EVENTS 16384

typedef enum
{
  TS_PERF_TRACING_DATA = 1,
  TS_PERF_BUILD_IDS = 2,
  TS_PERF_HOST = 3,
  TS_PERF_EVENT_NAMES = 12,
  TS_PERF_DIRECTORY = 24,
  TS_PERF_CLOCK = 29
} TsPerfFeature;

TsPerfInfo *ts_perf_info_new (void);
gboolean ts_perf_info_add_event (TsPerfInfo *info, TsPerfSlice attr, TsPerfSlice ids);
gboolean ts_perf_info_update_event (TsPerfInfo *info, TsPerfSlice update);

gboolean ts_perf_wants_feature (guint64 feature);
gboolean ts_perf_info_add_feature (TsPerfInfo *info, guint64 feature, TsPerfSlice slice);
