/* Shares the timeline's height among its rows. */
#pragma once

#include "render/tracks/row-layout.h"

/* Sets the height of each row of @layout. With a @room of 0, they are the natural heights. */
void ts_row_heights_share (TsRowLayout *layout, double room);
