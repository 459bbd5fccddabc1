/* Finds the visible buttons, combo boxes, column headings and menu items, with the names that users
 * know them by. */
#pragma once

#include <gtk/gtk.h>

/* Takes @title, which is such as "Profile: Call Tree". */
typedef void (*TsControlFunc) (GtkWidget *control, char *title, gpointer data);

/* Calls @func for each control inside @widget, which may be a closed menu. @place names @widget, or
 * is NULL. */
void ts_controls_foreach (GtkWidget *widget, const char *place, TsControlFunc func, gpointer data);

/* Activates @control as a click would. */
void ts_control_use (GtkWidget *control);

/* Returns the title of a page of a GtkNotebook or a GtkStack, or NULL. */
char *ts_page_dup_title (GtkWidget *page);

/* Takes @name. */
char *ts_title_in_place (const char *place, char *name);
