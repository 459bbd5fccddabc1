/* Draws scenes. */
#pragma once

#include "render/canvas/fonts.h"
#include "render/canvas/scene.h"

/* The part of @scene within @clip, into an RGB24 image surface at its device scale. */
void ts_paint_image (const TsScene *scene, const TsTheme *theme, TsFonts *fonts,
                     cairo_surface_t *image, TsBox clip);

/* A new such surface. @page begins at the origin. */
cairo_surface_t *ts_paint_background (const TsTheme *theme, TsBox page, int scale);

/* The background and all but the labels, as paths. Dense bands become pixels, @scale to a unit. */
void ts_paint_vectors (const TsScene *scene, const TsTheme *theme, cairo_t *cr, TsBox page,
                       int scale);
void ts_paint_labels (const TsScene *scene, TsFonts *fonts, cairo_t *cr);
