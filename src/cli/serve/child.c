#include "cli/serve/child.h"

#include <signal.h>
#include <stdlib.h>

#include "cli/relay.h"

#define LOG_POLL_US (5 * G_TIME_SPAN_MILLISECOND)
#define LOG_PATIENCE_US (10 * G_TIME_SPAN_SECOND)

static const int relayed[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2 };

/* Relays the signals whose handling is now @usual. */
static void
begin_relaying (void (*usual) (int))
{
  struct sigaction current;

  for (gsize i = 0; i < G_N_ELEMENTS (relayed); i++)
    if (sigaction (relayed[i], NULL, &current) == 0 && current.sa_handler == usual)
      ts_relay_add (relayed[i]);
}

static void
on_ended (GObject *child, GAsyncResult *result, gpointer data)
{
  ts_relay_set_target (0);
}

GSubprocess *
ts_child_start (const TsRecording *recording, GError **error)
{
  GSubprocess *child;
  g_autofree char *pid = NULL;
  int early_signal;

  begin_relaying (SIG_DFL);
  child = ts_recording_spawn (
      recording, G_SUBPROCESS_FLAGS_STDIN_INHERIT | G_SUBPROCESS_FLAGS_INHERIT_FDS, error);
  if (child == NULL)
    return NULL;
  pid = g_strdup (g_subprocess_get_identifier (child));
  early_signal = ts_relay_set_target (pid != NULL ? (GPid) strtol (pid, NULL, 10) : 0);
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
  return ts_relay_get_target () != 0;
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
  return g_subprocess_get_if_exited (child) ? g_subprocess_get_exit_status (child)
                                            : ts_relay_die_of (g_subprocess_get_term_sig (child));
}
