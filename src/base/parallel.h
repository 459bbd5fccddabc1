/* Work that every core shares. */
#pragma once

#include <glib.h>

/* Calls @func on up to @most threads at once, of which the caller's is one, and waits for them. */
void ts_run_in_parallel (const char *name, gsize most, GThreadFunc func, gpointer data);
