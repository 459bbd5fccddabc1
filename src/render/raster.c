#include "render/raster.h"

#include <math.h>

#include "base/hot.h"

#define FULL 256 /* the height of a pixel, in fixed point */

typedef struct
{
  int left;
  int top;
  int right;
  int bottom;
} Area;

static int
to_pixel (double coordinate, double scale)
{
  return (int) floor (coordinate * scale + 0.5);
}

static Area
area_of (TsBox box, double scale)
{
  Area area = { to_pixel (box.x, scale), to_pixel (box.y, scale),
                to_pixel (box.x + box.width, scale), to_pixel (box.y + box.height, scale) };

  area.right = MAX (area.right, area.left + 1);
  area.bottom = MAX (area.bottom, area.top + 1);
  return area;
}

static Area
clip_area (const TsRaster *raster, Area area)
{
  return (Area){ MAX (area.left, raster->left), MAX (area.top, raster->top),
                 MIN (area.right, raster->right), MIN (area.bottom, raster->bottom) };
}

TsRaster
ts_raster_begin (cairo_surface_t *image, TsBox clip)
{
  TsRaster raster = { .right = cairo_image_surface_get_width (image),
                      .bottom = cairo_image_surface_get_height (image) };
  double vertical_scale;
  Area area;

  cairo_surface_flush (image);
  cairo_surface_get_device_scale (image, &raster.scale, &vertical_scale);
  area = clip_area (&raster, area_of (clip, raster.scale));
  return (TsRaster){ (guint32 *) cairo_image_surface_get_data (image),
                     cairo_image_surface_get_stride (image) / sizeof (guint32),
                     raster.scale,
                     area.left,
                     area.top,
                     area.right,
                     area.bottom };
}

/* With its channels 16 bits apart, one multiplication weighs a whole colour. */
static inline guint64
spread (guint32 colour)
{
  return (colour & 0xff00ff) | (guint64) (colour & 0xff00) << 24;
}

static inline guint32
gather (guint64 weighted)
{
  return 0xff000000 | (weighted >> 8 & 0xff00ff) | (weighted >> 32 & 0xff00);
}

TS_HOT static void
fill (const TsRaster *raster, Area area, TsColour colour)
{
  guint alpha = colour >> 24;

  for (int y = area.top; y < area.bottom; y++)
    {
      guint32 *row = raster->pixels + y * raster->stride;
      int x = area.left;

      if (alpha < 0xff)
        for (; x < area.right; x++)
          row[x] = gather (spread (colour) * alpha + spread (row[x]) * (FULL - alpha));
      for (; x + 8 <= area.right; x += 8)
        for (int i = 0; i < 8; i++)
          row[x + i] = colour;
      for (; x < area.right; x++)
        row[x] = colour;
    }
}

static void
hatch (const TsRaster *raster, Area area, TsColour colour)
{
  int thickness = MAX (1, to_pixel (1, raster->scale));
  int pitch = TS_HATCH_PITCH * thickness;

  for (int y = area.top; y < area.bottom; y++)
    for (int start = area.left - (area.left + y) % pitch; start < area.right; start += pitch)
      for (int x = MAX (start, area.left); x < MIN (start + thickness, area.right); x++)
        raster->pixels[y * raster->stride + x] = colour;
}

/* Draws the heights from @lowest, which is at @pixel, to @highest. A pixel that
 * layers share is their exact blend, so that even a row of a few pixels shows true shares. */
