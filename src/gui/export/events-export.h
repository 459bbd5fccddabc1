/* Saves an event list as CSV or JSON. That can take minutes, so meanwhile the button that began it
 * offers to stop it. */
#pragma once

#include <gtk/gtk.h>

#include "query/event-list.h"

void ts_events_export_ask (GtkButton *button, const TsEventList *list);

/* FALSE if @button has no export under way. */
gboolean ts_events_export_stop (GtkButton *button);
