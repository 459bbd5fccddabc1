/* The Details tab. It is there only while an item is chosen: it then comes to the front, and when
 * it closes, the tab that was in front returns.
 *
 * Signals:
 *   show-findings   the link to a finding has been followed
 */
#pragma once

#include <gtk/gtk.h>

#include "gui/session/session.h"

#define TS_TYPE_DETAILS_PANE (ts_details_pane_get_type ())
G_DECLARE_FINAL_TYPE (TsDetailsPane, ts_details_pane, TS, DETAILS_PANE, GtkBox)

/* Adds the tab to @panels, which owns it, and its commands to the window's @actions. */
TsDetailsPane *ts_details_pane_attach (GtkNotebook *panels, TsSession *session,
                                       GActionMap *actions);

/* It also shows the items of @other, the run that is compared; or of no other, with NULL. */
void ts_details_pane_set_other (TsDetailsPane *self, TsSession *other);
