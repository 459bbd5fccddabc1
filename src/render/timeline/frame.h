/* A frame is one drawing of the timeline while it is being built: its view, its pixel columns, and
 * the sums that its tracks share. */
#pragma once

#include "analysis/spans/run-groups.h"
#include "query/matches.h"
#include "render/canvas/fonts.h"
#include "render/canvas/scene.h"
#include "render/timeline/shared-scales.h"
#include "render/timeline/track-cache.h"

/* A view is everything that decides how a frame looks, apart from its tracks and their places. All
 * its pointers are borrowed. */
typedef struct
{
  TsScope scope; /* its range is ignored */
  TsViewport viewport;
  const TsTheme *theme;
  TsFonts *fonts;
  gboolean labels_events;
  TsTrackCache *cache;      /* or NULL: cached data is then drawn as unknown */
  guint32 thread;           /* the one to highlight, or 0 */
  GArray *bookmarks;        /* see render/timeline/bookmarks.h; or NULL */
  const TsMatches *matches; /* to mark, or NULL */
  TsSharedScales *scales;   /* shared with a compared run, or NULL */
  TsColourBy colour_by;
  const TsSnapshot *indexed; /* of a live log: an earlier snapshot that has its threads; or NULL */
  TsRange selection;         /* or empty */
} TsView;

typedef struct TsBins TsBins; /* see layers.c */
void ts_bins_free (TsBins *bins);

typedef struct
{
  TsView view;
  const TsSnapshot *snapshot;
  const TsViewport *viewport;
  const TsColour *colours; /* by TsColourId */
  double line_height;
  guint n_columns;
  TsTime *edges;
  /*< private >*/
  TsBins *bins;
  GHashTable *samples; /* what rows share, by a static address such as a graph's */
} TsFrame;

/* The snapshot to peek at for threads and all else that is derived. The cache is made for it. */
static inline const TsSnapshot *
ts_view_indexed (const TsView *view)
{
  return view->indexed != NULL ? view->indexed : view->scope.snapshot;
}

/* Whether the log is loaded, or is live and at rest: only then is a pass over it worth making. */
static inline gboolean
ts_snapshot_is_settled (const TsSnapshot *snapshot)
{
  return snapshot->state != TS_TRACE_LOADING || ts_threads_peek (snapshot) != NULL;
}

TsFrame *ts_frame_new (const TsView *view);

/* Makes a frame whose only column is @range, to get the numbers for a tooltip. */
TsFrame *ts_frame_new_for_range (const TsView *view, TsRange range);
void ts_frame_free (TsFrame *frame);

/* A column's length in nanoseconds. */
static inline TsTime
ts_frame_column_length (const TsFrame *frame, guint column)
{
  return frame->edges[column + 1] - frame->edges[column];
}

/* The part of @row from column @first to just before column @end. */
static inline TsBox
ts_frame_box (const TsFrame *frame, guint first, guint end, TsBox row)
{
  double width = row.width / frame->n_columns;

  return (TsBox){ row.x + first * width, row.y, (end - first) * width, row.height };
}

/* Adds @text at the left of @box, centred in its height, unless the box is too low. */
void ts_frame_label (const TsFrame *frame, TsScene *scene, TsBox box, TsColour colour,
                     const char *text);

/* Whether @box is wide enough for ts_frame_label () to show @text whole. */
gboolean ts_frame_label_fits (const TsFrame *frame, TsBox box, const char *text);

/* Adds @text to a @box that has been filled with @fill. In black and white the text gets a plain
 * background, because a pattern of dots would make it unreadable. */
void ts_frame_label_fill (const TsFrame *frame, TsScene *scene, TsBox box, TsColour fill,
                          const char *text);

/* Adds @text in the gutter, to the left of @plot. */
void ts_frame_label_gutter (const TsFrame *frame, TsScene *scene, TsBox plot, TsColourId colour_id,
                            const char *text);

/* Adds a figure at the right end of the gutter, beside @plot. */
void ts_frame_label_gutter_end (const TsFrame *frame, TsScene *scene, TsBox plot, const char *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsFrame, ts_frame_free)
