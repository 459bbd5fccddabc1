/* The renderer's colours, on the desktop's theme. */
#pragma once

#include <gtk/gtk.h>

#include "render/theme.h"

TsTheme ts_widget_read_theme (GtkWidget *widget, TsPalette palette);
