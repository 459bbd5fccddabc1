/* Asks where a perf recording begins on the eventlog's clock, and reads it again accordingly. */
#pragma once

#include "gui/window/window.h"

void ts_perf_offset_ask (TsWindow *window);
