/* A dashed line through one value for each column. It is made of boxes, which the painter writes
 * straight into the pixels: Cairo is slow to stroke a line that jumps in every column. */
#pragma once

#include "render/canvas/scene.h"

/* Styles below this number all differ in dash or in thickness. Style 0 is solid. */
#define TS_CURVE_STYLES 16

/* Each of @shares is a column's value, as a share of the height of @box. */
void ts_curve_build (const double *shares, guint n_columns, TsBox box, TsColour colour, guint style,
                     TsScene *scene);

/* Draws the legend's sample of a curve: a horizontal line through the middle of @box. */
void ts_curve_build_swatch (TsBox box, TsColour colour, guint style, TsScene *scene);
