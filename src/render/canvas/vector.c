/* Draws shapes for PDF, SVG and EPS. The painter rasterises each shape into a bitmap first, and
 * then calls this file to draw the same shape on the page, at the same snapped coordinates. A fill
 * or a band's layer becomes one path. Where paths would be too many (stripes, and bands whose
 * outline has over MAX_STEPS steps), or the page has no transparency, the shape's pixels are copied
 * from that bitmap instead. */
#include "render/canvas/vector.h"

#include "render/canvas/pattern.h"

#define MAX_STEPS 200 /* in the outline of a band's layer */

/* Clips @box, which is in pixels, to the bitmap. */
static TsBox
visible_part (const TsRaster *bitmap, TsBox box)
{
  double x = MAX (box.x, bitmap->left);
  double y = MAX (box.y, bitmap->top);

  return (TsBox){ x, y, MIN (box.x + box.width, bitmap->right) - x,
                  MIN (box.y + box.height, bitmap->bottom) - y };
}

static guint32 *
pixel_at (const TsRaster *raster, double x, double y)
{
  return raster->pixels + (gsize) y * raster->stride + (gsize) x;
}

/* Makes @image the source of @cr, with its corner at that of @box. Takes ownership of @image. */
static void
set_source_pixels (cairo_t *cr, cairo_surface_t *image, TsBox box, cairo_extend_t extend)
{
  cairo_surface_mark_dirty (image);
  cairo_set_source_surface (cr, image, box.x, box.y);
  cairo_pattern_set_filter (cairo_get_source (cr), CAIRO_FILTER_NEAREST);
  cairo_pattern_set_extend (cairo_get_source (cr), extend);
  cairo_surface_destroy (image);
}

/* Makes a repeating tile with the dots that the rasteriser would draw for @grey. */
static cairo_surface_t *
dots_new (double dot, TsColour grey)
{
  cairo_rectangle_t extents = { 0, 0, TS_PATTERN_SIDE * dot, TS_PATTERN_SIDE * dot };
  cairo_surface_t *tile = cairo_recording_surface_create (CAIRO_CONTENT_COLOR_ALPHA, &extents);
  cairo_t *cr = cairo_create (tile);

  for (int y = 0; y < TS_PATTERN_SIDE; y++)
    for (int x = 0; x < TS_PATTERN_SIDE; x++)
      if (ts_pattern_is_inked (grey, x, y))
        cairo_rectangle (cr, x * dot, y * dot, dot, dot);
  cairo_fill (cr);
  cairo_destroy (cr);
  return tile;
}

/* The page keeps one tile for each grey, because Cairo 1.16 leaks a copy of each in an SVG. */
static void
set_source_dots (const TsVector *vector, TsColour grey)
{
  static const cairo_user_data_key_t keys[256];
  cairo_surface_t *page = cairo_get_target (vector->cr);
  cairo_surface_t *tile = cairo_surface_get_user_data (page, &keys[grey & 0xff]);

  if (tile == NULL)
    {
      tile = dots_new (vector->bitmap.scale, grey);
      cairo_surface_set_user_data (page, &keys[grey & 0xff], tile,
                                   (cairo_destroy_func_t) cairo_surface_destroy);
    }
  cairo_set_source_surface (vector->cr, tile, 0, 0);
  cairo_pattern_set_extend (cairo_get_source (vector->cr), CAIRO_EXTEND_REPEAT);
}

static void
fill_path (const TsVector *vector, TsColour colour)
{
  if (vector->is_dotted && (colour & 0xff) != 0 && (colour & 0xff) != 0xff)
    {
      cairo_set_source_rgb (vector->cr, 1, 1, 1);
      cairo_fill_preserve (vector->cr);
      set_source_dots (vector, colour);
    }
  else
    ts_colour_set_source (colour, vector->cr);
  cairo_fill (vector->cr);
}

static void
add_box (cairo_t *cr, TsBox box)
{
  cairo_rectangle (cr, box.x, box.y, box.width, box.height);
}

static void
copy_pixels (const TsVector *vector, TsBox box)
{
  cairo_surface_t *image =
      cairo_image_surface_create (CAIRO_FORMAT_RGB24, (int) box.width, (int) box.height);
  TsRaster copy = ts_raster_begin (image, (TsBox){ 0, 0, box.width, box.height });
  int dot = (int) vector->bitmap.scale;

  for (int y = 0; y < copy.bottom; y++)
    for (int x = 0; x < copy.right; x++)
      {
        guint32 pixel = *pixel_at (&vector->bitmap, box.x + x, box.y + y);

        if (vector->is_dotted)
          pixel = ts_pattern_is_inked (pixel, ((int) box.x + x) / dot, ((int) box.y + y) / dot)
                      ? 0
                      : 0xffffff;
        *pixel_at (&copy, x, y) = pixel | 0xff000000;
      }
  set_source_pixels (vector->cr, image, box, CAIRO_EXTEND_NONE);
  add_box (vector->cr, box);
  cairo_fill (vector->cr);
}

