/* A critical path as figures and tables. */
#pragma once

#include "analysis/path/path.h"
#include "analysis/table/figures.h"

enum
{
  TS_PREDICTION_CAPS,
  TS_PREDICTION_BEST,
  TS_PREDICTION_WORST
};

/* The path of the scope; or, given a @span_name, that of its longest span of that name. */
TsPath *ts_path_new_for_span (const TsScope *scope, const char *span_name,
                              GCancellable *cancellable, GError **error);

/* Work, chain and their ratio, and the tables "threads", "parts" and "prediction". */
TsFigures *ts_path_figures (const TsPath *path, const TsSnapshot *snapshot);

/* What this log cannot show of the dependencies, in a sentence or two. */
char *ts_path_describe_limits (const TsPath *path, const TsSnapshot *snapshot);
