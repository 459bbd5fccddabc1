/* The account as the timeline draws it. Its layers are the parts of the account, after the groups
 * of running time that have colours of their own. The headline, Activity and the capabilities' rows
 * all take their times, names and colours from here. */
#pragma once

#include "analysis/run/idle-time.h"
#include "render/timeline/track.h"

#define TS_MAX_LAYERS (TS_MAX_RUN_GROUPS + TS_N_PARTS)

/* Rows show shares in bins of this many pixels. Finer ones would look like a barcode. */
#define TS_BIN_WIDTH 4

/* What it points to is valid until the next frame begins. */
typedef struct
{
  const TsView *view;
  guint n_groups; /* a part's layer is this plus its TsTimePart */
  guint n_layers;
  TsColour colours[TS_MAX_LAYERS];
  const char *titles[TS_MAX_LAYERS]; /* translated */
  /*< private >*/
  const TsSnapshot *indexed;
  const TsRunGroups *groups;
  const TsIdleTime *idle;
} TsLayers;

/* The colour of the @group that has that @name. Compared runs agree on it. */
TsColour ts_layers_group_colour (const TsView *view, TsColourBy by, guint group, const char *name);

/* Until a worker has made the groups or split the idle time, the layers go without. */
TsLayers ts_layers_of (const TsView *view);

/* Adds each layer's nanoseconds to @times, for one column after another. If @lane is NULL, it adds
 * those of all the filter's capabilities. */
void ts_layers_add (const TsLayers *layers, const TsLane *lane, const TsTime *edges,
                    guint n_columns, double *times);

/* The running time of the filter's threads, in one column of @times. */
double ts_layers_sum_running (const TsLayers *layers, const double *times);

TsPartInterval ts_layers_find_interval (const TsLayers *layers, const TsLane *lane, TsTime time);

/* A frame's columns in cells: bins, wider cells where a lane is plain, and single columns at the
 * edge of a wide interval. */
typedef struct
{
  const TsLayers *layers;
  guint n_cells;
  guint *columns;   /* where each cell begins, and the last one ends */
  double *shares;   /* of each layer, cell after cell; 1 is a whole capability */
  guint8 *is_mixed; /* whether some lane has several layers there */
} TsCells;

/* If @lane is NULL, the sum of the filter's capabilities. Lanes that this frame has already read
 * are not read again. */
TsCells ts_cells_of (TsFrame *frame, const TsLane *lane);
void ts_cells_clear (TsCells *cells);

/* Hatches where some of the cells' time is unknown. */
void ts_cells_build_unknown (const TsCells *cells, const TsFrame *frame, TsBox box, TsScene *scene);

/* Adds a line for each layer that has time in @range, with its share. */
void ts_layers_describe (const TsLayers *layers, const TsLane *lane, TsRange range, TsHit *hit);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TsCells, ts_cells_clear)
