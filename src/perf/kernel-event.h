/* Events that we open in the kernel ourselves, without the perf program. Only a build with perf has
 * these. Each function fails as a system call does, with -1 and errno. */
#pragma once

#include <glib.h>
#include <linux/perf_event.h>

/* A descriptor for @attr on thread @tid while it is on @cpu. Either may be -1, for all. */
int ts_perf_kernel_event_open (const struct perf_event_attr *attr, int tid, int cpu);

/* The id that the records of @fd carry. */
int ts_perf_kernel_event_get_id (int fd, guint64 *id);

/* Sends the records of @fd to the ring of @owner, which is on the same CPU or the same thread. */
int ts_perf_kernel_event_redirect (int fd, int owner);
