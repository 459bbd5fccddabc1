/* Saves what a table or a figures view shows, as CSV or JSON. */
#pragma once

#include <gtk/gtk.h>

/* @view is a TsTableView or a TsFiguresView in a panel. */
void ts_table_export_ask (GtkWidget *view);

/* Appends the item that exports @view. */
void ts_table_export_add_to_menu (GtkWidget *view, GtkMenu *menu);
