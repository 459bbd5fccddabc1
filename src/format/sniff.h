/* Says what a file is, once the parser has found that it is no eventlog. */
#pragma once

#include <glib.h>

#define TS_SNIFF_SIZE 512

/* Always sets @error. @bytes are the first TS_SNIFF_SIZE of the file, or all of it. */
void ts_sniff_explain (const guint8 *bytes, gsize size, GError **error);
