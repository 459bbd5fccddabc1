/* Saves what a table or a figures view shows, as CSV or JSON. */
#pragma once

#include "gui/window/window.h"

/* Adds the command "export-table", for the view that has the focus, or else the first on show. */
void ts_table_export_attach (TsWindow *window);

/* Appends the item that exports @view, a TsTableView or a TsFiguresView. */
void ts_table_export_add_to_menu (GtkWidget *view, GtkMenu *menu);
