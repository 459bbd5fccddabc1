/* Giving a gigabyte back to the system takes many frames, so the UI thread has a worker do it. */
#pragma once

#include <glib.h>

/* Calls @destroy on @data, unless it is NULL, on another thread. */
void ts_release_in_background (gpointer data, GDestroyNotify destroy);

/* The same for what holds a log. */
void ts_release_snapshot (gpointer snapshot);
void ts_release_threads (gpointer threads);
void ts_release_scope (gpointer scope);
void ts_release_filter (gpointer filter);
void ts_release_matches (gpointer matches);
