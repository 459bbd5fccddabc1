/* Activity: the account of all capabilities, stacked. */
#pragma once

#include "render/timeline/track.h"

extern const TsTrackClass ts_activity_track;

/* The stack alone, with no axis. @ceiling capabilities fill @box. */
void ts_activity_build (TsFrame *frame, double ceiling, TsBox box, TsScene *scene);
