/* Minimum mutator utilisation: the least share of any window of a given length that the collector
 * left to the program. */
#pragma once

#include "analysis/scope/scope.h"
#include "analysis/table/table.h"

enum
{
  TS_MMU_WINDOW,
  TS_MMU_SHARE,
  TS_MMU_START,
  TS_MMU_SHARE_WITH_WAITS,
  TS_MMU_START_WITH_WAITS
};

/* The columns above, for ten windows in each decade, from below the longest pause up to the whole
 * range. NULL if cancelled. */
TsTable *ts_mmu_table_new (const TsScope *scope, GCancellable *cancellable);
