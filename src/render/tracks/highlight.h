/* Highlights where the selected thread ran on the capabilities' rows, at any zoom. */
#pragma once

#include "render/timeline/frame.h"

/* Returns when the selected thread ran on @cap. It is NULL if no thread is selected, or until the
 * cache has the answer. */
const TsStateSeries *ts_highlight_get_running (const TsView *view, guint cap);

/* Draws over @box, which is the bar of running threads in the row of @lane. */
void ts_highlight_build (const TsFrame *frame, const TsLane *lane, TsBox box, TsScene *scene);
