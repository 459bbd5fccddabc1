/* Sizes as people type them. */
#pragma once

#include "base/units.h"

/* Reads "500B", "100M", "1.5 gb" or "2MiB", to the nearest byte, whatever the locale. A number
 * without a unit is no size. */
gboolean ts_size_parse (const char *text, double *bytes);

/* In powers of 1024, which is how the runtime reads its flags: -A8m is "8 MiB". */
TsFormatted ts_format_binary_size (double bytes);
