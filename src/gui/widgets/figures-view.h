/* TsFigures as sections that flow across the width. Figures with the same keys as the last ones
 * only change the text, so they can follow a drag. */
#pragma once

#include <gtk/gtk.h>

#include "analysis/table/figures.h"

#define TS_TYPE_FIGURES_VIEW (ts_figures_view_get_type ())
G_DECLARE_FINAL_TYPE (TsFiguresView, ts_figures_view, TS, FIGURES_VIEW, GtkScrolledWindow)

GtkWidget *ts_figures_view_new (void);

/* NULL empties the view. Tables without rows are left out. */
void ts_figures_view_set_figures (TsFiguresView *self, const TsFigures *figures);

/* NULL if the view is empty. */
TsFigures *ts_figures_view_copy_figures (TsFiguresView *self);

/* A widget of the caller's, which flows after the sections. */
void ts_figures_view_append (TsFiguresView *self, GtkWidget *widget);

/* An absent value reads "not recorded". Where the log says more than that, this puts the static
 * @text in place of those whose keys begin with @prefix. */
void ts_figures_explain_absent (TsFigures *figures, const char *prefix, const char *text);
