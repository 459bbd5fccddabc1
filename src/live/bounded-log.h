/* A file that holds the recent part of a log, and is a valid log at every moment.
 *
 * The stream is appended as it comes. When the file holds twice what is to be kept, a new one takes
 * its place, with the header and the newest blocks, as in a log that was joined in mid-run. So each
 * byte is written twice, and for a moment the disk holds three times the amount. The stream is also
 * indexed and trimmed, and at its end that history replaces a file that lacks the start: only so
 * does the log keep the definitions, labels and totals from before.
 *
 * Only the user can read the file. One thread uses it at a time. */
#pragma once

#include "live/reader.h"

typedef struct TsBoundedLog TsBoundedLog;

/* Takes @fd, which is the empty file at @path, open for reading and writing. */
TsBoundedLog *ts_bounded_log_new (const char *path, int fd, guint64 kept_bytes);
void ts_bounded_log_free (TsBoundedLog *self);

/* Takes all the chunks of a reader in turn. After a failure to write, the file stays as it is until
 * TS_CHUNK_STOPPED. */
gboolean ts_bounded_log_take (TsBoundedLog *self, const TsChunk *chunk, GError **error);
