/* The rasteriser: it draws a scene's shapes by writing to the pixels of an image. Boxes are snapped
 * to whole device pixels, so fills, hatching and stripes are plain loops over rows.
 *
 * A band is the hard case. Each of its columns is a stack of layers, such as a capability's states,
 * whose heights are shares of the band's height. Those heights are not snapped: they are kept in
 * 1/256 of a pixel, and a pixel that several layers meet in gets their colours in proportion. So a
 * row that is four pixels high still shows true shares.
 *
 * band () goes from left to right in strips of eight pixels, so that the inner loops become vector
 * code. For each strip, stack_layers () turns the shares into the top of each layer, and leaves out
 * the layers with no height. draw_layers () then goes up the strip row by row. A row that lies
 * within one layer is filled, any other is mixed by blend_layers (), and the rows above the last
 * layer keep what was there.
 *
 * The cost is that of the pixels covered. Any thread may draw, into an image of its own. */
#include "render/canvas/raster.h"

#include <math.h>

#include "base/hot.h"
#include "render/canvas/pattern.h"

#define FULL 256 /* the height of a pixel, in fixed point */
#define STRIP 8  /* columns that are drawn together: loops of this length become vector code */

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

/* Red and blue lie 16 bits apart, so one multiplication can weight both without overflow. */
static inline guint32
red_blue (guint32 colour)
{
  return colour & 0xff00ff;
}

static inline guint32
green (guint32 colour)
{
  return colour & 0xff00;
}

/* Finishes a pixel. @red_blues and @greens are sums of colours times weights, and those weights add
 * up to @covered. The old pixel, @under, gets the rest of the weight. */
static inline guint32
blend (guint32 red_blues, guint32 greens, guint covered, guint32 under)
{
  return 0xff000000 | red_blue ((red_blues + red_blue (under) * (FULL - covered)) >> 8)
         | green ((greens + green (under) * (FULL - covered)) >> 8);
}

static inline void
fill_row (guint32 *row, int width, TsColour colour)
{
  int x = 0;

  for (; x + STRIP <= width; x += STRIP)
    for (int i = 0; i < STRIP; i++)
      row[x + i] = colour;
  for (; x < width; x++)
    row[x] = colour;
}

