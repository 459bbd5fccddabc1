/* The runtime's figures in Prometheus's text format. */
#pragma once

#include "analysis/run/timings.h"
#include "analysis/run/totals.h"

/* What the log does not record is left out. */
void ts_metrics_append (const TsTotals *totals, GString *out);
void ts_metrics_append_threads (const TsTimings *timings, GString *out);

/* The names of spans come from the program's messages. */
void ts_metrics_append_spans (const TsTimings *timings, GString *out);

/* A metric of one sample. @type is "counter" or "gauge". */
void ts_metric_append (GString *out, const char *name, const char *type, const char *help,
                       double value);