__attribute__ ((always_inline)) static inline void
stack_column (guint32 *pixel, gssize up, int lowest, int highest, float height, const float *shares,
              const TsColour *colours, guint n_layers)
{
  guint64 blend = 0;
  float total = 0;
  int level = lowest;

  for (guint layer = 0; layer < n_layers; layer++)
    {
      int top;

      total += shares[layer];
      top = MIN ((int) (MIN (total, 1) * height + 0.5F), highest);
      if (top <= level)
        continue;
      if (level % FULL != 0)
        {
          int part = MIN (top - level, FULL - level % FULL);

          blend += spread (colours[layer]) * part;
          level += part;
          if (level % FULL != 0)
            continue;
          *pixel = gather (blend);
          pixel += up;
        }
      for (; level + FULL <= top; level += FULL, pixel += up)
        *pixel = colours[layer];
      blend = spread (colours[layer]) * (top - level);
      level = top;
    }
  if (level % FULL != 0)
    *pixel = gather (blend + spread (*pixel) * (FULL - level % FULL));
}

TS_HOT static void
band (const TsRaster *raster, const TsScene *scene, const TsShape *shape)
{
  const TsColour *colours = &g_array_index (scene->colours, TsColour, shape->first_colour);
  const float *shares = &g_array_index (scene->shares, float, shape->first_share);
  Area whole = area_of (shape->box, raster->scale);
  Area area = clip_area (raster, whole);
  guint64 step = ((guint64) shape->n_columns << 32) / (whole.right - whole.left);
  int hidden = (whole.bottom - area.bottom) * FULL;
  gssize up = -(gssize) raster->stride;

  if (area.top >= area.bottom)
    return;
  for (int x = area.left; x < area.right; x++)
    stack_column (raster->pixels + (area.bottom - 1) * raster->stride + x, up, hidden,
                  (whole.bottom - area.top) * FULL, (float) (whole.bottom - whole.top) * FULL,
                  shares + (((x - whole.left) * step + step / 2) >> 32) * shape->n_layers, colours,
                  shape->n_layers);
}

TS_HOT static void
stripes (const TsRaster *raster, const TsScene *scene, const TsShape *shape)
{
  const TsColour *colours = &g_array_index (scene->colours, TsColour, shape->first_colour);
  Area whole = area_of (shape->box, raster->scale);
  Area area = clip_area (raster, whole);
  guint64 step = ((guint64) shape->n_columns << 32) / (whole.right - whole.left);

  for (int x = area.left; x < area.right; x++)
    {
      TsColour colour = colours[((x - whole.left) * step + step / 2) >> 32];

      for (int y = area.top; colour != 0 && y < area.bottom; y++)
        raster->pixels[y * raster->stride + x] = colour;
    }
}

void
ts_raster_draw (const TsRaster *raster, const TsScene *scene, const TsShape *shape)
{
  Area area = clip_area (raster, area_of (shape->box, raster->scale));

  if (shape->kind == TS_SHAPE_FILL)
    fill (raster, area, shape->colour);
  else if (shape->kind == TS_SHAPE_HATCH)
    hatch (raster, area, shape->colour);
  else if (shape->kind == TS_SHAPE_STRIPES)
    stripes (raster, scene, shape);
  else
    band (raster, scene, shape);
}

TsBox
ts_raster_pixels_of (const TsRaster *raster, TsBox box)
{
  Area area = area_of (box, raster->scale);

  return (TsBox){ area.left, area.top, area.right - area.left, area.bottom - area.top };
}

gboolean
ts_raster_is_inked (TsColour grey, int x, int y)
{
  static const guint8 bayer[4][4] = {
    { 0, 8, 2, 10 }, { 12, 4, 14, 6 }, { 3, 11, 1, 9 }, { 15, 7, 13, 5 }
  };

  return (grey & 0xff) <= bayer[y % 4][x % 4] * 16U + 8;
}

void
ts_raster_dither (const TsRaster *raster)
{
  int dot = MAX (1, (int) raster->scale);

  for (int y = raster->top; y < raster->bottom; y++)
    {
      guint32 *row = raster->pixels + y * raster->stride;

      for (int x = raster->left; x < raster->right; x++)
        row[x] = ts_raster_is_inked (row[x], x / dot, y / dot) ? 0xff000000 : 0xffffffff;
    }
}
