/* The sidebar's page of what is wrong: where the time went, and a card for each finding. */
#pragma once

#include "gui/timeline/timeline.h"
#include "gui/widgets/panel.h"

#define TS_TYPE_FINDINGS_SIDEBAR (ts_findings_sidebar_get_type ())
G_DECLARE_FINAL_TYPE (TsFindingsSidebar, ts_findings_sidebar, TS, FINDINGS_SIDEBAR, TsPanel)

/* Its name in the sidebar must be "findings". */
GtkWidget *ts_findings_sidebar_new (TsTimeline *timeline);

/* Says which of two runs it is about. NULL if there is only one. */
void ts_findings_sidebar_name_run (TsFindingsSidebar *self, const char *markup);
