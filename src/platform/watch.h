/* Noticing what other processes do to files. Linux tells us; elsewhere we look. The functions that
 * make a watch return NULL and set errno on failure. */
#pragma once

#include <glib.h>

typedef struct TsFolderWatch TsFolderWatch;
typedef void (*TsNewFileFunc) (const char *name, gpointer data);

/* Calls @func, on a thread of its own, for each file that is created in @folder from now on. */
TsFolderWatch *ts_folder_watch_new (const char *folder, TsNewFileFunc func, gpointer data);

/* Returns once @func has had every file that was created before this call. */
void ts_folder_watch_free (TsFolderWatch *self);

typedef struct TsWriteWatch TsWriteWatch;

/* Tells whether anything has been written to @path since, even if it is a FIFO. */
TsWriteWatch *ts_write_watch_new (const char *path);
gboolean ts_write_watch_has_fired (const TsWriteWatch *self);
void ts_write_watch_free (TsWriteWatch *self);
