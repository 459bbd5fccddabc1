/* Marks on a capability's row where the runtime stopped to write the eventlog. */
#pragma once

#include "render/timeline/track.h"

/* Returns whether @lane is known to have any, in view or not. */
gboolean ts_flush_marks_build (const TsFrame *frame, const TsLane *lane, TsBox box, TsScene *scene);

/* Adds a line to @hit if there is a flush at @x. */
void ts_flush_marks_hit (const TsView *view, const TsLane *lane, double x, TsHit *hit);
