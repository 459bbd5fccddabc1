/* The painter draws a scene, either into an image's pixels or as paths on a page. */
#pragma once

#include "render/canvas/fonts.h"
#include "render/canvas/scene.h"

/* Draws the part of @scene within @clip into @image, an RGB24 surface, at its device scale. */
void ts_paint_image (const TsScene *scene, const TsTheme *theme, TsFonts *fonts,
                     cairo_surface_t *image, TsBox clip);

/* Returns a new RGB24 surface, filled with the background. @page begins at the origin. */
cairo_surface_t *ts_paint_background (const TsTheme *theme, TsBox page, int scale);

/* Draws the background and everything but the labels as paths. Dense bands become bitmaps, with
 * @scale pixels to a unit. */
void ts_paint_vectors (const TsScene *scene, const TsTheme *theme, cairo_t *cr, TsBox page,
                       int scale);
void ts_paint_labels (const TsScene *scene, TsFonts *fonts, cairo_t *cr);
