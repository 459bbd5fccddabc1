/* What became of the sparks of a range, and whether they are why capabilities were idle. */
#pragma once

#include "analysis/run/spark-counts.h"
#include "findings/cause-ids.h"
#include "findings/schedule.h"

typedef struct
{
  TsSparkCounts counts;
  double total;  /* created or overflowed */
  TsRange range; /* in which they were made */
  double each;   /* the most work that each can have had, on average */
  double work;   /* the most that those which were converted can have done */
  /* What is wrong with them, or TS_N_CAUSES; and the most idle time that this can have caused,
   * summed over capabilities. */
  TsCauseId fault;
  double most_idle;
} TsSparkUse;

/* @range stands for the scope's. */
TsSparkUse ts_spark_use_gather (const TsScope *scope, TsRange range, const TsSchedule *schedule);
