/* A button for each of the logs opened last. The desktop's list of recent files stores them. */
#pragma once

#include <gtk/gtk.h>

/* For the "map" signal of @box. The desktop's list can be long, so a window that opens on a log
 * does not wait for it. */
void ts_recent_list_fill (GtkWidget *box);

void ts_recent_list_remember (const char *path);
