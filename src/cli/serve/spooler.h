/* The process between a served program and the server, which bounds the disk that the log takes.
 *
 * The program logs to a pipe. The spooler reads that without pause, keeps the recent part in the
 * log's file, and sends it all on to the server. So the program never waits for the server, and its
 * last events reach the file even if the server is killed. If the spooler is killed, a standby
 * reads the pipe. */
#pragma once

#include "live/live.h"
#include "live/program.h"

typedef struct
{
  char *pipe_path; /* for TsProgramOptions.log_pipe */

  /*< private >*/
  int pipe; /* open here too, so that its path is good for as long as the server lives */
  GPid pid;
  int control;
} TsSpooler;

TsSpooler *ts_spooler_new (GError **error);

/* Waits for the process to end. */
void ts_spooler_free (TsSpooler *self);

/* Forks the process, so call it before starting any thread. Returns what it sends. */
TsLive *ts_spooler_start (TsSpooler *self, const TsRecordFiles *files, const TsKeep *keep,
                          GError **error);

/* For when the program has ended. Blocks until the file and @live have all that it wrote. */
void ts_spooler_finish (TsSpooler *self, TsLive *live);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsSpooler, ts_spooler_free)
