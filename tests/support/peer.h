/* Debian's ghc-events, the outside reader of the logs that we write. */
#pragma once

#include <glib.h>

/* What `ghc-events show` prints, grouped by @grouping unless that is NULL. NULL if it fails. */
char *ts_test_peer_show (const char *grouping, const char *path);

/* Replaces each match of @pattern in @text, byte by byte. */
void ts_test_replace (char **text, const char *pattern, const char *replacement);

/* The lines that begin with a time. */
guint ts_test_count_listed (const char *listing);
