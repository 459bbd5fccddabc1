/* Runs a GHC program with logging on.
 *
 * The runtime's flags go before the program's own arguments, and not in GHCRTS, which cannot hold a
 * path with spaces and which child processes would inherit. What the program was built with is read
 * from its file, so it only ever runs once; a script or any other program is refused. */
#pragma once

#include <gio/gio.h>

#include "base/time.h"

#define TS_RECORD_ALL_CORES (-1)
#define TS_RECORD_MAX_CAPABILITIES 256

/* All zero is plain logging. */
typedef struct
{
  int capabilities; /* 0 leaves the number to the program */
  gboolean sparks;
  gboolean time_profile;
  const char *heap_profile; /* the name of a TsRecordBreakdown, or NULL */
  TsTime flush_interval;    /* or 0; show ts_recording_flush_warning () */
  gboolean perf;            /* the caller will have perf record too */
} TsRecordOptions;

typedef struct
{
  const char *name;
  const char *label; /* untranslated */
  const char *flag;
  gboolean needs_profiling;
  gboolean needs_9_2;
} TsRecordBreakdown;

/* Ends with a row of NULLs. */
extern const TsRecordBreakdown ts_record_breakdowns[];

typedef struct
{
  char *program; /* absolute, as are the next two */
  char *folder;
  char *log_path;
  char *perf_path; /* beside the log, or NULL without perf */
  GStrv argv;      /* with the runtime's flags */
  gboolean has_time_profile;
  /*< private >*/
  struct timespec old_log_time;
} TsRecording;

/* Checks that @command can be recorded as asked, and changes nothing. It reads the whole program.
 * Relative paths start at @folder, which is NULL for the current one. @log_path is NULL for
 * PROGRAM.eventlog; it may exist if it is an eventlog, empty, or a FIFO.
 *
 * Messages name the flag to build with. A bad value in @options is a G_OPTION_ERROR. */
TsRecording *ts_recording_new (const char *const *command, const char *folder, const char *log_path,
                               const TsRecordOptions *options, GError **error);
void ts_recording_free (TsRecording *self);

/* Starts the program. It is sent one SIGINT, on which the runtime writes out its buffers, if this
 * process ends first. */
GSubprocess *ts_recording_spawn (const TsRecording *self, GSubprocessFlags flags, GError **error);

/* The same, for a caller that arranges the program's output itself. The program is
 * out of reach of the caller's terminal. With perf it waits for ts_recording_release (). */
GSubprocess *ts_recording_launch (const TsRecording *self, GSubprocessLauncher *launcher,
                                  GError **error);

/* Lets such a @program run, or has it end without running. */
void ts_recording_release (GSubprocess *program, gboolean runs);

/* Whether the program has begun its log. An older file in its place does not count. */
gboolean ts_recording_has_log (const TsRecording *self);

/* For a program that has not: -rtsopts is the one flag that cannot be checked beforehand. */
char *ts_recording_explain_no_log (const TsRecording *self);

const char *ts_recording_flush_warning (void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsRecording, ts_recording_free)
