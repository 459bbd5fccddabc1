/* The commands "export-image" and "copy-image". */
#pragma once

#include "gui/timeline/timeline.h"
#include "gui/window/window.h"

void ts_image_export_attach (TsWindow *window, TsTimeline *timeline);
