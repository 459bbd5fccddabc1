/* Bytes from a file, a pipe or standard input, decompressed if need be. They are read, never
 * mapped: running the program again truncates the same file. */
#pragma once

#include <gio/gio.h>

#include "base/text.h"
#include "base/time.h"

typedef struct TsSource TsSource;

/* @path may be "-". Cancelling ends any wait for a pipe. Messages leave out the path. */
TsSource *ts_source_open (const char *path, GCancellable *cancellable, GError **error);
void ts_source_free (TsSource *source);

/* The next bytes, valid until the next call. A size of 0 is the end. Compressed data that is cut
 * short or damaged gives all that it can, and then fails with G_IO_ERROR_INVALID_DATA. */
gboolean ts_source_read (TsSource *source, const guint8 **bytes, gsize *size, GError **error);

/* Before the first read: at least the first @size bytes, if there are that many. They are valid
 * until the next call, and reading still gives them, and any failure. */
TsText ts_source_peek (TsSource *source, gsize size);

/* Has reading call @func before it goes on waiting for a pipe that has been silent for a while. */
void ts_source_on_idle (TsSource *source, void (*func) (gpointer data), gpointer data);

/* The share of the file read so far, or -1 if its size is unknown. */
double ts_source_get_progress (const TsSource *source);

/* The blocks (TsBlock) from @offset on, going by their markers alone. NULL if the source cannot
 * seek, or has too many blocks to visit quickly. */
GArray *ts_source_list_blocks (const TsSource *source, guint64 offset);

/* For a source that can list its blocks. Returns how many bytes there were. */
gsize ts_source_read_at (const TsSource *source, guint64 offset, guint8 *bytes, gsize size);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsSource, ts_source_free)
