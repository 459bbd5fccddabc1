/* The commands "export-image" and "copy-image". */
#pragma once

#include "gui/timeline.h"
#include "gui/window.h"

void ts_image_export_attach (TsWindow *window, TsTimeline *timeline);
