#include "trials/runner.h"

#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <unistd.h>

#include "api/open.h"
#include "base/system-error.h"
#include "base/units.h"
#include "format/rts-arguments.h"
#include "live/program.h"
#include "platform/process.h"

#define POLL_US 1000
#define POLLS_PER_MEMORY_CHECK 10
#define LAST_WORDS 300

TsRunner *
ts_runner_new (const TsRunner *model, GError **error)
{
  TsRunner self = *model;

  self.scratch = g_dir_make_tmp ("threadscope-trials-XXXXXX", error);
  return self.scratch != NULL ? g_memdup2 (&self, sizeof self) : NULL;
}

static void
empty_scratch (const TsRunner *self)
{
  g_autoptr (GDir) folder = g_dir_open (self->scratch, 0, NULL);

  for (const char *name; folder != NULL && (name = g_dir_read_name (folder)) != NULL;)
    {
      g_autofree char *path = g_build_filename (self->scratch, name, NULL);

      (void) g_unlink (path);
    }
}

void
ts_runner_free (TsRunner *self)
{
  (void) g_rmdir (self->scratch);
  g_free (self->scratch);
  g_free (self);
}

void
ts_runner_report (const TsRunner *self, gboolean is_problem, const char *format, ...)
{
  g_autofree char *line = NULL;
  va_list arguments;

  va_start (arguments, format);
  line = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  self->report (line, is_problem, self->data);
}

static TsRecording *
prepare (const TsRunner *self, const TsTrial *trial, GError **error)
{
  g_autofree char *log_path = g_build_filename (self->scratch, "trial" TS_LOG_SUFFIX, NULL);
  g_autofree char *caps =
      trial->n_caps > 0 ? g_strdup_printf ("-N%u", trial->n_caps) : g_strdup ("");
  g_autofree char *words = g_strjoin (" ", caps, trial->flags, NULL);
  g_auto (GStrv) flags = g_strsplit (g_strstrip (words), " ", -1);
  g_auto (GStrv) command =
      ts_rts_add_flags ((const char *const *) self->command, (const char *const *) flags);

  for (char **argument = command + 1; trial->value != NULL && *argument != NULL; argument++)
    {
      GString *text = g_string_new (*argument);

      g_string_replace (text, "{}", trial->value, 0);
      g_free (*argument);
      *argument = g_string_free (text, FALSE);
    }
  return ts_recording_new ((const char *const *) command, self->folder, log_path,
                           &(TsRecordOptions){ (int) trial->n_caps }, error);
}

/* The runtime's own -M is no use as a limit, since nearing it changes how the program collects. */
static gboolean
check_memory (GPid pid, gint64 limit, GError **error)
{
  gint64 used = ts_process_get_resident_bytes (pid);

  if (used < 0)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                         _ ("It was ended, as its memory could not be measured"));
  else if (used > limit)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_NO_SPACE,
                 _ ("It was ended, as it took more than %s"),
                 ts_format_bytes ((double) limit).text);
  return used >= 0 && used <= limit;
}

static gboolean
supervise (const TsRunner *self, TsProgram *program, const TsTrial *trial, TsTime *wall,
           GError **error)
{
  gint64 start = g_get_monotonic_time ();

  if (!ts_program_run (program, error))
    return FALSE;
  for (guint n_polls = 0;; n_polls++)
    {
      gboolean has_ended = ts_program_has_ended (program);

      *wall = (g_get_monotonic_time () - start) * TS_US;
      if (g_cancellable_set_error_if_cancelled (self->cancellable, error))
        return FALSE;
      if (has_ended)
        return TRUE;
      if (trial->time_limit > 0 && *wall > trial->time_limit)
        {
          g_set_error (error, G_IO_ERROR, G_IO_ERROR_TIMED_OUT, _ ("It was ended after %s"),
                       ts_format_duration (trial->time_limit).text);
          return FALSE;
        }
      if (trial->heap_limit > 0 && n_polls % POLLS_PER_MEMORY_CHECK == 0
          && !check_memory (program->child.pid, trial->heap_limit, error))
        return FALSE;
      g_usleep (POLL_US);
    }
}

static gboolean
check_status (const TsProgram *program, int console, GError **error)
{
  char bytes[LAST_WORDS + 1] = "";
  g_autofree char *no_log = ts_program_explain_no_log (program);
  g_autofree char *words = NULL;
  const char *last_line;

  if (program->status == 0 && ts_program_has_log (program))
    return TRUE;
  if (pread (console, bytes, LAST_WORDS, MAX (lseek (console, 0, SEEK_END) - LAST_WORDS, 0)) < 0)
    *bytes = '\0';
  last_line = strrchr (g_strchomp (bytes), '\n');
  words = ts_text_to_line (ts_text (last_line != NULL ? last_line + 1 : bytes), LAST_WORDS);
  if (!ts_program_has_log (program))
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED, no_log);
  else
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED,
                 program->status > 0 ? _ ("It exited with status %d%s%s")
                                     : _ ("It was ended by signal %d%s%s"),
                 ABS (program->status), *words != '\0' ? ": " : "", words);
  return FALSE;
}

static TsSnapshot *
run_with_console (const TsRunner *self, const TsTrial *trial, int console, TsTime *wall,
                  GError **error)
{
  g_autoptr (TsRecording) recording = prepare (self, trial, error);
  g_autoptr (TsProgram) program =
      recording != NULL
          ? ts_program_new (recording, &(TsProgramOptions){ console, .is_private = TRUE }, error)
          : NULL;
  gboolean has_finished;

  if (program == NULL)
    return NULL;
  has_finished = supervise (self, program, trial, wall, error);
  /* With a console it leads a group of its own, which its children are in too. */
  (void) kill (-program->child.pid, SIGKILL);
  if (!has_finished || !check_status (program, console, error))
    return NULL;
  if (trial->keep_as != NULL && g_rename (program->files->log_path, trial->keep_as) != 0)
    {
      ts_fail_by_errno (trial->keep_as, error);
      return NULL;
    }
  return ts_open (
      &(TsRunFiles){ trial->keep_as != NULL ? trial->keep_as : program->files->log_path }, NULL,
      self->cancellable, error);
}

TsSnapshot *
ts_runner_run (const TsRunner *self, const TsTrial *trial, TsTime *wall, GError **error)
{
  g_autofree char *path = g_build_filename (self->scratch, "output", NULL);
  int console = open (path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  TsSnapshot *snapshot;

  if (console < 0)
    {
      ts_fail_by_errno (path, error);
      return NULL;
    }
  snapshot = run_with_console (self, trial, console, wall, error);
  close (console);
  empty_scratch (self);
  return snapshot;
}
