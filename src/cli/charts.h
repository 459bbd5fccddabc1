/* Writes a chart as a command's output. */
#pragma once

#include "cli/command.h"
#include "export/chart-image.h"

/* @look is NULL for the usual size, and the chart's own title. */
static inline gboolean
ts_invocation_write_chart (const TsInvocation *invocation, const TsChart *chart,
                           const TsImageLook *look, TsImageFormat format, GError **error)
{
  g_autofree char *source = g_filename_display_basename (invocation->arguments[0]);
  TsImageLook usual = { { TS_CHART_IMAGE_WIDTH, 0, ts_image_format_scale (format) },
                        .title = chart->title };
  g_autoptr (TsImage) image =
      ts_chart_image_new (chart, look != NULL ? look : &usual, source, error);

  return image != NULL && ts_image_write (image, format, invocation->output, error);
}
