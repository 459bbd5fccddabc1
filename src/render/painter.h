/* Draws scenes. */
#pragma once

#include "render/fonts.h"
#include "render/scene.h"

/* The part of @scene within @clip, into an RGB24 image surface at its device scale. */
void ts_paint_image (const TsScene *scene, const TsTheme *theme, TsFonts *fonts,
                     cairo_surface_t *image, TsBox clip);
