/* Strokes a scene's lines, on any kind of surface. */
#pragma once

#include "render/canvas/scene.h"

void ts_paint_lines (const TsScene *scene, cairo_t *cr);
