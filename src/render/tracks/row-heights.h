/* Shares the timeline's height among its rows. */
#pragma once

#include "render/tracks/row-layout.h"

/* Sets the height of each row of @layout. With a @room of 0, they are the natural heights. */
void ts_row_heights_share (TsRowLayout *layout, double room);

/* The height, in pixels, that @track's class and its last frame ask for at the least. */
double ts_row_heights_least (const TsRowLayout *layout, const TsTrack *track);
