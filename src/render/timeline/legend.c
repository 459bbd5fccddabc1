#include "render/timeline/legend.h"

#include <math.h>

#include "render/canvas/curve.h"

#define SPACING 12

static void
build_swatch (const TsLegendEntry *entry, TsBox box, TsScene *scene)
{
  if (entry->swatch == TS_SWATCH_HATCH)
    ts_scene_hatch (scene, box, entry->colour);
  else if (entry->swatch == TS_SWATCH_TICK)
    ts_scene_fill (scene, (TsBox){ box.x + box.width - 3, box.y, 3, box.height }, entry->colour);
  else if (entry->swatch == TS_SWATCH_CURVE)
    ts_curve_build_swatch (box, entry->colour, entry->style, scene);
  else
    ts_scene_fill (scene, box, entry->colour);
}

double
ts_legend_build (const GArray *legend, TsFonts *fonts, TsColour text, TsBox box, TsScene *scene)
{
  double line = ts_fonts_height (fonts);
  double side = round (0.75 * line);
  double x = 0;
  double y = 0;

  for (guint i = 0; i < legend->len; i++)
    {
      const TsLegendEntry *entry = &g_array_index (legend, TsLegendEntry, i);
      double swatch = entry->swatch == TS_SWATCH_CURVE ? 2 * line : side;
      double width = MIN (box.width, swatch + 4 + ts_fonts_width (fonts, entry->title));

      if (x + width > box.width)
        {
          x = 0;
          y += line + 4;
        }
      if (scene != NULL && y + line <= box.height)
        {
          build_swatch (entry,
                        (TsBox){ box.x + x, box.y + y + round ((line - side) / 2), swatch, side },
                        scene);
          ts_scene_label (scene, box.x + x + swatch + 4, box.y + y, width - swatch - 4, text,
                          entry->title);
        }
      x += width + SPACING;
    }
  return y + line;
}
