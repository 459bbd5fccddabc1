/* One run of a recorded program, as our child: for "record", "serve" and the Record dialog alike.
 *
 * If this process ends first, the program is sent one SIGINT, on which the runtime writes out its
 * buffers. The calls that block are made one after another, on any thread; signals may be sent from
 * another thread meanwhile. */
#pragma once

#include "live/record-files.h"
#include "live/redirect.h"
#include "perf/recorder.h"
#include "perf/suspended-child.h"
#include "platform/watch.h"

typedef struct
{
  TsRecordFiles *files;
  TsSuspendedChild child; /* its pid is safe to signal until ts_program_free () */
  int status;             /* once it has ended: the exit code, or minus the signal */

  /*< private >*/
  char *name;
  char *folder;
  TsRedirect log;
  TsRedirect heap_profile;
  TsWriteWatch *fifo_watch; /* for a log that is a FIFO: readable once that has been written to */
  int lifeline;
  TsPerfRecorder *perf;
  gboolean has_run;
  gboolean has_handed_over_log;
} TsProgram;

/* All zero is a program that inherits everything, as if this process had become it. */
typedef struct
{
  int console;             /* if above 0: its output, in place of our terminal and our input */
  gboolean has_own_group;  /* so that signals to our process group do not reach it */
  gboolean is_private;     /* only the user may read its files */
  const char *log_pipe;    /* a path that it logs to, for a caller who writes the log's file */
  const char *perf_events; /* as for perf's -e */
} TsProgramOptions;

/* Claims the files, and forks a child that waits for ts_program_run (). With perf, it blocks until
 * perf is recording. */
TsProgram *ts_program_new (const TsRecording *recording, const TsProgramOptions *options,
                           GError **error);

/* Kills a program that is still running. If it never ran, the earlier files get their names back.
 */
void ts_program_free (TsProgram *self);

/* Lets the program run, and blocks until it has begun its log, or evidently will not. */
gboolean ts_program_run (TsProgram *self, GError **error);

/* For a caller of log_pipe whose file will be replaced: closes our copy if the log has begun, as
 * that would keep the space in use. */
void ts_program_hand_over_log (TsProgram *self);

gboolean ts_program_has_ended (TsProgram *self);

/* Blocks until the program has ended, and perf has finished its file. FALSE if perf failed. */
gboolean ts_program_wait (TsProgram *self, GError **error);

gboolean ts_program_has_log (const TsProgram *self);

/* For a program that has none: -rtsopts is the one flag that cannot be checked beforehand. */
char *ts_program_explain_no_log (const TsProgram *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsProgram, ts_program_free)
