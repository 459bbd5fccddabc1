/* TsFigures as sections that flow across the width. Figures with the same keys as the last ones
 * only change the text, so they can follow a drag.
 *
 * Signals:
 *   figure-activated (const char *key)   the user has followed a figure that is a link
 */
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

/* The figures with these @keys are links, if they have a value. The list is static, and ends with
 * NULL. */
void ts_figures_view_set_links (TsFiguresView *self, const char *const *keys);

/* Puts @header above the sections, which are then set smaller. It scrolls with them. */
void ts_figures_view_set_header (TsFiguresView *self, GtkWidget *header);

/* A widget of the caller's, which flows after the sections. */
void ts_figures_view_append (TsFiguresView *self, GtkWidget *widget);

/* An absent value reads "not recorded". Where the log says more than that, this puts the static
 * @text in place of those whose keys begin with @prefix. */
void ts_figures_explain_absent (TsFigures *figures, const char *prefix, const char *text);
