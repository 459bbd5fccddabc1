/* A large figure over its caption. It is a button, which leads to what the figure measures. */
#pragma once

#include <gtk/gtk.h>

#define TS_TYPE_LEADING_FIGURE (ts_leading_figure_get_type ())
G_DECLARE_FINAL_TYPE (TsLeadingFigure, ts_leading_figure, TS, LEADING_FIGURE, GtkButton)

/* It is hidden until the caller shows it. */
GtkWidget *ts_leading_figure_new (const char *caption);

void ts_leading_figure_set_value (TsLeadingFigure *self, const char *value);
