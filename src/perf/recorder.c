/* perf always attaches to a process, and never starts it: then it shares neither the program's
 * output nor its terminal's signals, and stopping it does not kill the program. */
#include "perf/recorder.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <glib/gi18n-lib.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/system-error.h"
#include "perf/kernel-event.h"
#include "perf/suspended-child.h"

#define CONTROL_FD 3
#define CONTROL_OPTION "--control=fd:3,3"
#define DEFAULT_FREQUENCY 999 /* out of step with timers */
#define MAX_COMPLAINT 4096

struct TsPerfRecorder
{
  GPid pid;
  TsSuspendedChild program;
  GSubprocess *perf;
  int control;
  int complaints; /* perf's standard error: a file, so that it never blocks */
  TsPerfReader *reader;
  char *draft; /* an older file stays until perf is known to work */
};

/* Asked for cycles on a machine that cannot count them, perf quietly records a clock. */
static gboolean
check_cycles (const char *events, GError **error)
{
  struct perf_event_attr attr = { .exclude_kernel = 1, .disabled = 1 };
  int fd;

  if (events == NULL
      || !g_regex_match_simple ("(^|[,{])\\s*(cpu-)?cycles\\b", events, G_REGEX_RAW, 0))
    return TRUE;
  fd = ts_perf_kernel_event_open (&attr, 0, -1);
  if (fd >= 0)
    close (fd);
  if (fd >= 0 || (errno != ENOENT && errno != ENXIO))
    return TRUE;
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                       _ ("The cycles event is not supported: this machine has no such counter"));
  return FALSE;
}

static GPtrArray *
build_argv (const TsPerfRecorder *self, const char *perf, const TsPerfOptions *options)
{
  static const char *const always[] = {
    "record",       "--clockid=CLOCK_MONOTONIC", "--switch-events",
    "--sample-cpu", "--no-buildid-cache",        "--no-bpf-event",
    CONTROL_OPTION,
  };
  const char *output = self->draft != NULL ? self->draft : options->output;
  GPtrArray *argv = g_ptr_array_new_with_free_func (g_free);
  guint frequency =
      options->frequency == 0 && options->events == NULL ? DEFAULT_FREQUENCY : options->frequency;

  g_ptr_array_add (argv, g_strdup (perf));
  for (guint i = 0; i < G_N_ELEMENTS (always); i++)
    g_ptr_array_add (argv, g_strdup (always[i]));
  g_ptr_array_add (argv, g_strdup_printf ("--pid=%d", self->pid));
  g_ptr_array_add (
      argv,
      g_strconcat ("--event=", options->events != NULL ? options->events : "cpu-clock", NULL));
  g_ptr_array_add (argv, g_strconcat ("--output=", output != NULL ? output : "-", NULL));
  if (options->period > 0)
    g_ptr_array_add (argv, g_strdup_printf ("--count=%" G_GUINT64_FORMAT, options->period));
  else if (frequency > 0)
    g_ptr_array_add (argv, g_strdup_printf ("--freq=%u", frequency));
  if (options->call_chains)
    g_ptr_array_add (argv, g_strdup ("--call-graph=fp"));
  if (output == NULL)
    g_ptr_array_add (argv, g_strdup ("--no-buffering"));
  g_ptr_array_add (argv, NULL);
  return argv;
}

static gboolean
connect_output (TsPerfRecorder *self, const TsPerfOptions *options, GSubprocessLauncher *launcher,
                GError **error)
{
  int ends[2];

  if (options->output != NULL && !options->is_scratch)
    {
      g_autofree char *draft = g_strconcat (options->output, ".XXXXXX", NULL);
      int fd = g_mkstemp_full (draft, O_RDWR | O_CLOEXEC, 0600);

      if (fd < 0)
        return ts_fail_by_errno (options->output, error);
      close (fd);
      self->draft = g_steal_pointer (&draft);
    }
  if (options->output != NULL)
    {
      g_subprocess_launcher_set_stdout_file_path (launcher, "/dev/null");
      return TRUE;
    }
  if (!g_unix_open_pipe (ends, FD_CLOEXEC, error))
    return FALSE;
  g_subprocess_launcher_take_stdout_fd (launcher, ends[1]);
  self->reader = ts_perf_reader_new_stream (ends[0]);
  if (options->n_cpus > 0) /* perf's own choice of CPUs would record every process on them */
    ts_perf_reader_keep_cpus (self->reader, options->cpus, options->n_cpus);
  return TRUE;
}

/* perf leaves our terminal. Given a @parent, it also ends when the calling thread does. */
static void
set_up_child (gpointer parent)
{
  setsid ();
  if (parent == NULL)
    return;
  prctl (PR_SET_PDEATHSIG, SIGKILL);
  if (getppid () != *(pid_t *) parent)
    _exit (1);
}

