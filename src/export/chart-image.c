#include "export/chart-image.h"

#include <glib/gi18n-lib.h>

#define MARGIN 6
#define USUAL_SHAPE 0.45 /* a plot's height for its width */
#define LEAST_LINES 6    /* of a plot */
#define MOST_LINES 50    /* of a plot whose height nobody has chosen */

static char *
join_subtitle (const TsChart *chart, const char *source)
{
  if (chart->subtitle == NULL || source == NULL)
    return g_strdup (source != NULL ? source : chart->subtitle);
  return g_strjoin (" · ", chart->subtitle, source, NULL);
}

/* The upright axis is named above it, where the name can be read without turning it. */
static void
name_axes (const TsChart *chart, TsBox plot, TsImage *image)
{
  TsColour ink = image->theme.of[TS_COLOUR_TEXT];
  TsFonts *bold = ts_fonts_in_style (image->fonts, TS_TEXT_BOLD);
  double room = plot.width - 2 * MARGIN;
  double x = MAX (MARGIN, (plot.width - ts_fonts_width (bold, chart->x_label)) / 2);

  ts_scene_label (image->scene, MARGIN, plot.y - ts_fonts_height (bold) - 2, room, ink,
                  chart->y_label)
      ->style = TS_TEXT_BOLD;
  ts_scene_label (image->scene, x, plot.y + plot.height, room, ink, chart->x_label)->style =
      TS_TEXT_BOLD;
}

TsImage *
ts_chart_image_new (const TsChart *chart, const TsImageLook *look, const char *source,
                    GError **error)
{
  g_autoptr (TsImage) image = ts_image_new (look->palette, look->size);
  g_autofree char *subtitle = join_subtitle (chart, source);
  double line = ts_fonts_height (image->fonts);
  TsChartArea area = {
    &image->theme, image->fonts, { .width = look->size.width }, look->size.scale
  };
  double around;

  if (!ts_image_size_check (look->size, error))
    return NULL;
  area.box.y = MAX (MARGIN, ts_image_add_title (image, look->title, subtitle)) + line + 2;
  around = area.box.y + line + MARGIN;
  if (look->size.height > 0 && look->size.height < around + LEAST_LINES * line)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                   _ ("This chart needs a height of at least %d"),
                   (int) ceil (around + LEAST_LINES * line));
      return NULL;
    }
  if (look->size.height > 0)
    area.box.height = look->size.height - around;
  else if (chart->class->measure != NULL)
    area.box.height = chart->class->measure (chart->data, &area);
  else
    area.box.height = MIN (round (USUAL_SHAPE * area.box.width), MOST_LINES * line);
  image->size.height = (int) ceil (around + area.box.height);
  if (!ts_image_size_check (image->size, error))
    return NULL;
  chart->class->build (chart->data, &area, image->scene);
  name_axes (chart, area.box, image);
  return g_steal_pointer (&image);
}
