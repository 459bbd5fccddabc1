/* Places the source pane in the window, and lets lists open it. */
#pragma once

#include "gui/session/session.h"
#include "gui/widgets/list-view.h"

/* Wraps @timeline, beside which the pane is made when the session first asks for it. */
GtkWidget *ts_source_wrap (TsSession *session, GtkWidget *timeline);

/* A row of @list with a location in its text gets Show Source in its menu, and an open pane follows
 * the focus to such rows. */
void ts_source_follow_list (TsListView *list);
