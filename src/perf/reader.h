/* The kernel's records from a perf.data, in time order. It holds back two of perf's rounds to sort
 * them, and allocates nothing for a record. One thread uses it at a time. */
#pragma once

#include <gio/gio.h>

#include "perf/record.h"

typedef struct TsPerfReader TsPerfReader;

typedef enum
{
  TS_PERF_READ_RECORD,
  TS_PERF_READ_END,   /* damage and truncation end it too, with a warning */
  TS_PERF_READ_AGAIN, /* only from a stream: poll its descriptor for input */
  TS_PERF_READ_ERROR
} TsPerfRead;

/* Fails, and says why, in a build with THREADSCOPE_PERF off. */
gboolean ts_perf_check_support (GError **error);

/* Whether @bytes begin a perf.data, of either byte order. It takes 8. */
gboolean ts_perf_has_magic (const guint8 *bytes, gsize size);

/* Either form, from a file, a FIFO or "-", compressed or not. This reader blocks, until
 * @cancellable is cancelled. Messages leave out the path. */
TsPerfReader *ts_perf_reader_open (const char *path, GCancellable *cancellable, GError **error);

/* The pipe form, from @fd, which it takes. This reader never blocks. */
TsPerfReader *ts_perf_reader_new_stream (int fd);
void ts_perf_reader_free (TsPerfReader *self);

/* The descriptor of a stream. Poll it only after TS_PERF_READ_AGAIN. */
int ts_perf_reader_get_fd (const TsPerfReader *self);

/* Leaves out the samples and switches of CPUs other than these. */
void ts_perf_reader_keep_cpus (TsPerfReader *self, const guint *cpus, guint n_cpus);

/* @record, and what it points to, is valid until the next call. */
TsPerfRead ts_perf_reader_next (TsPerfReader *self, const TsPerfRecord **record, GError **error);

const TsPerfInfo *ts_perf_reader_get_info (const TsPerfReader *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsPerfReader, ts_perf_reader_free)
