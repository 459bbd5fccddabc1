/* The part of the ruler that shows the view's bookmarks. */
#pragma once

#include "render/timeline/bookmarks.h"
#include "render/timeline/track.h"

/* Returns 0 if there are no bookmarks. */
double ts_bookmark_strip_height (const TsView *view);

void ts_bookmark_strip_build (const TsFrame *frame, TsBox strip, TsScene *scene);

/* Draws a line down through @box at each end of each bookmark. */
void ts_bookmark_strip_build_lines (const TsFrame *frame, TsBox box, TsScene *scene);

/* The end of a bookmark that is nearest to @x, within @reach pixels, or TS_TIME_NONE. */
TsTime ts_bookmark_strip_find_end (const TsView *view, double x, double reach);

/* The bookmark whose end, name or range is at @x, or NULL. */
const TsBookmark *ts_bookmark_strip_find (const TsView *view, double x);
