/* One span and those within it as bars under each other, coloured by what their threads did, above
 * the pauses and the critical path of that time. */
#pragma once

#include "analysis/spans/span-tree.h"
#include "render/charts/chart.h"

/* For workers; NULL if cancelled. @tree was made from @spans. */
TsChart *ts_waterfall_new (const TsSnapshot *snapshot, const TsSpanTree *tree, const TsSpans *spans,
                           GCancellable *cancellable);
