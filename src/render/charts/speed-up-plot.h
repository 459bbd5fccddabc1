/* Speed-up against the number of capabilities, both on logarithmic axes: the ideal line, the range
 * that a critical path predicts, and what was measured. */
#pragma once

#include "analysis/table/table.h"
#include "render/charts/chart.h"

/* Takes references to @prediction, a table of analysis/path/path-tables.h, and to @measured, one of
 * trials/scaling.h that has rows. Either may be NULL. */
TsChart *ts_speed_up_chart_new (const TsTable *prediction, const TsTable *measured);
