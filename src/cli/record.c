#include "cli/record.h"

#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/relay.h"
#include "live/project.h"

#define MIN_FLUSH_INTERVAL                                                                         \
  (10 * TS_MS) /* the runtime's tick; it reads a shorter interval as "never" */

static TsRecordOptions options;
static char *capabilities;
static char *heap_profile;
static char *flush_interval;
static char *perf_events;

static gboolean
read_perf (const char *name, const char *value, gpointer data, GError **error)
{
  g_auto (GStrv) words = g_strsplit_set (value != NULL ? value : "", " \t", -1);
  g_autofree char *events = g_strjoinv ("", words);
  g_autofree char *program = value != NULL ? g_find_program_in_path (value) : NULL;

  if (program != NULL)
    return ts_usage_error (error, _ ("Put -- between --perf and the program"));
  options.perf = TRUE;
  g_free (perf_events);
  perf_events = *events != '\0' ? g_steal_pointer (&events) : NULL;
  return TRUE;
}

static const GOptionEntry entries[] = {
  { "perf", 0, G_OPTION_FLAG_OPTIONAL_ARG, G_OPTION_ARG_CALLBACK,
    G_GNUC_EXTENSION (gpointer) read_perf,
    N_ ("Also run Linux perf, on these events or else cpu-clock; writes PROGRAM.perf.data"),
    N_ ("EVENTS") },
  { "capabilities", 0, 0, G_OPTION_ARG_FILENAME, &capabilities,
    N_ ("Run on this many capabilities, or “all” for one a core"), N_ ("N") },
  { "sparks", 0, 0, G_OPTION_ARG_NONE, &options.sparks, N_ ("Log every spark"), NULL },
  { "time-profile", 0, 0, G_OPTION_ARG_NONE, &options.time_profile,
    N_ ("Sample cost-centre stacks; also writes PROGRAM.prof"), NULL },
  { "heap-profile", 0, 0, G_OPTION_ARG_FILENAME, &heap_profile,
    N_ ("Profile the heap by closure-type, info-table, cost-centre, module, description, type, "
        "retainer, biography or era; also writes PROGRAM.hp"),
    N_ ("BY") },
  { "flush-interval", 0, 0, G_OPTION_ARG_FILENAME, &flush_interval,
    N_ ("Write the log out this often, for live use; this can hang the program"), N_ ("TIME") },
  G_OPTION_ENTRY_NULL,
};

const GOptionEntry *const ts_record_entries = entries + 1;

static gboolean
read_options (GError **error)
{
  guint64 number = 0;

  if (capabilities != NULL && g_ascii_strcasecmp (g_strstrip (capabilities), "all") == 0)
    options.capabilities = TS_RECORD_ALL_CORES;
  else if (capabilities == NULL
           || g_ascii_string_to_unsigned (capabilities, 10, 1, TS_RECORD_MAX_CAPABILITIES, &number,
                                          NULL))
    options.capabilities = (int) number;
  else
    return ts_usage_error (error, _ ("--capabilities takes a number from 1 to %d, or “all”"),
                           TS_RECORD_MAX_CAPABILITIES);
  if (flush_interval != NULL
      && (!ts_time_parse (flush_interval, &options.flush_interval, NULL)
          || options.flush_interval < MIN_FLUSH_INTERVAL))
    return ts_usage_error (error, _ ("--flush-interval takes a time of 10ms or more, such as 1s"));
  options.heap_profile = heap_profile != NULL ? g_strstrip (heap_profile) : NULL;
  return TRUE;
}

TsRecording *
ts_invocation_prepare_recording (const TsInvocation *invocation, const char *log_path,
                                 GError **error)
{
  g_auto (GStrv) command = NULL;
  TsRecording *recording;

  if (!read_options (error)
      || (command = ts_project_resolve_command (&(TsProject){ 0 },
                                                (const char *const *) invocation->arguments, error))
             == NULL)
    return NULL;
  recording = ts_recording_new ((const char *const *) command, NULL, log_path, &options, error);
  if (recording != NULL && options.flush_interval > 0)
    ts_complain (_ ("warning: %s"), ts_recording_flush_warning ());
  return recording;
}

