/* This process stays as the program's parent, because the perf.data is only whole some time after
 * the program has ended, and the next command may read it. */
#include "cli/record-perf.h"

#include <glib/gi18n-lib.h>
#include <signal.h>
#include <stdlib.h>

#include "cli/command.h"
#include "cli/relay.h"
#include "perf/recorder.h"

static const int relayed[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM };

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
  ts_relay_set_target (ts_perf_recorder_get_pid (recorder));
  for (gsize i = 0; i < G_N_ELEMENTS (relayed); i++)
    ts_relay_add (relayed[i]);
  status = ts_perf_recorder_wait_program (recorder);
  ts_relay_set_target (0);
  conclude (recording, recorder);
  ts_perf_recorder_free (recorder);
  exit (status < 0 ? ts_relay_die_of (-status) : status);
}