static gboolean
is_plain (const TsRaster *bitmap, TsBox box)
{
  for (int y = 0; y < box.height; y++)
    for (int x = 0; x < box.width; x++)
      if (*pixel_at (bitmap, box.x + x, box.y + y) != *pixel_at (bitmap, box.x, box.y))
        return FALSE;
  return TRUE;
}

static void
draw_fill (const TsVector *vector, TsBox box, TsColour colour)
{
  gboolean is_flattened = vector->is_opaque && colour >> 24 < 0xff;

  if (is_flattened && !is_plain (&vector->bitmap, box))
    {
      copy_pixels (vector, box);
      return;
    }
  add_box (vector->cr, box);
  fill_path (vector, is_flattened ? *pixel_at (&vector->bitmap, box.x, box.y) : colour);
}

static void
draw_hatch (const TsVector *vector, TsBox box, TsColour colour)
{
  int pitch = TS_HATCH_PITCH * (int) vector->bitmap.scale;
  int corner = (int) (box.x + box.y);

  cairo_save (vector->cr);
  add_box (vector->cr, box);
  cairo_clip (vector->cr);
  for (int sum = corner - corner % pitch; sum < corner + box.width + box.height; sum += pitch)
    {
      cairo_move_to (vector->cr, sum - box.y + 1, box.y);
      cairo_rel_line_to (vector->cr, -box.height, box.height);
    }
  ts_colour_set_source (colour, vector->cr);
  cairo_set_line_width (vector->cr, vector->bitmap.scale / G_SQRT2);
  cairo_stroke (vector->cr);
  cairo_restore (vector->cr);
}

/* Returns how far the top of @layer in @column is above the bottom of a band of @height, rounded to
 * a quarter of a pixel. */
static double
level_at (const TsScene *scene, const TsShape *band, guint column, guint layer, double height)
{
  const float *shares =
      &g_array_index (scene->shares, float, band->first_share + column * band->n_layers);
  double total = 0;

  for (guint i = 0; i <= layer; i++)
    total += shares[i];
  return round (CLAMP (total, 0, 1) * height * 4) / 4;
}

static gboolean
is_dense (const TsScene *scene, const TsShape *band, double height)
{
  for (guint layer = 0; layer < band->n_layers; layer++)
    for (guint column = 1, n_steps = 0; column < band->n_columns; column++)
      {
        n_steps += level_at (scene, band, column, layer, height)
                   != level_at (scene, band, column - 1, layer, height);
        if (n_steps > MAX_STEPS)
          return TRUE;
      }
  return FALSE;
}

/* Each layer is filled down to the band's bottom, and the lower layers are drawn over it. Shapes
 * that only touched would show a seam. */
static void
draw_layer (const TsVector *vector, const TsScene *scene, const TsShape *band, guint layer,
            TsBox box)
{
  double foot = box.y + box.height;
  double level = 0;

  for (guint column = 0; column <= band->n_columns; column++)
    {
      double next =
          column < band->n_columns ? level_at (scene, band, column, layer, box.height) : 0;
      double x = box.x + round (box.width * column / band->n_columns);

      if (next > 0 && layer > 0 && next == level_at (scene, band, column, layer - 1, box.height))
        next = 0;
      if (next == level)
        continue;
      (level == 0 ? cairo_move_to : cairo_line_to) (vector->cr, x, foot - level);
      cairo_line_to (vector->cr, x, foot - next);
      level = next;
    }
  if (cairo_has_current_point (vector->cr))
    fill_path (vector, g_array_index (scene->colours, TsColour, band->first_colour + layer));
}

void
ts_vector_draw (const TsVector *vector, const TsScene *scene, const TsShape *shape)
{
  TsBox whole = ts_raster_pixels_of (&vector->bitmap, shape->box);
  TsBox box = visible_part (&vector->bitmap, whole);

  if (box.width <= 0 || box.height <= 0)
    return;
  if (shape->kind == TS_SHAPE_FILL)
    draw_fill (vector, box, shape->colour);
  else if (shape->kind == TS_SHAPE_HATCH)
    draw_hatch (vector, box, shape->colour);
  else if (shape->kind == TS_SHAPE_STRIPES || is_dense (scene, shape, whole.height))
    copy_pixels (vector, box);
  else
    for (guint layer = shape->n_layers; layer > 0; layer--)
      draw_layer (vector, scene, shape, layer - 1, whole);
}
