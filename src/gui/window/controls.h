/* The buttons, choices, column headings and menu items that show, by the names that users know. */
#pragma once

#include <gtk/gtk.h>

/* Takes @title, which is such as "Profile: Call Tree". */
typedef void (*TsControlFunc) (GtkWidget *control, char *title, gpointer data);

/* Those inside @widget, which may be a menu that is closed. @place names it, or is NULL. */
void ts_controls_foreach (GtkWidget *widget, const char *place, TsControlFunc func, gpointer data);

/* As a click would. */
void ts_control_use (GtkWidget *control);

/* Of a page of a GtkNotebook or a GtkStack, or NULL. */
char *ts_page_dup_title (GtkWidget *page);

/* Takes @name. */
char *ts_title_in_place (const char *place, char *name);
