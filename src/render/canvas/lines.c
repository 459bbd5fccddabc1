#include "render/canvas/lines.h"

#define HEAD_LENGTH 6
#define HEAD_SPREAD 0.45 /* in radians, to each side */

static void
paint_head (TsPoint from, TsPoint tip, cairo_t *cr)
{
  double angle = atan2 (from.y - tip.y, from.x - tip.x);

  cairo_move_to (cr, tip.x, tip.y);
  for (int side = -1; side <= 1; side += 2)
    cairo_line_to (cr, tip.x + HEAD_LENGTH * cos (angle + side * HEAD_SPREAD),
                   tip.y + HEAD_LENGTH * sin (angle + side * HEAD_SPREAD));
  cairo_fill (cr);
}

void
ts_paint_lines (const TsScene *scene, cairo_t *cr)
{
  cairo_save (cr);
  cairo_set_line_join (cr, CAIRO_LINE_JOIN_BEVEL);
  for (guint i = 0; i < scene->lines->len; i++)
    {
      const TsLine *line = &g_array_index (scene->lines, TsLine, i);
      const TsPoint *points = &g_array_index (scene->points, TsPoint, line->first_point);

      ts_colour_set_source (line->pen.colour, cr);
      cairo_set_line_width (cr, line->pen.width);
      cairo_set_dash (cr, &line->pen.dash, line->pen.dash > 0, 0);
      cairo_new_path (cr);
      for (guint k = 0; k < line->n_points; k++)
        cairo_line_to (cr, points[k].x, points[k].y);
      cairo_stroke (cr);
      if (line->pen.has_arrowhead)
        paint_head (points[line->n_points - 2], points[line->n_points - 1], cr);
    }
  cairo_restore (cr);
}
