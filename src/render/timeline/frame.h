/* A frame is one drawing of the timeline while it is being built: its view, its pixel columns, and
 * the sums that its tracks share. */
#pragma once

#include "analysis/scope/scope.h"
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
} TsView;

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
  return scope->snapshot->state != TS_TRACE_LOADING || ts_threads_peek (scope->snapshot) != NULL;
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

/* Returns the time in each state of @lane, for each column. It is valid until the next call. Only
 * the filter's threads count as running. */
const TsCapTimes *ts_frame_cap_times (TsFrame *frame, const TsLane *lane);

/* Returns how long the threads outside the filter ran, in the lane last given to
 * ts_frame_cap_times (). */
static inline TsTime
ts_frame_others_running (const TsFrame *frame, guint column)
{
  return frame->others_running[column];
}

/* Like ts_frame_cap_times (), but summed over the filter's capabilities. Lanes that this frame has
 * already read are not read again. */
const TsCapTimes *ts_frame_all_cap_times (TsFrame *frame);

/* Adds @text at the left of @box, centred in its height, unless the box is too low. */
void ts_frame_label (const TsFrame *frame, TsScene *scene, TsBox box, TsColour colour,
                     const char *text);

/* Adds @text to a @box that has been filled with @fill. In black and white the text gets a plain
 * background, because a pattern of dots would make it unreadable. */
void ts_frame_label_fill (const TsFrame *frame, TsScene *scene, TsBox box, TsColour fill,
                          const char *text);

/* Adds @text in the gutter, to the left of @plot. */
void ts_frame_label_gutter (const TsFrame *frame, TsScene *scene, TsBox plot, TsColourId colour_id,
                            const char *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsFrame, ts_frame_free)
