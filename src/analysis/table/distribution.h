/* Exact summaries of many durations. */
#pragma once

#include "analysis/table/table.h"

/* All but count and total are TS_NULL if there is no value. Percentiles are by nearest rank. */
typedef struct
{
  gint64 count;
  TsTime total;
  TsTime mean;
  TsTime p50;
  TsTime p90;
  TsTime p99;
  TsTime max;
} TsDistribution;

/* Linear in their number. It reorders @durations. */
TsDistribution ts_distribution_of (TsTime *durations, gsize n_durations);

/* The columns of a table with a row for each distribution. */
extern const TsColumnSpec ts_distribution_columns[8];

void ts_distribution_add_row (TsTable *table, const char *name, TsDistribution of);
