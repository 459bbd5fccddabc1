/* The rows of the page's timeline. Their numbers, colours and tooltips are those of the tracks. */
#pragma once

#include "analysis/path/path.h"
#include "render/tracks/graph.h"
#include "report/chart-data.h"
#include "report/detail.h"

typedef struct
{
  TsChartData *chart;
  const TsView *views; /* one for each theme of the page */
  const TsDetailSource *source;
  const TsDetail *detail;
} TsRowWriter;

/* Each adds one row to the array that is open. */

/* The account of @lane, or of all capabilities if it is NULL. */
void ts_write_account_row (const TsRowWriter *writer, const char *title, const TsLane *lane);
void ts_write_graph_row (const TsRowWriter *writer, const char *title, const TsGraph *graph);
void ts_write_path_row (const TsRowWriter *writer, const TsPath *path);

/* These add none if they would be empty. */
void ts_write_marker_row (const TsRowWriter *writer);
void ts_write_span_row (const TsRowWriter *writer);
