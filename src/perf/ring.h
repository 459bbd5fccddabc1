/* Reads the buffer into which the kernel writes an event's records. It never blocks, and allocates
 * nothing for a record. Only a build with perf has it. One thread uses it at a time. */
#pragma once

#include "perf/reader.h"

typedef struct TsPerfRing TsPerfRing;

/* Maps @n_pages of records, a power of two, and leaves @fd to the caller. NULL sets errno. */
TsPerfRing *ts_perf_ring_new (int fd, guint n_pages);
void ts_perf_ring_free (TsPerfRing *self);

/* Takes the oldest record, of an event in @info, or gives TS_PERF_READ_AGAIN. What @record points
 * to is valid until the next call. After an error, reading goes on with later records. */
TsPerfRead ts_perf_ring_next (TsPerfRing *self, const TsPerfInfo *info, TsPerfRecord *record,
                              GError **error);
