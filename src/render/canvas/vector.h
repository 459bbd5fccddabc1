/* Draws shapes as paths, for the painter. What would take too many paths, or a transparency that
 * the page cannot have, is copied from a bitmap of the same scene. */
#pragma once

#include "render/canvas/raster.h"

typedef struct
{
  cairo_t *cr; /* its units are the bitmap's pixels */
  TsRaster bitmap;
  gboolean is_dotted; /* greys become patterns of black and white */
  gboolean is_opaque;
} TsVector;

/* @shape has just been drawn into the bitmap. */
void ts_vector_draw (const TsVector *vector, const TsScene *scene, const TsShape *shape);
