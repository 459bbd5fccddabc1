/* A plain panel: one table of the list, for the selection. It is hidden while the log lacks what
 * the table needs. If the table has a column "location", a double click shows that source. */
#pragma once

#include "analysis/table/spec.h"
#include "gui/widgets/panel.h"

#define TS_TYPE_TABLE_PANEL (ts_table_panel_get_type ())
G_DECLARE_FINAL_TYPE (TsTablePanel, ts_table_panel, TS, TABLE_PANEL, TsPanel)

GtkWidget *ts_table_panel_new (TsSession *session, const TsTableSpec *spec);
