/* A histogram or a plot as an image, under a title and with its axes named. */
#pragma once

#include "export/image.h"
#include "render/charts/chart.h"

#define TS_CHART_IMAGE_WIDTH 800

/* The title is that of @look. @source names the log after the chart's subtitle, or is NULL. */
TsImage *ts_chart_image_new (const TsChart *chart, const TsImageLook *look, const char *source,
                             GError **error);
