/* What the window saves to a file. Each _ask function shows the Save dialog. */
#pragma once

#include "export/timeline-image.h"
#include "gui/timeline/timeline.h"
#include "profile/views.h"
#include "query/event-list.h"

/* If @timeline is compared with another, these two show both; @is_after says which it is. The
 * dialog starts from @last_size, unless that is zero, and stores the user's choice there. */
void ts_timeline_export_ask (TsTimeline *timeline, gboolean is_after, TsImageSize *last_size);
void ts_timeline_export_copy (TsTimeline *timeline, gboolean is_after);

/* The HTML report of the session's scope. */
void ts_report_export_ask (TsTimeline *timeline);

/* A part of the open log, as an eventlog. */
void ts_eventlog_export_ask (TsTimeline *timeline, const TsScope *scope);

/* CSV or JSON. That can take minutes, so meanwhile @button offers to stop it. */
void ts_events_export_ask (GtkButton *button, const TsEventList *list);

/* FALSE if @button has no export under way. */
gboolean ts_events_export_stop (GtkButton *button);

/* Gives @button a menu whose items save the samples of the scope. @choice must outlive it. */
void ts_profile_export_attach (GtkMenuButton *button, const TsProfileChoice *choice);
