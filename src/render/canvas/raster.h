/* Writes shapes straight into an image's pixels, which is some twenty times faster than having
 * Cairo fill as many rectangles. */
#pragma once

#include "render/canvas/scene.h"

#define TS_HATCH_PITCH 8

typedef struct
{
  guint32 *pixels; /* RGB24 */
  gsize stride;    /* in pixels */
  double scale;
  int left; /* the clip, in device pixels */
  int top;
  int right;
  int bottom;
} TsRaster;

/* Flushes @image, an RGB24 image surface. Mark it dirty when done. */
TsRaster ts_raster_begin (cairo_surface_t *image, TsBox clip);
void ts_raster_draw (const TsRaster *raster, const TsScene *scene, const TsShape *shape);

/* Returns the device pixels that a shape in @box covers, before clipping. */
TsBox ts_raster_pixels_of (const TsRaster *raster, TsBox box);

/* Turns greys into patterns of black and white. */
void ts_raster_dither (const TsRaster *raster);