static void
fill (const TsRaster *raster, Area area, TsColour colour)
{
  guint alpha = colour >> 24;
  int width = area.right - area.left;
  gsize stride = raster->stride;
  guint32 *row = raster->pixels + area.top * stride + area.left;
  int n_rows = area.bottom - area.top;

  if (alpha < 0xff)
    for (; n_rows-- > 0; row += stride)
      for (int x = 0; x < width; x++)
        row[x] = blend (red_blue (colour) * alpha, green (colour) * alpha, alpha, row[x]);
  else if (width <= 2) /* ticks and curves make thousands of such thin boxes */
    for (; n_rows-- > 0; row += stride)
      row[0] = row[width - 1] = colour;
  else
    for (; n_rows-- > 0; row += stride)
      fill_row (row, width, colour);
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

/* Maps a pixel to the shape's column that it shows. The step is in columns per pixel, with 32 bits
 * of fraction. */
typedef struct
{
  int left;
  guint64 step;
} Columns;

static Columns
columns_of (const TsShape *shape, Area whole)
{
  return (Columns){ whole.left, ((guint64) shape->n_columns << 32) / (whole.right - whole.left) };
}

static inline gsize
column_at (Columns columns, int x)
{
  return ((x - columns.left) * columns.step + columns.step / 2) >> 32;
}

/* One layer of a band within a strip. Its tops are measured from the band's bottom, in 1/256 of a
 * pixel. */
typedef struct
{
  int tops[STRIP];
  int lowest_top;
  int highest_top;
  TsColour colour;
} Layer;

/* Writes the strip's visible layers to @layers, from the bottom up, and returns their end.
 * layers[0] stays all zero, so that every real layer has one below it. */
static inline Layer *
stack_layers (Layer *layers, const float *const shares[STRIP], const TsColour *colours,
              guint n_layers, float height)
{
  float totals[STRIP] = { 0 };
  Layer *below = layers;

  for (guint index = 0; index < n_layers; index++)
    {
      float capped[STRIP];
      int tops[STRIP], lowest = G_MAXINT, highest = 0, shows = 0;

#pragma GCC unroll 8
      for (int i = 0; i < STRIP; i++)
        totals[i] += shares[i][index];
      for (int i = 0; i < STRIP; i++)
        capped[i] = MIN (totals[i], 1);
      for (int i = 0; i < STRIP; i++)
        {
          tops[i] = MAX ((int) (capped[i] * height + 0.5F), below->tops[i]);
          shows |= tops[i] ^ below->tops[i];
          lowest = MIN (lowest, tops[i]);
          highest = MAX (highest, tops[i]);
        }
      if (shows == 0)
        continue;
      below++;
      memcpy (below->tops, tops, sizeof tops);
      below->lowest_top = lowest;
      below->highest_top = highest;
      below->colour = colours[index];
    }
  return below + 1;
}

/* Mixes one row of a strip, whose lower edge is at the height @level. Each layer is weighted by how
 * much of the pixel's height it covers. The layers before @layer all end below @level. */
static inline void
blend_layers (guint32 *restrict pixels, const Layer *layer, const Layer *end, int level)
{
  guint32 red_blues[STRIP] = { 0 }, greens[STRIP] = { 0 }, covered[STRIP] = { 0 };

  for (; layer < end && layer[-1].lowest_top < level + FULL; layer++)
    for (int i = 0; i < STRIP; i++)
      {
        int above = MAX (layer->tops[i] - level, 0);
        guint32 part = MIN (above, FULL) - covered[i];

        red_blues[i] += red_blue (layer->colour) * part;
        greens[i] += green (layer->colour) * part;
        covered[i] += part;
      }
  for (int i = 0; i < STRIP; i++)
    pixels[i] = blend (red_blues[i], greens[i], covered[i], pixels[i]);
}

/* Draws one strip, from the bottom of @area up. That bottom is at the height @level in the band,
 * which is not 0 if the band is clipped. */
static inline void
draw_layers (const TsRaster *raster, Area area, int level, const Layer *layer, const Layer *end)
{
  int width = area.right - area.left;

  for (int y = area.bottom - 1; y >= area.top; y--, level += FULL)
    {
      guint32 *pixels = raster->pixels + y * raster->stride + area.left;

      while (layer < end && layer->highest_top <= level)
        layer++;
      if (layer == end)
        return;
      /* Prefetch for a later strip: going up a strip jumps too far for the processor to predict. */
      __builtin_prefetch (pixels + MIN (4 * STRIP, raster->right - area.left), 1);
      if (width < STRIP)
        {
          guint32 padded[STRIP] = { 0 };

          memcpy (padded, pixels, width * sizeof *pixels);
          blend_layers (padded, layer, end, level);
          memcpy (pixels, padded, width * sizeof *pixels);
        }
      else if (layer->lowest_top >= level + FULL)
        fill_row (pixels, STRIP, layer->colour);
      else
        blend_layers (pixels, layer, end, level);
    }
}

static void
band (const TsRaster *raster, const TsScene *scene, const TsShape *shape, Area whole, Area area)
{
  const TsColour *colours = &g_array_index (scene->colours, TsColour, shape->first_colour);
  const float *all_shares = &g_array_index (scene->shares, float, shape->first_share);
  g_autofree Layer *layers = g_new0 (Layer, shape->n_layers + 1);
  Columns columns = columns_of (shape, whole);

  for (int x = area.left; x < area.right; x += STRIP)
    {
      const float *shares[STRIP];

      for (int i = 0; i < STRIP; i++)
        shares[i] = all_shares + column_at (columns, MIN (x + i, area.right - 1)) * shape->n_layers;
      draw_layers (raster, (Area){ x, area.top, MIN (x + STRIP, area.right), area.bottom },
                   (whole.bottom - area.bottom) * FULL, layers + 1,
                   stack_layers (layers, shares, colours, shape->n_layers,
                                 (float) (whole.bottom - whole.top) * FULL));
    }
}

static inline void
overlay (guint32 *restrict pixels, const TsColour *restrict colours, int width)
{
  for (int i = 0; i < width; i++)
    pixels[i] = colours[i] | (pixels[i] & -(guint32) (colours[i] == 0));
}

static void
stripes (const TsRaster *raster, const TsScene *scene, const TsShape *shape, Area whole, Area area)
{
  const TsColour *colours = &g_array_index (scene->colours, TsColour, shape->first_colour);
  int width = area.right - area.left;
  g_autofree TsColour *line = g_new (TsColour, width);
  Columns columns = columns_of (shape, whole);

  for (int x = 0; x < width; x++)
    line[x] = colours[column_at (columns, area.left + x)];
  for (int y = area.top; y < area.bottom; y++)
    {
      guint32 *row = raster->pixels + y * raster->stride + area.left;
      int x = 0;

      for (; x + STRIP <= width; x += STRIP)
        overlay (row + x, line + x, STRIP);
      overlay (row + x, line + x, width - x);
    }
}

TS_HOT void
ts_raster_draw (const TsRaster *raster, const TsScene *scene, const TsShape *shape)
{
  Area whole = area_of (shape->box, raster->scale);
  Area area = clip_area (raster, whole);

  if (area.left >= area.right || area.top >= area.bottom)
    return;
  if (shape->kind == TS_SHAPE_FILL)
    fill (raster, area, shape->colour);
  else if (shape->kind == TS_SHAPE_HATCH)
    hatch (raster, area, shape->colour);
  else if (shape->kind == TS_SHAPE_STRIPES)
    stripes (raster, scene, shape, whole, area);
  else
    band (raster, scene, shape, whole, area);
}

TsBox
ts_raster_pixels_of (const TsRaster *raster, TsBox box)
{
  Area area = area_of (box, raster->scale);

  return (TsBox){ area.left, area.top, area.right - area.left, area.bottom - area.top };
}

void
ts_raster_dither (const TsRaster *raster)
{
  int dot = MAX (1, (int) raster->scale);

  for (int y = raster->top; y < raster->bottom; y++)
    {
      guint32 *row = raster->pixels + y * raster->stride;

      for (int x = raster->left; x < raster->right; x++)
        row[x] = ts_pattern_is_inked (row[x], x / dot, y / dot) ? 0xff000000 : 0xffffffff;
    }
}
