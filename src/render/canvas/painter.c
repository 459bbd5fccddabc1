#include "render/canvas/painter.h"

#include "render/canvas/lines.h"
#include "render/canvas/vector.h"

void
ts_paint_labels (const TsScene *scene, TsFonts *fonts, cairo_t *cr)
{
  for (guint i = 0; i < scene->labels->len; i++)
    {
      const TsLabel *label = &g_array_index (scene->labels, TsLabel, i);

      ts_colour_set_source (label->colour, cr);
      cairo_move_to (cr, label->x, label->y);
      ts_fonts_draw (ts_fonts_in_style (fonts, label->style), cr, label->text, label->max_width);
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
  ts_paint_labels (scene, fonts, cr);
  cairo_destroy (cr);
}

cairo_surface_t *
ts_paint_background (const TsTheme *theme, TsBox page, int scale)
{
  cairo_surface_t *image = cairo_image_surface_create (CAIRO_FORMAT_RGB24, (int) page.width * scale,
                                                       (int) page.height * scale);
  cairo_t *cr = cairo_create (image);

  ts_colour_set_source (theme->of[TS_COLOUR_BACKGROUND], cr);
  cairo_paint (cr);
  cairo_destroy (cr);
  cairo_surface_set_device_scale (image, scale, scale);
  return image;
}

void
ts_paint_vectors (const TsScene *scene, const TsTheme *theme, cairo_t *cr, TsBox page, int scale)
{
  cairo_surface_t *bitmap = ts_paint_background (theme, page, scale);
  gboolean is_dotted = theme->palette == TS_PALETTE_BLACK_AND_WHITE;
  TsVector vector = {
    cr, ts_raster_begin (bitmap, page), is_dotted,
    is_dotted || cairo_surface_get_type (cairo_get_target (cr)) == CAIRO_SURFACE_TYPE_PS
  };

  cairo_save (cr);
  ts_colour_set_source (theme->of[TS_COLOUR_BACKGROUND], cr);
  cairo_rectangle (cr, 0, 0, page.width, page.height);
  cairo_fill (cr);
  cairo_scale (cr, 1.0 / scale, 1.0 / scale);
  for (guint i = 0; i < scene->shapes->len; i++)
    {
      const TsShape *shape = &g_array_index (scene->shapes, TsShape, i);

      ts_raster_draw (&vector.bitmap, scene, shape);
      ts_vector_draw (&vector, scene, shape);
    }
  cairo_restore (cr);
  cairo_surface_destroy (bitmap);
  ts_paint_lines (scene, cr);
}