static gboolean
spawn (TsPerfRecorder *self, const char *perf, const TsPerfOptions *options, GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_NONE);
  g_autoptr (GPtrArray) argv = NULL;
  pid_t parent = getpid ();
  int ends[2];

  self->complaints = memfd_create ("perf", MFD_CLOEXEC);
  if (self->complaints < 0 || socketpair (AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    return ts_fail_by_errno (perf, error);
  self->control = ends[0];
  g_subprocess_launcher_take_fd (launcher, ends[1], CONTROL_FD);
  g_subprocess_launcher_take_stderr_fd (launcher, fcntl (self->complaints, F_DUPFD_CLOEXEC, 0));
  g_subprocess_launcher_set_child_setup (launcher, set_up_child,
                                         options->is_scratch ? &parent : NULL, NULL);
  if (!connect_output (self, options, launcher, error))
    return FALSE;
  argv = build_argv (self, perf, options);
  self->perf = g_subprocess_launcher_spawnv (launcher, (const char *const *) argv->pdata, error);
  return self->perf != NULL;
}

/* Sets @error from perf's own message, and returns FALSE. */
static gboolean
pass_on_complaint (const TsPerfRecorder *self, GError **error)
{
  char bytes[MAX_COMPLAINT] = "";
  gssize size = pread (self->complaints, bytes, sizeof bytes - 1, 0);
  g_autofree char *text = g_utf8_make_valid (bytes, MAX (size, 0));
  g_autoptr (GRegex) noise =
      g_regex_new ("^Error:\\s*|\\s*Usage: (?s).*", G_REGEX_MULTILINE, 0, NULL);
  g_autofree char *cause = g_strstrip (g_regex_replace_literal (noise, text, -1, 0, "", 0, NULL));
  GIOErrorEnum code = G_IO_ERROR_FAILED;

  if (g_regex_match_simple ("paranoid|permi(ssion|tted)", cause, G_REGEX_CASELESS, 0))
    code = G_IO_ERROR_PERMISSION_DENIED;
  else if (g_regex_match_simple ("n.t support|event syntax", cause, 0, 0))
    code = G_IO_ERROR_NOT_SUPPORTED;
  g_set_error (error, G_IO_ERROR, code, _ ("perf could not record: %s"),
               *cause != '\0' ? cause : _ ("it ended without saying why"));
  return FALSE;
}

static void
command (const TsPerfRecorder *self, const char *line)
{
  send (self->control, line, strlen (line), MSG_NOSIGNAL | MSG_DONTWAIT);
}

/* perf answers commands only once its counters are on. A stream's header must fit in the pipe
 * meanwhile, so the pipe is made as large as is allowed by default. */
static gboolean
await_answer (TsPerfRecorder *self, GCancellable *cancellable, GError **error)
{
  GPollFD fds[2] = { { self->control, G_IO_IN } };
  gboolean can_cancel = g_cancellable_make_pollfd (cancellable, &fds[1]);
  char answer[8];

  if (self->reader != NULL)
    fcntl (ts_perf_reader_get_fd (self->reader), F_SETPIPE_SZ, 1 << 20);
  command (self, "ping\n");
  (void) TEMP_FAILURE_RETRY (g_poll (fds, can_cancel ? 2 : 1, -1));
  if (can_cancel)
    g_cancellable_release_fd (cancellable);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return FALSE;
  return read (self->control, answer, sizeof answer) > 0
         || (g_subprocess_wait (self->perf, cancellable, error) && pass_on_complaint (self, error));
}

TsPerfRecorder *
ts_perf_recorder_start (const TsPerfOptions *options, GCancellable *cancellable, GError **error)
{
  g_autoptr (TsPerfRecorder) self = g_new0 (TsPerfRecorder, 1);
  g_autofree char *perf = g_find_program_in_path ("perf");

  self->control = self->complaints = -1;
  if (!ts_perf_check_support (error))
    return NULL;
  if (perf == NULL)
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                           _ ("perf is not installed. On Debian it is in the package linux-perf"));
      return NULL;
    }
  if (!check_cycles (options->events, error)
      || (options->argv != NULL
          && !ts_suspended_child_start (&self->program, &(TsChildCommand){ .argv = options->argv },
                                        error)))
    return NULL;
  self->pid = options->argv != NULL ? self->program.pid : options->pid;
  if (!spawn (self, perf, options, error) || !await_answer (self, cancellable, error)
      || (options->argv != NULL && !ts_suspended_child_release (&self->program, error)))
    return NULL;
  if (self->draft != NULL && rename (self->draft, options->output) != 0)
    {
      ts_fail_by_errno (options->output, error);
      return NULL;
    }
  g_clear_pointer (&self->draft, g_free);
  return g_steal_pointer (&self);
}

void
ts_perf_recorder_free (TsPerfRecorder *self)
{
  if (self->perf != NULL)
    {
      /* Only a file that is kept is worth a proper end. */
      if (self->reader != NULL || self->draft != NULL)
        g_subprocess_force_exit (self->perf);
      ts_perf_recorder_stop (self);
      g_subprocess_wait (self->perf, NULL, NULL);
      g_object_unref (self->perf);
    }
  ts_suspended_child_clear (&self->program);
  g_clear_pointer (&self->reader, ts_perf_reader_free);
  if (self->draft != NULL)
    unlink (self->draft);
  if (self->control >= 0)
    close (self->control);
  if (self->complaints >= 0)
    close (self->complaints);
  g_free (self->draft);
  g_free (self);
}

GPid
ts_perf_recorder_get_pid (const TsPerfRecorder *self)
{
  return self->pid;
}

TsPerfReader *
ts_perf_recorder_get_reader (TsPerfRecorder *self)
{
  return self->reader;
}

void
ts_perf_recorder_stop (TsPerfRecorder *self)
{
  command (self, "stop\n");
}

gboolean
ts_perf_recorder_wait (TsPerfRecorder *self, GCancellable *cancellable, GError **error)
{
  return g_subprocess_wait (self->perf, cancellable, error)
         && (g_subprocess_get_successful (self->perf) || pass_on_complaint (self, error));
}
