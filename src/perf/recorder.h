/* Runs `perf record` as a child, on one process and those that it starts, with context switches,
 * CPUs and a clock that can be aligned. It needs no main loop. One thread uses it at a time. */
#pragma once

#include "perf/reader.h"

typedef struct TsPerfRecorder TsPerfRecorder;

typedef struct
{
  const char *const *argv; /* a program to start, on our own standard streams; or NULL and */
  GPid pid;                /* a process that is running */
  const char *events;      /* as for perf's -e; NULL is cpu-clock */
  guint frequency;         /* samples a second, or */
  guint64 period;          /* events (for a clock, nanoseconds) a sample; both 0 for a default */
  gboolean call_chains;
  const char *output; /* the file to write; NULL streams to ts_perf_recorder_get_reader () */
  const guint *cpus;  /* for a stream: the only CPUs whose samples and switches are wanted */
  guint n_cpus;
  /* The output is written in place, and perf is killed if the calling thread ends first. */
  gboolean is_scratch;
} TsPerfOptions;

/* Blocks until perf is recording, which takes a moment; only then does a program begin to run. The
 * error passes on perf's own words. It is G_IO_ERROR_NOT_FOUND without perf or the program,
 * G_IO_ERROR_PERMISSION_DENIED if perf is not permitted, and G_IO_ERROR_NOT_SUPPORTED for an event
 * that the machine lacks. */
TsPerfRecorder *ts_perf_recorder_start (const TsPerfOptions *options, GCancellable *cancellable,
                                        GError **error);

/* Ends perf, after it has finished its file, and kills a program that it started. */
void ts_perf_recorder_free (TsPerfRecorder *self);

/* The recorded process. */
GPid ts_perf_recorder_get_pid (const TsPerfRecorder *self);

/* The stream, which the recorder owns, or NULL. It ends when perf does. */
TsPerfReader *ts_perf_recorder_get_reader (TsPerfRecorder *self);

/* Asks perf to write what it has and end, as it does when the process ends. It does not block, and
 * the process runs on. */
void ts_perf_recorder_stop (TsPerfRecorder *self);

/* Blocks until perf has ended; read a stream to its end first. FALSE if perf failed. */
gboolean ts_perf_recorder_wait (TsPerfRecorder *self, GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsPerfRecorder, ts_perf_recorder_free)
