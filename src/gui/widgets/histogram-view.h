/* A histogram of durations. A click on a bar, or Enter, shows its longest instance on the timeline;
 * the arrow keys, Home and End go from bar to bar. The signal bar-chosen follows, once the cursor
 * is at that instance. */
#pragma once

#include <gtk/gtk.h>

#include "analysis/table/histogram.h"
#include "render/canvas/theme.h"

#define TS_TYPE_HISTOGRAM_VIEW (ts_histogram_view_get_type ())
G_DECLARE_FINAL_TYPE (TsHistogramView, ts_histogram_view, TS, HISTOGRAM_VIEW, GtkBox)

/* It goes in a panel. @name is what a screen reader calls it, and the title of its image. The bars
 * have the colour of @colour_id. */
GtkWidget *ts_histogram_view_new (const char *name, TsColourId colour_id);

/* Copies both. @caption is plain text, and stands above the bars. */
void ts_histogram_view_set (TsHistogramView *self, const TsHistogram *histogram,
                            const char *caption);

/* Adds words about the panel to the caption that was just set. An image leaves them out. */
void ts_histogram_view_add_note (TsHistogramView *self, const char *note);

/* During bar-chosen: the longest of that bar. */
TsInstance ts_histogram_view_get_chosen (TsHistogramView *self);
