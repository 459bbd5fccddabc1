/* A graph is a few stacked series over time. It only computes values, and a track draws them. */
#pragma once

#include "base/units.h"
#include "render/timeline/track.h"

#define TS_GRAPH_MAX_SERIES 5

typedef enum
{
  TS_GRAPH_COUNT,
  TS_GRAPH_PER_SECOND,
  TS_GRAPH_BYTES,
  TS_GRAPH_BYTES_PER_SECOND,
  TS_GRAPH_DURATION,
} TsGraphUnit;

typedef struct
{
  const char *id;
  const char *title; /* untranslated */
  TsColourId colour_id;
  gboolean is_discrete; /* a sample stands for its moment alone, so no line joins two */
} TsSeries;

typedef struct TsGraph
{
  const char *id;
  const char *title; /* untranslated */
  TsGraphUnit unit;
  guint n_series;
  TsSeries series[TS_GRAPH_MAX_SERIES];
  /* Adds to @values, which are zero: column after column, a value for each series. @cap may be
   * TS_NO_CAP for the total. Returns the time until which they are known. NULL for a perf counter:
   * call ts_graph_sample (). */
  TsTime (*sample) (TsFrame *frame, guint cap, double *values);
  gboolean is_nested;     /* each series includes those before it */
  gboolean is_up_to_caps; /* the axis ends at the number of capabilities */
  /* For a graph that is known only at samples, and so is drawn as dots: returns those that @lane
   * took of @series, each of which begins with its TsTime; or NULL if it took none. */
  const TsArray *(*get_samples) (const TsView *view, const TsLane *lane, guint series);
  /* Whether this log has every event, so that the graph is not sampled after all. May be NULL. */
  gboolean (*is_exact) (const TsSnapshot *snapshot);
  /* Of a sampled graph: one of a single series, drawn in the same plot with its axis at the right.
   */
  const struct TsGraph *companion;
  double least_ceiling;
  guint first_dashes; /* so that, without colour, a companion differs from the first series */
} TsGraph;

static inline gboolean
ts_graph_is_sampled (const TsGraph *graph, const TsSnapshot *snapshot)
{
  return graph->get_samples != NULL && (graph->is_exact == NULL || !graph->is_exact (snapshot));
}

static inline gboolean
ts_graph_is_rate (const TsGraph *graph)
{
  return graph->unit == TS_GRAPH_PER_SECOND || graph->unit == TS_GRAPH_BYTES_PER_SECOND;
}

/* @cap is that of a sample function, as in the next. */
static inline gboolean
ts_graph_takes_lane (const TsFrame *frame, guint cap, const TsLane *lane)
{
  return cap == TS_NO_CAP ? ts_filter_has_cap (frame->view.scope.filter, lane->cap)
                          : cap == lane->cap;
}

static inline TsTime
ts_graph_known_until (const TsSnapshot *snapshot, guint cap)
{
  const TsLane *lane = cap != TS_NO_CAP ? ts_snapshot_find_lane (snapshot, cap) : NULL;

  return lane != NULL ? lane->states.known_until : snapshot->known_until;
}

TsTime ts_graph_sample (const TsGraph *graph, TsFrame *frame, guint cap, double *values);

/* Draws the graph as stacked areas, without labels. Returns the value at the top of @box. */
double ts_graph_build (const TsGraph *graph, guint cap, TsFrame *frame, TsBox box, TsScene *scene);

TsFormatted ts_graph_format (const TsGraph *graph, double value);

/* Where the axis ends, if @highest is the most that it has to show. */
double ts_graph_ceiling (const TsGraph *graph, const TsFrame *frame, double highest);

/* The same, but no lower than that of a compared run. */
double ts_graph_shared_ceiling (const TsGraph *graph, guint cap, const TsFrame *frame,
                                double highest);

/* These add the first and the last line of a graph's tooltip. */
void ts_graph_say_when (TsHit *hit, const char *title, TsRange pixel);
void ts_graph_say_if_incomplete (TsHit *hit, TsRange pixel, TsTime known_until);