TsProgram *
ts_record_prepare_program (const TsRecording *recording, TsProgramOptions how, GError **error)
{
  TsProgram *program;

  /* If a standard stream is closed, the log would be opened with its descriptor, and our messages
   * would be written into the log. */
  for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
    if (fcntl (fd, F_GETFD) < 0)
      (void) open ("/dev/null", O_RDWR | O_CLOEXEC);
  how.has_own_group = ts_relay_needs_own_group ();
  how.perf_events = perf_events;
  program = ts_program_new (recording, &how, error);
  /* If our caller ignores this signal, the kernel would discard the program's status. */
  (void) signal (SIGCHLD, SIG_DFL);
  return program;
}

void
ts_record_announce (const TsProgram *program)
{
  const TsRecordFiles *files = program->files;
  g_autofree char *name = g_filename_display_name (files->log_path);
  g_autofree char *previous =
      files->previous_log != NULL ? g_filename_display_basename (files->previous_log) : NULL;

  if (previous != NULL)
    ts_complain (_ ("the previous log is now %s"), previous);
  ts_complain (_ ("recording to %s"), name);
}

void
ts_record_check_log (const TsProgram *program)
{
  g_autofree char *no_log = ts_program_explain_no_log (program);

  if (!ts_program_has_log (program))
    ts_complain ("%s", no_log);
}

static char *
quote (const char *path)
{
  g_autofree char *name = g_filename_display_name (path);

  return g_regex_match_simple ("^[\\w/.+-]+$", name, 0, 0) ? g_steal_pointer (&name)
                                                           : g_shell_quote (name);
}

static void
wait_for_program (TsProgram *program)
{
  const TsRecordFiles *files = program->files;
  g_autoptr (GError) error = NULL;

  ts_record_check_log (program);
  if (!ts_program_wait (program, &error))
    ts_complain ("%s", error->message);
  else if (files->perf_path != NULL && ts_program_has_log (program))
    {
      g_autofree char *log = quote (files->log_path);
      g_autofree char *perf = quote (files->perf_path);

      ts_complain (_ ("to open both: threadscope %s %s"), log, perf);
    }
}

/* @status becomes the program's exit code, or minus its signal. */
static gboolean
record (const TsRecording *recording, int *status, GError **error)
{
  g_autoptr (TsProgram) program =
      ts_record_prepare_program (recording, (TsProgramOptions){ 0 }, error);
  TsRelay *relay = program != NULL ? ts_relay_start (program->child.pid, error) : NULL;
  gboolean has_run;

  if (relay == NULL)
    return FALSE;
  ts_record_announce (program);
  has_run = ts_program_run (program, error);
  if (has_run)
    wait_for_program (program);
  *status = ts_relay_finish (relay, program->status);
  return has_run;
}

static gboolean
run (TsInvocation *invocation, GError **error)
{
  g_autoptr (TsRecording) recording = NULL;
  int status;

  if (g_strcmp0 (invocation->output_path, "-") == 0)
    return ts_usage_error (error,
                           _ ("Standard output belongs to the program; name a file for the log"));
  recording = ts_invocation_prepare_recording (invocation, invocation->output_path, error);
  if (recording == NULL || !record (recording, &status, error))
    return FALSE;
  g_clear_pointer (&recording, ts_recording_free);
  exit (ts_relay_mirror (status));
}

const TsCommand ts_record_command = {
  .name = "record",
  .usage = N_ ("-- PROGRAM [ARGS]"),
  .summary = N_ ("Run a program with logging on"),
  .min_arguments = 1,
  .max_arguments = G_MAXUINT,
  .flags = TS_TAKES_LOG_NAME,
  .options = entries,
  .run = run,
};
