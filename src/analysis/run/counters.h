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

/* Memory that grows by less than this is noise. */
#define TS_MIN_GROWTH (G_GINT64_CONSTANT (4) << 20)

TsPeak ts_memory_peak (const TsScope *scope, TsMemoryGauge which);

/* A new array of TsSample, ascending. */
GArray *ts_memory_list_samples (const TsSnapshot *snapshot, TsMemoryGauge which, TsRange range);

/* Whether live data was sampled only in the first quarter of the scope and at exit, while the
 * blocks in use grew in between. Its peak is then not the run's. */
gboolean ts_live_data_is_unmeasured (const TsScope *scope);
