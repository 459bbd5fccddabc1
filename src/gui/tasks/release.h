/* Frees large objects on another thread. Giving a gigabyte back to the system would hold up the UI
 * thread for many frames. */
#pragma once

#include <glib.h>

/* Calls @destroy on @data, unless it is NULL, on another thread. */
void ts_release_in_background (gpointer data, GDestroyNotify destroy);

/* These do the same for the objects that can keep a log in memory. */
void ts_release_snapshot (gpointer snapshot);
void ts_release_scope (gpointer scope);
void ts_release_filter (gpointer filter);
void ts_release_matches (gpointer matches);
