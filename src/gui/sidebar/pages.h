/* The pages of the sidebar. Each has a file of its own. */
#pragma once

#include "gui/timeline/timeline.h"
#include "gui/widgets/panel.h"

/* The sidebar's page of what is wrong: where the time went, and a card for each finding.
 *
 * Signals:
 *   found   the first result for a log has a warning or a note
 */
#define TS_TYPE_FINDINGS_SIDEBAR (ts_findings_sidebar_get_type ())
G_DECLARE_FINAL_TYPE (TsFindingsSidebar, ts_findings_sidebar, TS, FINDINGS_SIDEBAR, TsPanel)

GtkWidget *ts_findings_sidebar_new (TsTimeline *timeline);

/* Says which of two runs it is about. NULL if there is only one. */
void ts_findings_sidebar_name_run (TsFindingsSidebar *self, const char *markup);

/* Whether to examine each log that is not large even while another page is in front. */
void ts_findings_sidebar_look_ahead (TsFindingsSidebar *self, gboolean looks_ahead);

/* Every track of the timeline, each with a box that shows or hides it. */
#define TS_TYPE_TRACKS_SIDEBAR (ts_tracks_sidebar_get_type ())
G_DECLARE_FINAL_TYPE (TsTracksSidebar, ts_tracks_sidebar, TS, TRACKS_SIDEBAR, GtkBox)

GtkWidget *ts_tracks_sidebar_new (TsTimeline *timeline);

/* The sidebar's page of the user's bookmarks and the log's markers. */
#define TS_TYPE_BOOKMARKS_SIDEBAR (ts_bookmarks_sidebar_get_type ())
G_DECLARE_FINAL_TYPE (TsBookmarksSidebar, ts_bookmarks_sidebar, TS, BOOKMARKS_SIDEBAR, GtkBox)

GtkWidget *ts_bookmarks_sidebar_new (TsTimeline *timeline);

/* The eventlogs in the open log's folder. It reads and watches the folder only while it is shown.
 */
#define TS_TYPE_FILES_SIDEBAR (ts_files_sidebar_get_type ())
G_DECLARE_FINAL_TYPE (TsFilesSidebar, ts_files_sidebar, TS, FILES_SIDEBAR, GtkBox)

GtkWidget *ts_files_sidebar_new (TsSession *session);
