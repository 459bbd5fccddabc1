/* A look at a log for a list of files, in memory that does not grow with the log. */
#pragma once

#include <gio/gio.h>

#include "index/snapshot.h"

/* A snapshot that is good for its capabilities, its span and its metadata alone; or NULL. A
 * compressed log is unpacked to its end, which takes time. */
TsSnapshot *ts_glance (const char *path, GCancellable *cancellable);
