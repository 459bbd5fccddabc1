/* The runtime's figures in Prometheus's text format. Counters are added up from one snapshot to the
 * next, so that they keep rising when a live log drops its history. For one thread at a time. */
#pragma once

#include "index/snapshot.h"

typedef struct TsMetrics TsMetrics;

TsMetrics *ts_metrics_new (void);
void ts_metrics_free (TsMetrics *metrics);

/* @snapshot is of the same run as the last, and no older. It costs the new collections. */
void ts_metrics_update (TsMetrics *metrics, const TsSnapshot *snapshot);

/* What the log does not record is left out. */
void ts_metrics_append (const TsMetrics *metrics, GString *out);

/* A metric of one sample. @type is "counter" or "gauge". */
void ts_metric_append (GString *out, const char *name, const char *type, const char *help,
                       double value);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsMetrics, ts_metrics_free)
