/* Without perf this process becomes the program, so there is nothing to relay: input, output,
 * signals, job control and the exit status are the program's own. */
#include "cli/record.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <poll.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/record-perf.h"

#define LOG_POLL_MS 10
#define LOG_PATIENCE_MS 10000
#define MIN_FLUSH_INTERVAL (10 * TS_MS) /* the runtime's tick; it takes less for "never" */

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
    {
      g_set_error_literal (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                           _ ("Put -- between --perf and the program"));
      return FALSE;
    }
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
    N_ ("Profile the heap by closure-type, info-table, cost-centre, module, description or type; "
        "also writes PROGRAM.hp"),
    N_ ("BY") },
  { "flush-interval", 0, 0, G_OPTION_ARG_FILENAME, &flush_interval,
    N_ ("Write the log out this often, for live use; this can hang the program"), N_ ("TIME") },
  G_OPTION_ENTRY_NULL,
};

const GOptionEntry *const ts_record_entries = entries + 1;

static gboolean
read_capabilities (GError **error)
{
  guint64 number;

  if (capabilities == NULL)
    return TRUE;
  if (g_ascii_strcasecmp (g_strstrip (capabilities), "all") == 0)
    options.capabilities = TS_RECORD_ALL_CORES;
  else if (g_ascii_string_to_unsigned (capabilities, 10, 1, TS_RECORD_MAX_CAPABILITIES, &number,
                                       NULL))
    options.capabilities = (int) number;
  else
    g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                 _ ("--capabilities takes a number from 1 to %d, or “all”"),
                 TS_RECORD_MAX_CAPABILITIES);
  return options.capabilities != 0;
}

static gboolean
read_flush_interval (GError **error)
{
  if (flush_interval == NULL
      || (ts_time_parse (flush_interval, &options.flush_interval, NULL)
          && options.flush_interval >= MIN_FLUSH_INTERVAL))
    return TRUE;
  g_set_error_literal (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                       _ ("--flush-interval takes a time of 10ms or more, such as 1s"));
  return FALSE;
}

TsRecording *
ts_invocation_prepare_recording (const TsInvocation *invocation, const char *log_path,
                                 GError **error)
{
  TsRecording *recording;

  if (!read_capabilities (error) || !read_flush_interval (error))
    return NULL;
  options.heap_profile = heap_profile != NULL ? g_strstrip (heap_profile) : NULL;
  recording = ts_recording_new ((const char *const *) invocation->arguments, NULL, log_path,
                                &options, error);
  if (recording != NULL && options.flush_interval > 0)
    ts_complain (_ ("warning: %s"), ts_recording_flush_warning ());
  return recording;
}

static void
complain_unless_logging (const TsRecording *recording, int program)
{
  struct pollfd ended = { .fd = program, .events = POLLIN };
  g_autofree char *cause = ts_recording_explain_no_log (recording);

  for (int waited = 0; waited < LOG_PATIENCE_MS; waited += LOG_POLL_MS)
    if (poll (&ended, 1, LOG_POLL_MS) != 0 || ts_recording_has_log (recording))
      break;
  if (!ts_recording_has_log (recording))
    ts_complain ("%s", cause);
}

/* Leaves a process that lasts until the log begins. It is a grandchild, so that the program finds
 * no child that it did not start. */
static void
leave_lookout (const TsRecording *recording)
{
  int program = (int) syscall (SYS_pidfd_open, getpid (), 0);
  pid_t child = program >= 0 ? fork () : -1;

  if (child == 0)
    {
      if (fork () == 0)
        complain_unless_logging (recording, program);
      _exit (0);
    }
  if (child > 0)
    waitpid (child, NULL, 0);
}

static gboolean
run (TsInvocation *invocation, GError **error)
{
  g_autoptr (TsRecording) recording = NULL;
  g_autofree char *log_name = NULL;

  if (g_strcmp0 (invocation->output_path, "-") == 0)
    {
      g_set_error_literal (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                           _ ("Standard output belongs to the program; name a file for the log"));
      return FALSE;
    }
  recording = ts_invocation_prepare_recording (invocation, invocation->output_path, error);
  if (recording == NULL)
    return FALSE;
  log_name = g_filename_display_name (recording->log_path);
  ts_complain (_ ("recording to %s"), log_name);
  if (options.perf)
    {
      ts_record_under_perf (recording, perf_events, error);
      return FALSE;
    }
  leave_lookout (recording);
  execv (recording->program, recording->argv);
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED, _ ("Could not start the program: %s"),
               g_strerror (errno));
  return FALSE;
}

const TsCommand ts_record_command = {
  .name = "record",
  .usage = N_ ("-- PROGRAM [ARGS]"),
  .summary = N_ ("Run a program with logging on"),
  .min_arguments = 1,
  .max_arguments = G_MAXUINT,
  .flags = TS_TAKES_OUTPUT,
  .options = entries,
  .run = run,
};
