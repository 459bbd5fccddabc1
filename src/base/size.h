/* Sizes as people type them. */
#pragma once

#include <glib.h>

/* Reads "500B", "100M", "1.5 gb" or "2MiB", to the nearest byte, whatever the locale. A number
 * without a unit is no size. */
gboolean ts_size_parse (const char *text, double *bytes);
