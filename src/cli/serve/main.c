/* threadscope-serve, which "threadscope-cli serve" becomes. It is a program of its own so that the
 * other commands do not pay for loading libsoup. */
#include <glib-unix.h>
#include <glib/gi18n-lib.h>
#include <locale.h>

#include "cli/record.h"
#include "cli/relay.h"
#include "cli/serve.h"
#include "cli/serve/child-logs.h"
#include "cli/serve/spooler.h"
#include "server/server.h"

#define DEFAULT_KEEP "100M"
#define REPLY_PATIENCE (5 * G_TIME_SPAN_SECOND)

static char *listen_text;
static char *token_path;
static char *follow_path;
static char *connect_address;
static char *keep_text;
static gboolean runs_program;
static int program_status; /* its exit code, or minus its signal */
static _Atomic gboolean is_done;

static const GOptionEntry options[] = {
  { "listen", 0, 0, G_OPTION_ARG_FILENAME, &listen_text,
    N_ ("Listen here (127.0.0.1:6060); port 0 picks a free one"), N_ ("HOST:PORT") },
  { "token-file", 0, 0, G_OPTION_ARG_FILENAME, &token_path,
    N_ ("Demand the bearer token in this file; needed beyond loopback"), N_ ("FILE") },
  { "follow", 0, 0, G_OPTION_ARG_FILENAME, &follow_path, N_ ("Serve a growing file or a FIFO"),
    N_ ("FILE") },
  { "connect", 0, 0, G_OPTION_ARG_FILENAME, &connect_address,
    N_ ("Serve what an eventlog socket sends"), N_ ("ADDRESS") },
  { "keep", 0, 0, G_OPTION_ARG_FILENAME, &keep_text,
    N_ ("Hold this much history, as a time or a size (100M)"), N_ ("AMOUNT") },
  G_OPTION_ENTRY_NULL,
};

static gboolean
has_record_options (const TsInvocation *invocation)
{
  for (const GOptionEntry *entry = ts_record_entries; entry->long_name != NULL; entry++)
    if (entry->arg == G_OPTION_ARG_NONE ? *(gboolean *) entry->arg_data
                                        : *(char **) entry->arg_data != NULL)
      return TRUE;
  return invocation->output_path != NULL;
}

static gboolean
is_regular_or_absent (const char *path)
{
  return !g_str_equal (path, "-")
         && (g_file_test (path, G_FILE_TEST_IS_REGULAR) || !g_file_test (path, G_FILE_TEST_EXISTS));
}

static gboolean
check_options (const TsInvocation *invocation, TsKeep *keep, GError **error)
{
  guint n_sources = (follow_path != NULL) + (connect_address != NULL)
                    + (runs_program ? invocation->n_arguments > 0 : invocation->n_arguments);
  g_autoptr (GError) bad_keep = NULL;
  const char *problem = NULL;

  if (n_sources != 1 || (runs_program && invocation->n_arguments == 0))
    problem = _ ("serve takes one of -- PROGRAM [ARGS], --follow FILE, --connect ADDRESS and FILE");
  else if (!runs_program && has_record_options (invocation))
    problem = _ ("-o and the options of “record” are for a program, which goes after “--”");
  else if (!runs_program && invocation->n_arguments > 0 && keep_text != NULL)
    problem = _ ("--keep is for a live log; a finished one is served whole");
  else if (invocation->n_runs > 0 && (runs_program || invocation->n_arguments == 0))
    problem = _ ("--run is for a finished log; of a live one, the latest run is served");
  else if (invocation->perf_path != NULL && (runs_program || invocation->n_arguments == 0))
    problem = _ ("--perf is for a finished log; for a program, /prof runs perf when it is asked");
  else if (invocation->output_path != NULL && !is_regular_or_absent (invocation->output_path))
    problem = _ ("-o must name a regular file, which keeps the whole run");
  else if (!ts_keep_parse (keep_text != NULL ? keep_text : DEFAULT_KEEP, keep, &bad_keep))
    problem = bad_keep->message;
  if (problem != NULL)
    ts_usage_error (error, "%s", problem);
  return problem == NULL;
}

static gboolean
announce (const TsAccess *access, GError **error)
{
  g_autoptr (TsOutput) output = ts_output_open ("-", error);

  if (output != NULL)
    g_string_append_printf (output->text, "%s\n", access->url);
  return output != NULL && ts_output_close (output, error);
}

static gboolean
on_interrupted (gpointer data)
{
  is_done = TRUE;
  return G_SOURCE_CONTINUE;
}

/* Serves until the program has ended, or without a program until a signal comes. @live may be NULL.
 */
static gboolean
serve (const TsAccess *access, TsServedLog *served_log, TsLive *live, const char *source,
       GError **error)
{
  g_autofree char *title = g_filename_display_basename (source);
  g_autoptr (TsServer) server = ts_server_new (access, served_log, title, error);
  TsLiveStatus status;

  if (server == NULL)
    return FALSE;
  if (!runs_program)
    {
      g_unix_signal_add (SIGINT, on_interrupted, NULL);
      g_unix_signal_add (SIGTERM, on_interrupted, NULL);
      if (!announce (access, error))
        return FALSE;
    }
  while (!is_done)
    g_main_context_iteration (NULL, TRUE);
  status = live != NULL ? ts_live_get_status (live) : (TsLiveStatus){ 0 };
  if (status.is_fifo && status.state == TS_LIVE_CONNECTED)
    ts_complain (_ ("so that the FIFO’s writer does not hang, a small process now discards its "
                    "log, until that ends or is followed again"));
  if (live != NULL)
    ts_live_stop (live);
  ts_server_finish_replies (server, REPLY_PATIENCE);
  return TRUE;
}

