#include "render/painter.h"

#include "render/lines.h"
#include "render/raster.h"

static void
paint_labels (const TsScene *scene, TsFonts *fonts, cairo_t *cr)
{
  for (guint i = 0; i < scene->labels->len; i++)
    {
      const TsLabel *label = &g_array_index (scene->labels, TsLabel, i);

      ts_colour_set_source (label->colour, cr);
      cairo_move_to (cr, label->x, label->y);
      ts_fonts_draw (fonts, cr, label->text, label->max_width);
    }
}

void
ts_paint_image (const TsScene *scene, const TsTheme *theme, TsFonts *fonts, cairo_surface_t *image,
                TsBox clip)
{
  TsRaster raster = ts_raster_begin (image, clip);
  cairo_t *cr;

  for (guint i = 0; i < scene->shapes->len; i++)
    ts_raster_draw (&raster, scene, &g_array_index (scene->shapes, TsShape, i));
  if (theme->palette == TS_PALETTE_BLACK_AND_WHITE)
    ts_raster_dither (&raster);
  cairo_surface_mark_dirty (image);

  cr = cairo_create (image);
  cairo_rectangle (cr, clip.x, clip.y, clip.width, clip.height);
  cairo_clip (cr);
  ts_paint_lines (scene, cr);
  paint_labels (scene, fonts, cr);
  cairo_destroy (cr);
}
