/* Samples in time order, for drawing at any zoom at the cost of the pixels. A sample covers the
 * interval before its time; a series is named by its place in the sampling. Immutable. */
#pragma once

#include "profile/sampling.h"

#define TS_NO_SAMPLE G_MAXSIZE

typedef struct
{
  const TsSampling *sampling;
  gsize size; /* in bytes */

  /*< private >*/
  guint32 *ranks; /* by node */
  guint32 *sizes; /* of each node's subtree */
  struct TsFlameStrip *strips;
} TsFlameChart;

/* Neighbouring samples that share a frame. */
typedef struct
{
  gsize first;
  gsize end;
} TsSampleRun;

/* How much of a range was sampled as each, from 0 to 1. */
typedef struct
{
  double running;
  double collecting;
} TsSampledShares;

/* @sampling must outlive it. What the scope's filter leaves out counts as a gap. */
TsFlameChart *ts_flame_chart_new (const TsSampling *sampling, const TsScope *scope);
void ts_flame_chart_free (TsFlameChart *chart);

/* For each column, the sample that stands for it, or TS_NO_SAMPLE. Among many it is one with the
 * frames that most of an even spread of them have. */
void ts_flame_chart_pick (const TsFlameChart *chart, guint series, const TsTime *edges,
                          guint n_columns, gsize *samples);

/* Adds each column's shares, which count every sample. */
void ts_flame_chart_add_shares (const TsFlameChart *chart, guint series, const TsTime *edges,
                                guint n_columns, TsSampledShares *shares);

/* The unbroken run around @sample whose stacks pass through @node, as that of @sample must. */
TsSampleRun ts_flame_chart_find_run (const TsFlameChart *chart, guint series, gsize sample,
                                     guint32 node);

TsRange ts_flame_chart_get_range (const TsFlameChart *chart, guint series, TsSampleRun run);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsFlameChart, ts_flame_chart_free)
