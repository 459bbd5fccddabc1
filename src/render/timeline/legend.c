#include "render/timeline/legend.h"

#include <math.h>

#include "render/canvas/curve.h"
#include "render/canvas/dots.h"

#define SPACING 12
#define GAP 4

static void
build_swatch (const TsLegendEntry *entry, TsColour text, TsBox box, TsScene *scene)
{
  if (entry->swatch == TS_SWATCH_HATCH)
    ts_scene_hatch (scene, box, entry->colour);
  else if (entry->swatch == TS_SWATCH_TICK)
    ts_scene_fill (scene, (TsBox){ box.x + box.width - 3, box.y, 3, box.height }, entry->colour);
  else if (entry->swatch == TS_SWATCH_CURVE)
    ts_curve_build_swatch (box, entry->colour, entry->style, scene);
  else if (entry->swatch == TS_SWATCH_SAMPLES)
    ts_dots_build_swatch (box, entry->colour, entry->style, scene);
  else if ((entry->colour ^ text) == 0xffffff)
    {
      /* In black and white, only a frame can show the colour of the background. */
      ts_scene_fill (scene, box, text);
      ts_scene_fill (scene, (TsBox){ box.x + 1, box.y + 1, box.width - 2, box.height - 2 },
                     entry->colour);
    }
  else
    ts_scene_fill (scene, box, entry->colour);
}

static double
swatch_width (const TsLegendEntry *entry, double line)
{
  return entry->swatch == TS_SWATCH_CURVE     ? 2 * line
         : entry->swatch == TS_SWATCH_SAMPLES ? round (1.2 * line)
                                              : round (0.75 * line);
}

double
ts_legend_entry_width (const TsLegendEntry *entry, TsFonts *fonts)
{
  return swatch_width (entry, ts_fonts_height (fonts)) + GAP + ts_fonts_width (fonts, entry->title);
}

void
ts_legend_build_entry (const TsLegendEntry *entry, TsFonts *fonts, TsColour text, TsBox box,
                       TsScene *scene)
{
  double line = ts_fonts_height (fonts);
  double side = round (0.75 * line);
  double swatch = swatch_width (entry, line);

  build_swatch (entry, text, (TsBox){ box.x, box.y + round ((line - side) / 2), swatch, side },
                scene);
  ts_scene_label (scene, box.x + swatch + GAP, box.y, box.width - swatch - GAP, text, entry->title);
}

double
ts_legend_build (const GArray *legend, TsFonts *fonts, TsColour text, TsBox box, TsScene *scene)
{
  double line = ts_fonts_height (fonts);
  double x = 0;
  double y = 0;

  for (guint i = 0; i < legend->len; i++)
    {
      const TsLegendEntry *entry = &g_array_index (legend, TsLegendEntry, i);
      double width = MIN (box.width, ts_legend_entry_width (entry, fonts));

      if (x + width > box.width)
        {
          x = 0;
          y += line + TS_LEGEND_LEADING;
        }
      if (scene != NULL && y + line <= box.height)
        ts_legend_build_entry (entry, fonts, text, (TsBox){ box.x + x, box.y + y, width }, scene);
      x += width + SPACING;
    }
  return y + line;
}
