#include "cli/serve/child.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>

#define LOG_POLL_US (5 * G_TIME_SPAN_MILLISECOND)
#define LOG_PATIENCE_US (10 * G_TIME_SPAN_SECOND)

static const int relayed[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2 };
static volatile sig_atomic_t child_pid;
static volatile sig_atomic_t early_signal;

/* The terminal's keys reach the program by themselves, and a second SIGINT would make its runtime
 * quit without writing out its buffers. */
static void
relay (int number, siginfo_t *info, void *context)
{
  int saved = errno;

  if (child_pid == 0)
    early_signal = number;
  else if (info->si_code != SI_KERNEL || number == SIGHUP)
    kill (child_pid, number);
  errno = saved;
}

/* Relays the signals whose handling is now @usual. */
static void
begin_relaying (void (*usual) (int))
{
  struct sigaction action = { .sa_sigaction = relay, .sa_flags = SA_SIGINFO | SA_RESTART };
  struct sigaction current;

  for (gsize i = 0; i < G_N_ELEMENTS (relayed); i++)
    if (sigaction (relayed[i], NULL, &current) == 0 && current.sa_handler == usual)
      sigaction (relayed[i], &action, NULL);
}

static void
on_ended (GObject *child, GAsyncResult *result, gpointer data)
{
  child_pid = 0;
}

GSubprocess *
ts_child_start (const TsRecording *recording, GError **error)
{
  GSubprocess *child;
  g_autofree char *pid = NULL;

  begin_relaying (SIG_DFL);
  child = ts_recording_spawn (
      recording, G_SUBPROCESS_FLAGS_STDIN_INHERIT | G_SUBPROCESS_FLAGS_INHERIT_FDS, error);
  if (child == NULL)
    return NULL;
  pid = g_strdup (g_subprocess_get_identifier (child));
  if (pid != NULL)
    child_pid = (sig_atomic_t) strtol (pid, NULL, 10);
  /* Only now, so that the program too begins by ignoring them, as under nohup. */
  begin_relaying (SIG_IGN);
  if (early_signal != 0)
    g_subprocess_send_signal (child, early_signal);
  g_subprocess_wait_async (child, NULL, on_ended, NULL);
  return child;
}

gboolean
ts_child_is_running (void)
{
  return child_pid != 0;
}

GPid
ts_child_get_pid (void)
{
  return child_pid;
}

void
ts_child_wait_for_log (const TsRecording *recording)
{
  gint64 deadline = g_get_monotonic_time () + LOG_PATIENCE_US;

  while (ts_child_is_running () && !ts_recording_has_log (recording)
         && g_get_monotonic_time () < deadline)
    if (!g_main_context_iteration (NULL, FALSE))
      g_usleep (LOG_POLL_US);
}

int
ts_child_mirror_end (GSubprocess *child)
{
  int number;

  if (g_subprocess_get_if_exited (child))
    return g_subprocess_get_exit_status (child);
  number = g_subprocess_get_term_sig (child);
  /* Our core would replace the program's. */
  setrlimit (RLIMIT_CORE, &(struct rlimit){ 0 });
  (void) signal (number, SIG_DFL);
  (void) raise (number);
  return 128 + number;
}
