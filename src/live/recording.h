/* How to run a GHC program with logging on; live/program.h runs it.
 *
 * The runtime's flags go before the program's own arguments, and not in GHCRTS, which cannot hold a
 * path with spaces and which child processes would inherit. What the program was built with is read
 * from its file, so it only ever runs once; a script or any other program is refused. */
#pragma once

#include <gio/gio.h>

#include "base/time.h"
#include "live/runtime.h"

#define TS_LOG_SUFFIX ".eventlog"
#define TS_PERF_SUFFIX ".perf.data"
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
  gboolean perf;            /* perf records too */
} TsRecordOptions;

typedef struct
{
  const char *name;
  const char *label;    /* untranslated */
  const char *flags[2]; /* the second may be NULL */
  gboolean needs_profiling;
  gboolean needs_9_2;
  gboolean needs_eras;
  gboolean needs_one_capability;
} TsRecordBreakdown;

/* Ends with a row of NULLs. */
extern const TsRecordBreakdown ts_record_breakdowns[];

typedef struct
{
  char *program; /* absolute, as are the other paths */
  char *folder;
  char *log_path;
  char *log_stem;     /* that path without TS_LOG_SUFFIX */
  char *default_stem; /* what the runtime names its files by: FOLDER/PROGRAM */
  GStrv command;
  GStrv flags; /* for the runtime, but for those that name files */
  TsRuntime runtime;
  gboolean has_time_profile;
  gboolean has_heap_profile; /* by our flags or by the user's own */
  gboolean has_perf;
} TsRecording;

/* Checks that @command can be recorded as asked, and changes nothing. It reads the whole program.
 * Relative paths start at @folder, which is NULL for the current one. @log_path is NULL for
 * PROGRAM.eventlog; it may exist if it is an eventlog, empty, or a FIFO.
 *
 * Messages name the flag to build with. A bad value in @options is a G_OPTION_ERROR. */
TsRecording *ts_recording_new (const char *const *command, const char *folder, const char *log_path,
                               const TsRecordOptions *options, GError **error);
void ts_recording_free (TsRecording *self);

const char *ts_recording_flush_warning (void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsRecording, ts_recording_free)
