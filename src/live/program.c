#include "live/program.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <glib/gi18n-lib.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/system-error.h"
#include "platform/files.h"
#include "platform/process.h"

#define START_POLL_US G_TIME_SPAN_MILLISECOND
#define START_PATIENCE_US (10 * G_TIME_SPAN_SECOND)
#define LATE_START_POLL_US (100 * G_TIME_SPAN_MILLISECOND)

typedef struct
{
  const TsProgramOptions *options;
  const char *folder;
  int lifeline[2];
} Setup;

/* A child of forkProcess opens the path of -ol again, which truncates the parent's log. Only when
 * the runtime chooses the name does each child get its own, PROGRAM.PID.eventlog. Where the folder
 * is read-only the runtime could not create those, so children get a name beside the log. */
static void
direct_log (TsProgram *self, const TsRecording *recording, const char *target, GStrvBuilder *flags)
{
  const char *log_path = self->files->log_path;
  g_autofree char *log_folder = g_path_get_dirname (log_path);
  g_autofree char *flag = NULL;

  if (recording->runtime.can_fork && access (recording->folder, W_OK) == 0)
    {
      ts_redirect_init (&self->log, recording->default_stem, TS_LOG_SUFFIX, target);
      return;
    }
  if (recording->runtime.can_fork && access (log_folder, W_OK) == 0)
    ts_redirect_init (&self->log, log_path, ".child", target);
  flag = g_strconcat ("-ol", self->log.name != NULL ? self->log.name : target, NULL);
  g_strv_builder_add (flags, flag);
}

/* -po is for profiling builds, and in GHC 9.0 it does not rename the heap profile. */
static void
direct_profiles (TsProgram *self, const TsRecording *recording, GStrvBuilder *flags)
{
  const char *stem = self->files->profile_stem;
  g_autofree char *heap_path = g_strconcat (stem, ".hp", NULL);
  g_autofree char *flag = g_strconcat ("-po", stem, NULL);

  if (recording->runtime.profiles && !g_str_equal (stem, recording->default_stem))
    g_strv_builder_add (flags, flag);
  if (recording->has_heap_profile)
    ts_redirect_init (&self->heap_profile, recording->default_stem, ".hp", heap_path);
}

static GStrv
build_argv (TsProgram *self, const TsRecording *recording, const char *log_pipe)
{
  g_autoptr (GStrvBuilder) argv = g_strv_builder_new ();

  g_strv_builder_add_many (argv, recording->command[0], "+RTS", NULL);
  g_strv_builder_addv (argv, (const char **) recording->flags);
  direct_log (self, recording, log_pipe != NULL ? log_pipe : self->files->log_path, argv);
  direct_profiles (self, recording, argv);
  g_strv_builder_add (argv, "-RTS");
  g_strv_builder_addv (argv, (const char **) recording->command + 1);
  return g_strv_builder_end (argv);
}

static gboolean
attach_console (int console, const char *folder)
{
  int nothing = open ("/dev/null", O_RDONLY | O_CLOEXEC);

  ts_process_close_on_exec_from (STDERR_FILENO + 1);
  return setsid () >= 0 && chdir (folder) == 0 && nothing >= 0 && dup2 (nothing, STDIN_FILENO) >= 0
         && dup2 (console, STDOUT_FILENO) >= 0 && dup2 (console, STDERR_FILENO) >= 0;
}

/* Runs in the child. The lifeline is a pipe that only we can write to, so it closes when we end. */
static gboolean
set_up_child (gpointer data)
{
  const Setup *setup = data;

  /* A background job ignores SIGINT, and would miss ours until the runtime sets its handler. */
  (void) signal (SIGINT, SIG_DFL);
  close (setup->lifeline[1]);
  if (setup->options->console > 0 && !attach_console (setup->options->console, setup->folder))
    return FALSE;
  return (!setup->options->has_own_group || setpgid (0, 0) == 0)
         && ts_process_interrupt_on_close (setup->lifeline[0]);
}

static gboolean
fork_child (TsProgram *self, const TsRecording *recording, const TsProgramOptions *options,
            GError **error)
{
  g_auto (GStrv) argv = build_argv (self, recording, options->log_pipe);
  g_auto (GStrv) environment = g_get_environ ();
  Setup setup = { options, recording->folder };
  TsChildCommand command = { recording->program, (const char *const *) argv, .set_up = set_up_child,
                             .data = &setup };
  gboolean is_forked;

  if (options->console > 0)
    environment = g_environ_setenv (environment, "TERM", "dumb", TRUE);
  command.environment = (const char *const *) environment;
  if (!g_unix_open_pipe (setup.lifeline, FD_CLOEXEC, error))
    return FALSE;
  self->lifeline = setup.lifeline[1];
  is_forked = ts_suspended_child_start (&self->child, &command, error);
  close (setup.lifeline[0]);
  /* The child sets its own group too, but the caller may use the group before it has. */
  if (is_forked && options->has_own_group)
    (void) setpgid (self->child.pid, 0);
  return is_forked;
}

