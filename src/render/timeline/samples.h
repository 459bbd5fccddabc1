/* Turns the runtime's occasional samples into a value for each column. */
#pragma once

#include "render/timeline/frame.h"

/* @samples are a TsTime followed by running totals. For each column, adds the rate per second of
 * each of the @n_totals at @positions to @values. A total grows evenly between its samples,
 * and with @is_from_zero also from time 0 to the first. */
void ts_samples_add_rates (const TsFrame *frame, const TsArray *samples, gboolean is_from_zero,
                           const guint *positions, guint n_totals, double *values);

/* Finds the level in each column of one quantity, which any of @gauges may have sampled: the
 * highest sample there, or else the last before it. Adds it to every @stride-th of @values. */
void ts_samples_add_levels (const TsFrame *frame, const TsGauge *const *gauges, guint n_gauges,
                            guint stride, double *values);
