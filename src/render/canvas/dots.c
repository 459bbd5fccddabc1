#include "render/canvas/dots.h"

#define RADIUS 2.5
#define FAINT 0.55

TsPen
ts_dots_pen (TsColour colour, guint style)
{
  static const double dashes[] = { 0, 4, 1.5, 8 };

  return (TsPen){ colour, 1, dashes[style % G_N_ELEMENTS (dashes)] };
}

/* Two boxes look round at this size, and cost far less than a path. */
void
ts_dots_build_dot (TsPoint centre, TsColour colour, TsScene *scene)
{
  double x = floor (centre.x) + 0.5 - RADIUS;
  double y = floor (centre.y) + 0.5 - RADIUS;

  ts_scene_fill (scene, (TsBox){ x, y + 1, 2 * RADIUS, 2 * RADIUS - 2 }, colour);
  ts_scene_fill (scene, (TsBox){ x + 1, y, 2 * RADIUS - 2, 2 * RADIUS }, colour);
}

/* Returns the point that lies a dot's radius from @from, on the way to @to. */
static TsPoint
step_towards (TsPoint from, TsPoint to)
{
  double share = RADIUS / MAX (hypot (to.x - from.x, to.y - from.y), RADIUS);

  return (TsPoint){ from.x + share * (to.x - from.x), from.y + share * (to.y - from.y) };
}

/* Lines are painted over shapes, so a link stops short of its dots. It is opaque, because EPS has
 * no transparency. */
void
ts_dots_build_link (TsLink link, TsPen pen, const TsTheme *theme, TsScene *scene)
{
  TsPoint corner = { link.from.x, link.to.y };
  gboolean has_corner = link.is_step && fabs (link.from.y - link.to.y) > RADIUS;
  TsPoint points[] = { link.is_step && !has_corner ? corner : link.from, corner, link.to };
  guint last = has_corner ? 2 : 1;

  points[last] = link.to;
  if (link.starts_at_dot)
    points[0] = step_towards (points[0], points[1]);
  if (link.ends_at_dot)
    points[last] = step_towards (points[last], points[last - 1]);
  if (theme->palette != TS_PALETTE_BLACK_AND_WHITE)
    pen.colour = ts_colour_mix (theme->of[TS_COLOUR_BACKGROUND], pen.colour, FAINT);
  ts_scene_line (scene, points, last + 1, pen);
}

void
ts_dots_build_swatch (TsBox box, TsColour colour, guint style, TsScene *scene)
{
  double y = floor (box.y + box.height / 2) + 0.5;

  ts_scene_line (scene, (TsPoint[]){ { box.x, y }, { box.x + box.width, y } }, 2,
                 ts_dots_pen (colour, style));
  ts_dots_build_dot ((TsPoint){ box.x + box.width - RADIUS, y }, colour, scene);
}
