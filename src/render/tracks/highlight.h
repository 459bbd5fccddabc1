/* The selected thread, picked out on the capabilities at any zoom. */
#pragma once

#include "render/timeline/frame.h"

/* NULL if no thread is selected, or until the view's stock has its runs. */
const TsStateSeries *ts_highlight_get_running (const TsView *view, guint cap);

/* Over the run bar of @lane, which is @box. */
void ts_highlight_build (const TsFrame *frame, const TsLane *lane, TsBox box, TsScene *scene);
