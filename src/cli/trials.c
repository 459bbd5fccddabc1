#include "cli/trials.h"

#include <glib-unix.h>
#include <glib/gi18n-lib.h>
#include <unistd.h>

#include "live/project.h"

#define CLEAR_LINE "\r\033[K"

static void
report (const char *line, gboolean is_problem, gpointer data)
{
  g_autofree char *safe = ts_text_to_line (ts_text (line), 78);

  if (isatty (STDERR_FILENO))
    g_printerr (CLEAR_LINE "%s", is_problem ? "" : safe);
  if (is_problem)
    ts_complain ("%s", line);
}

static gboolean
cancel (gpointer cancellable)
{
  g_cancellable_cancel (cancellable);
  return G_SOURCE_CONTINUE;
}

typedef struct
{
  TsTrialsFunc func;
  const TsRunner *runner;
  gpointer data;
  GError **error;
  gboolean has_succeeded;
  int is_done; /* atomic */
} Job;

static gpointer
work (gpointer data)
{
  Job *job = data;

  job->has_succeeded = job->func (job->runner, job->data, job->error);
  g_atomic_int_set (&job->is_done, TRUE);
  g_main_context_wakeup (NULL);
  return NULL;
}

gboolean
ts_invocation_run_trials (const TsInvocation *invocation, TsTrialsFunc func, gpointer data,
                          GError **error)
{
  static const int signals[] = { SIGINT, SIGTERM, SIGHUP };
  g_auto (GStrv) command = ts_project_resolve_command (
      &(TsProject){ 0 }, (const char *const *) invocation->arguments, error);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (TsRunner) runner = NULL;
  guint sources[G_N_ELEMENTS (signals)];
  Job job = { func, NULL, data, error };
  GThread *worker;

  if (command == NULL)
    return FALSE;
  /* If our caller ignores this signal, the kernel would discard the program's status. */
  (void) signal (SIGCHLD, SIG_DFL);
  for (gsize i = 0; i < G_N_ELEMENTS (signals); i++)
    sources[i] = g_unix_signal_add (signals[i], cancel, cancellable);
  if ((job.runner = runner =
           ts_runner_new (&(TsRunner){ command, NULL, cancellable, report }, error))
      != NULL)
    {
      worker = g_thread_new ("trials", work, &job);
      while (!g_atomic_int_get (&job.is_done))
        g_main_context_iteration (NULL, TRUE);
      g_thread_join (worker);
      g_clear_pointer (&runner, ts_runner_free);
      report ("", FALSE, NULL);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (signals); i++)
    g_source_remove (sources[i]);
  if (!job.has_succeeded && g_cancellable_is_cancelled (cancellable))
    {
      g_clear_error (error);
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_CANCELLED,
                           _ ("Stopped before the last run"));
    }
  return job.has_succeeded;
}

void
ts_trials_check_cores (guint n_caps)
{
  if (n_caps > g_get_num_processors ())
    ts_complain (_ ("warning: -N%u is more than this machine’s cores, which are %u, so its "
                    "capabilities will take turns"),
                 n_caps, g_get_num_processors ());
}