TsProgram *
ts_program_new (const TsRecording *recording, const TsProgramOptions *options, GError **error)
{
  g_autoptr (TsProgram) self = g_new0 (TsProgram, 1);

  self->lifeline = -1;
  self->name = g_filename_display_basename (recording->program);
  self->folder = g_strdup (recording->folder);
  self->files = ts_record_files_claim (recording, options->is_private, error);
  if (self->files == NULL || !fork_child (self, recording, options, error))
    return NULL;
  if (self->files->log_fd < 0)
    {
      self->fifo_watch = ts_write_watch_new (self->files->log_path);
      if (self->fifo_watch == NULL)
        {
          ts_fail_by_errno (self->files->log_path, error);
          return NULL;
        }
    }
  if (self->files->perf_path != NULL)
    {
      TsPerfOptions perf = { .pid = self->child.pid,
                             .events = options->perf_events,
                             .output = self->files->perf_path };

      self->perf = ts_perf_recorder_start (&perf, NULL, error);
      if (self->perf == NULL)
        return NULL;
    }
  return g_steal_pointer (&self);
}

void
ts_program_free (TsProgram *self)
{
  ts_suspended_child_clear (&self->child);
  g_clear_pointer (&self->perf, ts_perf_recorder_free);
  ts_redirect_clear (&self->log);
  ts_redirect_clear (&self->heap_profile);
  if (self->files != NULL && !self->has_run)
    ts_record_files_restore (self->files);
  g_clear_pointer (&self->files, ts_record_files_free);
  if (self->lifeline >= 0)
    close (self->lifeline);
  g_clear_pointer (&self->fifo_watch, ts_write_watch_free);
  g_free (self->name);
  g_free (self->folder);
  g_free (self);
}

/* The child is not reaped, so that its id is not given to another process. */
static gboolean
has_ended (TsProgram *self, int wait_flags)
{
  siginfo_t end = { 0 };

  if (TS_RETRY (waitid (P_PID, self->child.pid, &end, WEXITED | WNOWAIT | wait_flags)) == 0
      && end.si_pid == 0)
    return FALSE;
  self->status = end.si_code == CLD_EXITED ? end.si_status : -end.si_status;
  return TRUE;
}

gboolean
ts_program_has_ended (TsProgram *self)
{
  return has_ended (self, WNOHANG);
}

/* A heap profile is awaited even if it needs no redirect, as the next recording's redirect would
 * catch it once the folder is unlocked. */
static gboolean
has_opened_files (const TsProgram *self)
{
  struct stat heap;

  return ts_program_has_log (self)
         && (self->heap_profile.target == NULL || stat (self->heap_profile.target, &heap) != 0
             || heap.st_mtime != 0);
}

/* A name must not go back to its owner while the runtime may yet open it, and truncate that file.
 */
static void
end_redirects (TsProgram *self, gint64 deadline, gulong poll_us)
{
  while (!has_opened_files (self) && !has_ended (self, WNOHANG))
    {
      if (g_get_monotonic_time () > deadline)
        return;
      g_usleep (poll_us);
    }
  ts_redirect_clear (&self->log);
  ts_redirect_clear (&self->heap_profile);
}

gboolean
ts_program_run (TsProgram *self, GError **error)
{
  int lock = ts_record_folder_lock (self->folder);

  self->has_run = ts_redirect_begin (&self->log, error)
                  && ts_redirect_begin (&self->heap_profile, error)
                  && ts_suspended_child_release (&self->child, error);
  if (!self->has_run)
    kill (self->child.pid, SIGKILL);
  end_redirects (self, g_get_monotonic_time () + START_PATIENCE_US, START_POLL_US);
  if (lock >= 0)
    close (lock);
  return self->has_run;
}

void
ts_program_hand_over_log (TsProgram *self)
{
  self->has_handed_over_log = ts_program_has_log (self);
  if (self->has_handed_over_log)
    ts_record_files_close_log (self->files);
}

gboolean
ts_program_wait (TsProgram *self, GError **error)
{
  if (self->log.is_active || self->heap_profile.is_active)
    end_redirects (self, G_MAXINT64, LATE_START_POLL_US);
  has_ended (self, 0);
  if (self->perf == NULL)
    return TRUE;
  ts_perf_recorder_stop (self->perf);
  return ts_perf_recorder_wait (self->perf, NULL, error);
}

gboolean
ts_program_has_log (const TsProgram *self)
{
  struct stat log;

  if (self->has_handed_over_log)
    return TRUE;
  if (self->files->log_fd >= 0)
    return fstat (self->files->log_fd, &log) == 0 && log.st_size > 0;
  return self->fifo_watch != NULL && ts_write_watch_has_fired (self->fifo_watch);
}

char *
ts_program_explain_no_log (const TsProgram *self)
{
  return g_strdup_printf (_ ("%s has written no log. If it refused or ignored the runtime’s "
                             "options, build it with -rtsopts"),
                          self->name);
}
