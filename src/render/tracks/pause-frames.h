/* A collection that is wide enough gets one frame across Activity and the capabilities, from its
 * request to its end, and a caption. */
#pragma once

#include "render/tracks/row-layout.h"

/* The first row is at @top. */
void ts_pause_frames_build (const TsRowLayout *layout, const TsFrame *frame, double top,
                            TsScene *scene);

/* At the top of Activity's @box, which is plain while the program is stopped. */
void ts_pause_frames_build_captions (const TsFrame *frame, TsBox box, TsScene *scene);

/* FALSE if no framed collection is at @x. */
gboolean ts_pause_frames_hit (const TsView *view, double x, TsHit *hit);
