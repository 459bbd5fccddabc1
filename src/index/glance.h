/* A look at a log for a list of files, at a cost that does not grow with the log. */
#pragma once

#include <gio/gio.h>

#include "index/snapshot.h"

/* A snapshot that is good for its capabilities, its span and its metadata alone; or NULL. A
 * compressed log has to be read whole. */
TsSnapshot *ts_glance (const char *path, GCancellable *cancellable);
