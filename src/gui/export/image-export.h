/* Saves the timeline as an image, or copies one to the clipboard. */
#pragma once

#include "export/timeline-image.h"
#include "gui/timeline/timeline.h"

/* The dialog starts from @last_size, unless that is zero, and stores the user's choice there. */
void ts_image_export_ask (TsTimeline *timeline, TsImageSize *last_size);
void ts_image_copy (TsTimeline *timeline);
