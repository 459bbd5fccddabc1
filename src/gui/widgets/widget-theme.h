/* The renderer's colours, on the desktop's theme. */
#pragma once

#include <gtk/gtk.h>

#include "render/canvas/painter.h"

TsTheme ts_widget_read_theme (GtkWidget *widget, TsPalette palette);

/* Covers all of @widget, from its draw handler. */
void ts_widget_paint_scene (GtkWidget *widget, cairo_t *cr, const TsScene *scene,
                            const TsTheme *theme, TsFonts *fonts);

void ts_widget_set_class (gpointer widget, const char *name, gboolean has_it);
