/* A small process that reads a FIFO once we no longer do, even if we are killed.
 *
 * The runtime opens its log for reading and writing, so it never learns that its reader has gone,
 * and would wait for ever on a full pipe. The standby is "cat": it discards the log until the
 * writer closes it. It also holds the log's header for our next reader, which takes its place. */
#pragma once

#include <glib.h>

typedef struct TsStandby TsStandby;

/* NULL if another reader of ours has @fifo, which must outlive the result. It ends any earlier
 * standby of the user's; @header gets the header that it held, or NULL. If no process can be
 * started, as outside Linux, the result only lacks its effect. */
TsStandby *ts_standby_new (int fifo, GBytes **header);

/* Call the first of these when a new log begins, and the second with all bytes that are read. */
void ts_standby_expect_header (TsStandby *self);
void ts_standby_add (TsStandby *self, const guint8 *bytes, gsize size);

/* Lets the standby start reading the FIFO, unless the writer has gone. */
void ts_standby_free (TsStandby *self);
