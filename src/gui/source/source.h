/* Places the source pane in the window, and lets lists open it. */
#pragma once

#include "gui/session/session.h"
#include "gui/widgets/list-view.h"

/* The pane becomes the second child of @paned when the session first asks for it. */
void ts_source_attach (TsSession *session, GtkPaned *paned);

/* A row of @list with a location in its text gets Show Source in its menu, and an open pane follows
 * the focus to such rows. */
void ts_source_follow_list (TsListView *list);
