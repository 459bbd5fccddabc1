/* The tracks that are shown, laid out as rows that share a height, with their names in a gutter. */
#pragma once

#include "render/tracks/track-list.h"

typedef struct
{
  TsTrack *track;
  double y; /* from the top of the first row */
  double height;
  double header; /* the height of a legend just above it, which is not part of the row; or 0 */
  gboolean is_collapsed;
  guint n_lines; /* that its track asked for when the rows were laid out */
} TsRow;

typedef struct
{
  GArray *rows;        /* TsRow */
  double height;       /* of them all, which may exceed the room given */
  double fixed_height; /* of the pinned rows, which come first; 0 if they leave too little room */
  double line_height;
  gboolean is_tight; /* rows may be too low for their text; the owner sets it */
} TsRowLayout;

TsRowLayout *ts_row_layout_new (void);
void ts_row_layout_free (TsRowLayout *layout);

/* Returns the x at which the plots begin. */
double ts_row_layout_gutter_width (TsFonts *fonts);

/* With a @room of 0, rows take their natural heights. */
void ts_row_layout_update (TsRowLayout *layout, const TsTrackList *tracks, const TsFonts *fonts,
                           double room);

static inline const TsRow *
ts_row_layout_at (const TsRowLayout *layout, guint index)
{
  return &g_array_index (layout->rows, TsRow, index);
}

/* The row at @y from the top of the first, or NULL. */
const TsRow *ts_row_layout_find_row (const TsRowLayout *layout, double y);

/* The box that @row's track draws in, when the first row is at @top. */
TsBox ts_row_layout_plot (const TsRowLayout *layout, const TsRow *row, const TsViewport *viewport,
                          double top);

/* Builds the rows that overlap @box, which includes the gutter, after moving them up by @scroll. */
void ts_row_layout_build (const TsRowLayout *layout, TsFrame *frame, TsBox box, double scroll,
                          TsScene *scene);

/* For an image that must be complete at once: fills @view's cache, on this thread, with all that
 * the rows need. Unless this is cancelled, ts_row_layout_build () then finds nothing missing. */
void ts_row_layout_prepare (const TsRowLayout *layout, const TsView *view,
                            GCancellable *cancellable);

/* Whether a row has found, as it was built, that it needs another height. */
gboolean ts_row_layout_is_outgrown (const TsRowLayout *layout);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsRowLayout, ts_row_layout_free)
