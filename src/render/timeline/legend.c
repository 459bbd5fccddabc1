#include "render/timeline/legend.h"

#include <math.h>

#include "render/canvas/curve.h"

#define SPACING 12

static void
build_swatch (const TsKey *key, TsBox box, TsScene *scene)
{
  if (key->swatch == TS_SWATCH_HATCH)
    ts_scene_hatch (scene, box, key->colour);
  else if (key->swatch == TS_SWATCH_TICK)
    ts_scene_fill (scene, (TsBox){ box.x + box.width - 3, box.y, 3, box.height }, key->colour);
  else if (key->swatch == TS_SWATCH_CURVE)
    ts_curve_build_swatch (box, key->colour, key->style, scene);
  else
    ts_scene_fill (scene, box, key->colour);
}

double
ts_legend_build (const GArray *keys, TsFonts *fonts, TsColour text, TsBox box, TsScene *scene)
{
  double line = ts_fonts_height (fonts);
  double side = round (0.75 * line);
  double x = 0;
  double y = 0;

  for (guint i = 0; i < keys->len; i++)
    {
      const TsKey *key = &g_array_index (keys, TsKey, i);
      double swatch = key->swatch == TS_SWATCH_CURVE ? 2 * line : side;
      double width = MIN (box.width, swatch + 4 + ts_fonts_width (fonts, key->title));

      if (x + width > box.width)
        {
          x = 0;
          y += line + 4;
        }
      if (scene != NULL && y + line <= box.height)
        {
          build_swatch (key,
                        (TsBox){ box.x + x, box.y + y + round ((line - side) / 2), swatch, side },
                        scene);
          ts_scene_label (scene, box.x + x + swatch + 4, box.y + y, width - swatch - 4, text,
                          key->title);
        }
      x += width + SPACING;
    }
  return y + line;
}
