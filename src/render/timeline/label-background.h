/* Text on a filled shape. */
#pragma once

#include "render/timeline/frame.h"

/* In black and white it stands on a plain plate, since dots would swallow the letters. */
void ts_label_on_fill (const TsFrame *frame, TsScene *scene, TsBox box, TsColour fill,
                       const char *text);
