/* What a comparison comes to: one sentence for the runs, and better or worse for a figure. */
#pragma once

#include "compare/differences.h"

typedef enum
{
  TS_CHANGE_NEUTRAL, /* it is slight, or neither direction is good in itself */
  TS_CHANGE_BETTER,
  TS_CHANGE_WORSE,
} TsJudgement;

/* "1.14 times faster on 4 capabilities, running 2.8 times as long in all". Two ranges of one length
 * say nothing about speed, so for those it speaks of the whole runs, and says so. For workers. */
char *ts_verdict_describe (const TsScope *before, const TsScope *after);

TsJudgement ts_difference_judge (const TsDifference *difference);

/* "better", "worse" or "", translated. */
const char *ts_judgement_title (TsJudgement judgement);
