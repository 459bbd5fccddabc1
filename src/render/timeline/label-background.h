/* Draws a label on a filled shape. */
#pragma once

#include "render/timeline/frame.h"

/* In black and white the text gets a plain background, because a pattern of dots would make it
 * unreadable. */
void ts_label_on_fill (const TsFrame *frame, TsScene *scene, TsBox box, TsColour fill,
                       const char *text);