/* Takes @source_log, which is NULL after an error. */
static gboolean
serve_live (const TsAccess *access, TsLive *source_log, const char *source, TsServedProgram served,
            GError **error)
{
  g_autoptr (TsLive) live = source_log;
  g_autoptr (TsServedLog) served_log = live != NULL ? ts_served_log_new_live (live, served) : NULL;

  return served_log != NULL && serve (access, served_log, live, source, error);
}

static gboolean
serve_file (const TsInvocation *invocation, const TsAccess *access, GError **error)
{
  g_autoptr (TsScope) scope = ts_invocation_load (invocation, invocation->arguments[0], error);
  g_autoptr (TsServedLog) served_log = scope != NULL ? ts_served_log_new_finished (scope) : NULL;

  return served_log != NULL && serve (access, served_log, NULL, invocation->arguments[0], error);
}

typedef struct
{
  TsProgram *program;
  TsSpooler *spooler; /* NULL if the program writes its file itself */
  TsLive *live;
} Run;

static gpointer
wait_for_program (gpointer data)
{
  const Run *run = data;

  ts_program_wait (run->program, NULL);
  if (run->spooler != NULL)
    ts_spooler_finish (run->spooler, run->live);
  is_done = TRUE;
  g_main_context_wakeup (NULL);
  return NULL;
}

/* If the server cannot start, the program is stopped as by Ctrl+C, so that its log is whole. */
static gboolean
serve_run (const TsAccess *access, const TsRecording *recording, Run *run, GError **error)
{
  TsServedProgram served = { ts_program_get_pid (run->program), recording->has_time_profile };
  g_autoptr (TsChildLogs) child_logs = ts_child_logs_watch (recording);
  gboolean is_served;
  GThread *waiter = NULL;

  ts_record_announce (run->program);
  if (!ts_program_run (run->program, error))
    return FALSE;
  /* The log of a short run may still be on its way to the file. */
  if (ts_program_has_ended (run->program))
    wait_for_program (run);
  ts_record_check_log (run->program);
  if (run->spooler != NULL)
    ts_program_hand_over_log (run->program);
  if (!is_done)
    waiter = g_thread_new ("program", wait_for_program, run);
  is_served = serve_live (access, ts_live_ref (run->live), recording->program, served, error);
  if (!is_served)
    kill (served.pid, SIGINT);
  g_clear_pointer (&waiter, g_thread_join);
  return is_served;
}

/* Only a log that the user has named is kept whole. */
static gboolean
serve_program (const TsInvocation *invocation, const TsAccess *access, const TsKeep *keep,
               GError **error)
{
  g_autoptr (TsRecording) recording =
      ts_invocation_prepare_recording (invocation, invocation->output_path, error);
  gboolean is_bounded = recording != NULL && invocation->output_path == NULL
                        && is_regular_or_absent (recording->log_path);
  g_autoptr (TsProgram) program = NULL;
  g_autoptr (TsSpooler) spooler = is_bounded ? ts_spooler_new (error) : NULL;
  g_autoptr (TsLive) live = NULL;
  TsProgramOptions how = { .is_private = TRUE };
  const TsRecordFiles *files;
  TsRelay *relay;
  gboolean is_served;

  if (recording == NULL || (is_bounded && spooler == NULL) || !announce (access, error))
    return FALSE;
  how.log_pipe = is_bounded ? ts_spooler_get_pipe (spooler) : NULL;
  program = ts_record_prepare_program (recording, how, error);
  if (program == NULL)
    return FALSE;
  files = ts_program_get_files (program);
  live = is_bounded ? ts_spooler_start (spooler, files, keep, error)
                    : ts_live_follow (files->log_path, keep, error);
  relay = live != NULL ? ts_relay_start (ts_program_get_pid (program), error) : NULL;
  if (relay == NULL)
    return FALSE;
  is_served = serve_run (access, recording, &(Run){ program, spooler, live }, error);
  program_status = ts_relay_finish (relay, ts_program_get_status (program));
  return is_served;
}

static gboolean
run (TsInvocation *invocation, GError **error)
{
  g_autoptr (TsAccess) access = NULL;
  TsKeep keep;

  if (check_options (invocation, &keep, error))
    access =
        ts_access_new (listen_text != NULL ? listen_text : TS_DEFAULT_LISTEN, token_path, error);
  if (access == NULL)
    return FALSE;
  if (follow_path != NULL)
    return serve_live (access, ts_live_follow (follow_path, &keep, error), follow_path,
                       (TsServedProgram){ 0 }, error);
  if (connect_address != NULL)
    return serve_live (access, ts_live_connect (connect_address, &keep, error), connect_address,
                       (TsServedProgram){ 0 }, error);
  return runs_program ? serve_program (invocation, access, &keep, error)
                      : serve_file (invocation, access, error);
}

static GOptionEntry *
list_options (void)
{
  GArray *all = g_array_new (TRUE, FALSE, sizeof (GOptionEntry));

  g_array_append_vals (all, options, G_N_ELEMENTS (options) - 1);
  for (const GOptionEntry *entry = ts_record_entries; entry->long_name != NULL; entry++)
    g_array_append_vals (all, entry, 1);
  return (GOptionEntry *) g_array_free (all, FALSE);
}

int
main (int argc, char **argv)
{
  g_autofree GOptionEntry *all_options = list_options ();
  TsCommand command = ts_serve_command;
  int status;

  (void) setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, TS_LOCALE_DIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");

  command.options = all_options;
  command.run = run;
  runs_program = g_strv_contains ((const char *const *) argv, "--");
  status = ts_command_main (&command, argv);
  return status == TS_EXIT_DONE ? ts_relay_mirror (program_status) : status;
}
