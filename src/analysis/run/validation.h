/* What is wrong with a log: damage, and events that no runtime could have written in that order. */
#pragma once

#include "analysis/scope/scope.h"
#include "analysis/table/table.h"

/* A row for each problem: all the damage, then up to TS_MAX_PROBLEMS breaches of the thread, task
 * and spark state machines within the range. It costs a pass over the log. */
TsTable *ts_validate (const TsScope *scope);
