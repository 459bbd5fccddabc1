#include "render/canvas/curve.h"

#define N_DASHES (TS_CURVE_STYLES / 2)

/* Dash, gap, dash, gap, dash, gap. */
static const double dashes[N_DASHES][6] = {
  { G_MAXINT },         { 7, 4 },       { 2, 3 }, { 9, 3, 2, 3 }, { 14, 4 },
  { 8, 3, 2, 3, 2, 3 }, { 2, 2, 2, 7 }, { 4, 8 },
};

typedef struct
{
  TsScene *scene;
  TsColour colour;
  double thickness;
  const double *dash;
  guint phase; /* the index into the dash pattern */
  double left; /* the length left of this dash or gap */
  double x;
  double y;
} Stroke;

/* Draws along one axis until *@coordinate, which is the stroke's x or y, reaches @target. */
static void
draw_to (Stroke *stroke, double *coordinate, double target)
{
  while (*coordinate != target)
    {
      double distance = fabs (target - *coordinate);
      double length = MIN (distance, stroke->left);
      double next =
          length < distance ? *coordinate + copysign (length, target - *coordinate) : target;
      double from = MIN (*coordinate, next);

      if (stroke->phase % 2 == 0)
        ts_scene_fill (
            stroke->scene,
            coordinate == &stroke->x
                ? (TsBox){ from, stroke->y - stroke->thickness / 2, length, stroke->thickness }
                : (TsBox){ stroke->x - stroke->thickness / 2, from, stroke->thickness, length },
            stroke->colour);
      *coordinate = next;
      stroke->left -= length;
      while (stroke->left <= 0)
        {
          stroke->phase = (stroke->phase + 1) % G_N_ELEMENTS (dashes[0]);
          stroke->left = stroke->dash[stroke->phase];
        }
    }
}

static double
height_of (double share, TsBox box)
{
  return round (box.y + 1 + (box.height - 2) * (1 - CLAMP (share, 0, 1)));
}

void
ts_curve_build (const double *shares, guint n_columns, TsBox box, TsColour colour, guint style,
                TsScene *scene)
{
  const double *dash = dashes[style % N_DASHES];
  Stroke stroke = { scene, colour, style / N_DASHES % 2 == 0 ? 2 : 1, dash, 0, dash[0], box.x };

  if (n_columns == 0)
    return;
  stroke.y = height_of (shares[0], box);
  for (guint column = 1; column < n_columns; column++)
    {
      double y = height_of (shares[column], box);

      if (y == stroke.y)
        continue;
      draw_to (&stroke, &stroke.x, box.x + box.width * column / n_columns);
      draw_to (&stroke, &stroke.y, y);
    }
  draw_to (&stroke, &stroke.x, box.x + box.width);
}

void
ts_curve_build_swatch (TsBox box, TsColour colour, guint style, TsScene *scene)
{
  ts_curve_build ((double[]){ 0.5 }, 1, box, colour, style, scene);
}
