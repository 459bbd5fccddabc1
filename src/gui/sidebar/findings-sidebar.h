/* The sidebar's page of what is wrong: where the time went, and a card for each finding.
 *
 * Signals:
 *   found   the first result for a log has a warning or a note
 */
#pragma once

#include "gui/timeline/timeline.h"
#include "gui/widgets/panel.h"

#define TS_TYPE_FINDINGS_SIDEBAR (ts_findings_sidebar_get_type ())
G_DECLARE_FINAL_TYPE (TsFindingsSidebar, ts_findings_sidebar, TS, FINDINGS_SIDEBAR, TsPanel)

GtkWidget *ts_findings_sidebar_new (TsTimeline *timeline);

/* Says which of two runs it is about. NULL if there is only one. */
void ts_findings_sidebar_name_run (TsFindingsSidebar *self, const char *markup);

/* Whether to examine each log that is not large even while another page is in front. */
void ts_findings_sidebar_look_ahead (TsFindingsSidebar *self, gboolean looks_ahead);
