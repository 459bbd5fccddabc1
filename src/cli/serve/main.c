/* threadscope-serve, which "threadscope-cli serve" becomes. It is a program of its own so that the
 * other commands do not pay for loading libsoup. */
#include <glib-unix.h>
#include <glib/gi18n-lib.h>
#include <locale.h>

#include "cli/record.h"
#include "cli/relay.h"
#include "cli/serve.h"
#include "cli/serve/child-logs.h"
#include "cli/serve/save-options.h"
#include "cli/serve/spooler.h"
#include "server/server.h"

#define DEFAULT_KEEP "100M"

static char *listen_text;
static char *token_path;
static char *follow_path;
static char *connect_address;
static char *keep_text;
static TsSaverOptions saving;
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

  if (problem != NULL)
    return ts_usage_error (error, "%s", problem);
  if (!ts_save_options_read (&saving, runs_program || invocation->n_arguments == 0, error))
    return FALSE;
  return ts_keep_parse (keep_text != NULL ? keep_text : DEFAULT_KEEP, keep, error)
         || ts_blame_usage (error);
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
on_interrupted (gpointer live)
{
  TsLiveStatus status = live != NULL && !is_done ? ts_live_get_status (live) : (TsLiveStatus){ 0 };

  if (status.is_fifo && status.state == TS_LIVE_CONNECTED)
    ts_complain (_ ("so that the FIFO’s writer does not hang, a small process now discards its "
                    "log, until that ends or is followed again"));
  is_done = TRUE;
  return G_SOURCE_CONTINUE;
}

static gboolean
serve (const TsAccess *access, TsServedLog served_log, const char *source, GError **error)
{
  g_autofree char *title = g_filename_display_basename (source);
  g_autoptr (TsSaver) saver =
      saving.rules != NULL ? ts_saver_start (served_log.live, &saving) : NULL;

  served_log.saver = saver;
  return ts_serve (access, &served_log, title, &is_done, error);
}

/* Serves a log that is not of our own program, until a signal comes. */
static gboolean
serve_log (const TsInvocation *invocation, const TsAccess *access, const TsKeep *keep,
           GError **error)
{
  const char *source = follow_path != NULL       ? follow_path
                       : connect_address != NULL ? connect_address
                                                 : invocation->arguments[0];
  g_autoptr (TsLive) live = NULL;
  g_autoptr (TsScope) scope = NULL;

  if (follow_path != NULL)
    live = ts_live_follow (source, keep, error);
  else if (connect_address != NULL)
    live = ts_live_connect (source, keep, error);
  else
    scope = ts_invocation_load (invocation, source, error);
  if (live == NULL && scope == NULL)
    return FALSE;
  g_unix_signal_add (SIGINT, on_interrupted, live);
  g_unix_signal_add (SIGTERM, on_interrupted, live);
  return announce (access, error) && serve (access, (TsServedLog){ scope, live }, source, error);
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
  TsServedLog served = { NULL, run->live, run->program->child.pid, recording->has_time_profile };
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
  is_served = serve (access, served, recording->program, error);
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
  how.log_pipe = is_bounded ? spooler->pipe_path : NULL;
  program = ts_record_prepare_program (recording, how, error);
  if (program == NULL)
    return FALSE;
  files = program->files;
  live = is_bounded ? ts_spooler_start (spooler, files, keep, error)
                    : ts_live_follow (files->log_path, keep, error);
  relay = live != NULL ? ts_relay_start (program->child.pid, error) : NULL;
  if (relay == NULL)
    return FALSE;
  is_served = serve_run (access, recording, &(Run){ program, spooler, live }, error);
  program_status = ts_relay_finish (relay, program->status);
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
  return runs_program ? serve_program (invocation, access, &keep, error)
                      : serve_log (invocation, access, &keep, error);
}

int
main (int argc, char **argv)
{
  g_autoptr (GArray) entries = g_array_new (TRUE, FALSE, sizeof (GOptionEntry));
  TsCommand command = ts_serve_command;
  int status;

  (void) setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, TS_LOCALE_DIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");

  g_array_append_vals (entries, options, G_N_ELEMENTS (options) - 1);
  for (const GOptionEntry *entry = ts_save_entries; entry->long_name != NULL; entry++)
    g_array_append_vals (entries, entry, 1);
  command.options = (const GOptionEntry *) entries->data;
  command.more_options = ts_record_entries;
  command.run = run;
  runs_program = g_strv_contains ((const char *const *) argv, "--");
  status = ts_command_main (command, argv);
  g_clear_pointer (&saving.rules, g_array_unref);
  return status == TS_EXIT_DONE ? ts_relay_mirror (program_status) : status;
}
