/* One picture in the making: what it shows, its columns, and the sums that its tracks share. */
#pragma once

#include "analysis/scope/scope.h"
#include "query/matches.h"
#include "render/canvas/fonts.h"
#include "render/canvas/scene.h"
#include "render/timeline/shared-scales.h"
#include "render/timeline/track-cache.h"

/* All that decides how a picture looks, but for its tracks and their places. Borrowed. */
typedef struct
{
  TsScope scope; /* its range is ignored */
  TsViewport viewport;
  const TsTheme *theme;
  TsFonts *fonts;
  gboolean labels_events;
  TsTrackCache *cache;      /* or NULL, and then what would come from it stays unknown */
  guint32 thread;           /* the one to highlight, or 0 */
  GArray *bookmarks;        /* see render/timeline/bookmarks.h; or NULL */
  const TsMatches *matches; /* to mark, or NULL */
  TsSharedScales *scales;   /* with the picture of another run, or NULL */
} TsView;

typedef struct
{
  TsView view;
  const TsSnapshot *snapshot;
  const TsViewport *viewport;
  const TsColour *colours; /* by role */
  double line_height;
  guint n_columns;
  TsTime *edges;
  /*< private >*/
  TsTime *others_running;
  TsCapTimes *one_cap;
  TsCapTimes *all_caps;
  guint8 *is_counted;  /* for each lane, whether all_caps holds it */
  GHashTable *samples; /* of the graphs of the whole program, by graph */
} TsFrame;

/* Whether the log is loaded, or is live and at rest: only then is a pass over it worth making. */
static inline gboolean
ts_scope_is_settled (const TsScope *scope)
{
  return scope->snapshot->state != TS_TRACE_LOADING || scope->threads != NULL;
}

TsFrame *ts_frame_new (const TsView *view);

/* A frame of one column, to put figures to a pixel. */
TsFrame *ts_frame_new_for_range (const TsView *view, TsRange range);
void ts_frame_free (TsFrame *frame);

/* A column's length in nanoseconds. */
static inline TsTime
ts_frame_column_length (const TsFrame *frame, guint column)
{
  return frame->edges[column + 1] - frame->edges[column];
}

/* For each column; valid until the next call. Only the filter's threads count as running. */
const TsCapTimes *ts_frame_cap_times (TsFrame *frame, const TsLane *lane);

/* How long the other threads ran, in the lane of that call. */
static inline TsTime
ts_frame_others_running (const TsFrame *frame, guint column)
{
  return frame->others_running[column];
}

/* The same, summed over the chosen capabilities. Those that have been asked for already cost
 * nothing. */
const TsCapTimes *ts_frame_all_cap_times (TsFrame *frame);

/* Adds @text at the left of @box, centred in its height, unless the box is too low. */
void ts_frame_label (const TsFrame *frame, TsScene *scene, TsBox box, TsColour colour,
                     const char *text);

/* The same in the gutter, to the left of @plot. */
void ts_frame_label_gutter (const TsFrame *frame, TsScene *scene, TsBox plot, TsColourId colour_id,
                            const char *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsFrame, ts_frame_free)
