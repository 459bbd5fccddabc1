/* This process stays as the program's parent, because the perf.data is only whole some time after
 * the program has ended, and the next command may read it. */
#include "cli/record-perf.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "cli/command.h"
#include "perf/recorder.h"

static volatile sig_atomic_t program;

/* What the terminal sends reaches the program anyway, and a second interrupt would make the
 * runtime drop its buffers. */
static void
relay (int number, siginfo_t *info, void *context)
{
  int cause = errno;

  if (program > 0 && (info->si_code != SI_KERNEL || number == SIGHUP))
    kill (program, number);
  errno = cause;
}

static void
relay_signals (void)
{
  static const int numbers[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM };
  struct sigaction action = { .sa_sigaction = relay, .sa_flags = SA_SIGINFO | SA_RESTART };

  for (guint i = 0; i < G_N_ELEMENTS (numbers); i++)
    sigaction (numbers[i], &action, NULL);
}

G_NORETURN static void
end_as (int status)
{
  if (status < 0)
    {
      /* A core of ours would replace the program's. */
      setrlimit (RLIMIT_CORE, &(struct rlimit){ 0 });
      (void) signal (-status, SIG_DFL);
      (void) raise (-status);
    }
  exit (status < 0 ? 128 - status : status);
}

static char *
quote (const char *path)
{
  g_autofree char *name = g_filename_display_name (path);

  return g_regex_match_simple ("^[\\w/.+-]+$", name, 0, 0) ? g_steal_pointer (&name)
                                                           : g_shell_quote (name);
}

static void
conclude (const TsRecording *recording, TsPerfRecorder *recorder)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *no_log = ts_recording_explain_no_log (recording);
  g_autofree char *log = quote (recording->log_path);
  g_autofree char *perf = quote (recording->perf_path);

  ts_perf_recorder_stop (recorder);
  if (!ts_perf_recorder_wait (recorder, NULL, &error))
    ts_complain ("%s", error->message);
  if (!ts_recording_has_log (recording))
    ts_complain ("%s", no_log);
  else if (error == NULL)
    ts_complain (_ ("to open both: threadscope %s %s"), log, perf);
}

void
ts_record_under_perf (const TsRecording *recording, const char *events, GError **error)
{
  TsPerfOptions options = { .argv = (const char *const *) recording->argv,
                            .program = recording->program,
                            .events = events,
                            .output = recording->perf_path };
  TsPerfRecorder *recorder = ts_perf_recorder_start (&options, NULL, error);
  int status;

  if (recorder == NULL)
    return;
  program = ts_perf_recorder_get_pid (recorder);
  relay_signals ();
  status = ts_perf_recorder_wait_program (recorder);
  program = 0;
  conclude (recording, recorder);
  ts_perf_recorder_free (recorder);
  end_as (status);
}
