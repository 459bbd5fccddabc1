/* The runtime's counters over a range. A counter moves when it is sampled, so neighbouring ranges
 * add up to exactly what the runtime reported. What the log lacks is TS_NULL. */
#pragma once

#include "analysis/scope/needs.h"
#include "analysis/scope/scope.h"
#include "analysis/table/table.h"

gint64 ts_count_allocated (const TsScope *scope);

/* Whether a chosen capability sampled its allocation in the range. If none did, the count is 0
 * whatever the program allocated. */
gboolean ts_allocation_is_sampled (const TsScope *scope);

/* In bytes a second. In a log that was joined late, it is measured from the first sample on. */
double ts_allocation_rate (const TsScope *scope);

typedef struct
{
  gint64 peak;
  gint64 n_samples;
} TsPeak;

TsPeak ts_peak_heap_size (const TsScope *scope);
TsPeak ts_peak_heap_live (const TsScope *scope);
