#include "live/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixoutputstream.h>
#include <glib-unix.h>
#include <glib/gi18n-lib.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/choices.h"
#include "live/runtime.h"
#include "perf/load.h"

#define LOG_MAGIC "hdrb"
#define LOG_SUFFIX ".eventlog"
#define HOLD_SCRIPT "read -r _ && exec \"$0\" \"$@\" </dev/null"

const TsRecordBreakdown ts_record_breakdowns[] = {
  { "closure-type", N_ ("By closure type"), "-hT" },
  { "info-table", N_ ("By info table"), "-hi", .needs_9_2 = TRUE },
  { "cost-centre", N_ ("By cost centre"), "-hc", .needs_profiling = TRUE },
  { "module", N_ ("By module"), "-hm", .needs_profiling = TRUE },
  { "description", N_ ("By closure description"), "-hd", .needs_profiling = TRUE },
  { "type", N_ ("By type"), "-hy", .needs_profiling = TRUE },
  { NULL },
};

/* Always FALSE. */
static gboolean
refuse (GError **error, const char *cause)
{
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED, cause);
  return FALSE;
}

static gboolean
blame (GError **error, const char *path)
{
  g_autofree char *name = g_filename_display_name (path);

  g_prefix_error (error, "%s: ", name);
  return FALSE;
}

/* ".." is left alone, as it may follow a symbolic link. */
static char *
resolve (const char *path, const char *folder)
{
  while (g_str_has_prefix (path, "./"))
    path += strspn (path + 1, "/") + 1;
  return g_path_is_absolute (path) ? g_strdup (path) : g_build_filename (folder, path, NULL);
}

static const TsRecordBreakdown *
find_breakdown (const char *name, GError **error)
{
  const TsChoices names = { ts_record_breakdowns, G_N_ELEMENTS (ts_record_breakdowns) - 1,
                            sizeof *ts_record_breakdowns };
  const TsRecordBreakdown *row = ts_choices_find (names, name);
  g_autofree char *list = ts_choices_join (names);

  if (row == NULL)
    g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                 _ ("A heap profile is one of: %s"), list);
  return row;
}

/* As a shell would, and then in the folder. */
static char *
find_program (const char *name, const char *folder)
{
  char *found = strchr (name, '/') == NULL ? g_find_program_in_path (name) : NULL;

  return found != NULL ? found : resolve (name, folder);
}

static gboolean
check_program (const char *path, GError **error)
{
  g_autofree char *name = g_path_get_basename (path);

  if (!g_file_test (path, G_FILE_TEST_EXISTS))
    return refuse (error, _ ("There is no such program"));
  if (g_str_has_suffix (name, ".hs"))
    return refuse (error, _ ("This is source code. Build it first: ghc -O -threaded -rtsopts, "
                             "and before GHC 9.4 also -eventlog"));
  if (!g_file_test (path, G_FILE_TEST_IS_REGULAR) || access (path, X_OK) != 0)
    return refuse (error, _ ("This is not an executable file"));
  /* These are GHC programs too, and would log themselves. */
  if (g_str_equal (name, "cabal") || g_str_equal (name, "stack"))
    return refuse (error, _ ("This would record the build tool. Name your program itself: "
                             "“cabal list-bin NAME” or “stack exec which NAME” prints its path"));
  return TRUE;
}

/* Names every missing flag at once, to save a second build. */
static gboolean
check_runtime (const TsRuntime *runtime, const TsRecordOptions *options,
               const TsRecordBreakdown *heap, GError **error)
{
  g_autoptr (GString) flags = g_string_new (NULL);
  gboolean flushes = options->flush_interval > 0;

  if (!runtime->is_9_2 && flushes)
    return refuse (error, _ ("A flush interval needs a program built by GHC 9.2 or later"));
  if (!runtime->is_9_2 && heap != NULL && heap->needs_9_2)
    return refuse (error, _ ("This heap profile needs a program built by GHC 9.2 or later, "
                             "with -finfo-table-map"));

  /* The profiling runtime always logs. */
  if (!runtime->profiles && (options->time_profile || (heap != NULL && heap->needs_profiling)))
    g_string_append (flags, " -prof -fprof-auto");
  else if (!runtime->logs)
    g_string_append (flags, " -eventlog");
  if (!runtime->is_threaded && (options->capabilities != 0 || options->sparks || flushes))
    g_string_append (flags, " -threaded");
  if (flags->len > 0)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                 _ ("To record this, build the program with%s -rtsopts"), flags->str);
  return flags->len == 0;
}

static gboolean
is_eventlog (const char *path)
{
  char magic[sizeof LOG_MAGIC] = "";
  int fd = open (path, O_RDONLY | O_CLOEXEC);
  gboolean matches =
      fd >= 0 && read (fd, magic, sizeof magic - 1) > 0 && g_str_equal (magic, LOG_MAGIC);

  if (fd >= 0)
    close (fd);
  return matches;
}

static gboolean
check_log (TsRecording *self, GError **error)
{
  g_autofree char *parent = g_path_get_dirname (self->log_path);
  struct stat old;

  if (stat (self->log_path, &old) != 0)
    return (errno == ENOENT && access (parent, W_OK) == 0) || refuse (error, g_strerror (errno));
  if (!S_ISFIFO (old.st_mode)
      && !(S_ISREG (old.st_mode) && (old.st_size == 0 || is_eventlog (self->log_path))))
    return refuse (error, _ ("This exists and is not an eventlog. Give the log another name"));
  self->old_log_time = old.st_mtim;
  return access (self->log_path, W_OK) == 0 || refuse (error, g_strerror (errno));
}

static char *
name_perf_data (const char *log_path)
{
  gsize length =
      strlen (log_path) - (g_str_has_suffix (log_path, LOG_SUFFIX) ? strlen (LOG_SUFFIX) : 0);

  return g_strdup_printf ("%.*s.perf.data", (int) length, log_path);
}

static gboolean
check_perf_data (const char *path, GError **error)
{
  struct stat old;

  return path == NULL || stat (path, &old) != 0 || (S_ISREG (old.st_mode) && old.st_size == 0)
         || ts_is_perf_file (path)
         || refuse (error, _ ("This exists and is not perf data. Give the log another name"))
         || blame (error, path);
}

static GStrv
build_argv (const char *const *command, const char *log_path, const TsRecordOptions *options,
            const TsRecordBreakdown *heap)
{
  GPtrArray *argv = g_ptr_array_new ();
  char seconds[G_ASCII_DTOSTR_BUF_SIZE];

  g_ptr_array_add (argv, g_strdup (command[0]));
  g_ptr_array_add (argv, g_strdup ("+RTS"));
  g_ptr_array_add (argv, g_strdup (options->sparks ? "-lf" : "-l"));
  g_ptr_array_add (argv, g_strconcat ("-ol", log_path, NULL));
  if (options->capabilities == TS_RECORD_ALL_CORES)
    g_ptr_array_add (argv, g_strdup ("-N"));
  else if (options->capabilities > 0)
    g_ptr_array_add (argv, g_strdup_printf ("-N%d", options->capabilities));
  if (options->time_profile)
    g_ptr_array_add (argv, g_strdup ("-p"));
  if (heap != NULL)
    g_ptr_array_add (argv, g_strdup (heap->flag));
  if (options->flush_interval > 0)
    {
      g_ascii_formatd (seconds, sizeof seconds, "%.9f",
                       (double) options->flush_interval / TS_SECOND);
      g_ptr_array_add (argv, g_strconcat ("--eventlog-flush-interval=", seconds, NULL));
    }
  g_ptr_array_add (argv, g_strdup ("-RTS"));
  for (gsize i = 1; command[i] != NULL; i++)
    g_ptr_array_add (argv, g_strdup (command[i]));
  g_ptr_array_add (argv, NULL);
  return (GStrv) g_ptr_array_free (argv, FALSE);
}

static gboolean
check (TsRecording *self, const char *name, const TsRecordOptions *options,
       const TsRecordBreakdown *heap, GError **error)
{
  TsRuntime runtime;

  if (!g_file_test (self->folder, G_FILE_TEST_IS_DIR))
    return refuse (error, _ ("There is no such folder")) || blame (error, self->folder);
  if (!check_program (self->program, error) || !ts_runtime_read (self->program, &runtime, error)
      || !check_runtime (&runtime, options, heap, error))
    return blame (error, name);
  return (check_log (self, error) || blame (error, self->log_path))
         && check_perf_data (self->perf_path, error);
}

TsRecording *
ts_recording_new (const char *const *command, const char *folder, const char *log_path,
                  const TsRecordOptions *options, GError **error)
{
  g_autoptr (TsRecording) self = g_new0 (TsRecording, 1);
  g_autofree char *current = g_get_current_dir ();
  g_autofree char *name = g_path_get_basename (command[0]);
  g_autofree char *log_name = g_strconcat (name, LOG_SUFFIX, NULL);
  const TsRecordBreakdown *heap = NULL;

  if (options->heap_profile != NULL)
    {
      heap = find_breakdown (options->heap_profile, error);
      if (heap == NULL)
        return NULL;
    }
  self->folder = folder != NULL ? resolve (folder, current) : g_strdup (current);
  self->program = find_program (command[0], self->folder);
  self->log_path = resolve (log_path != NULL ? log_path : log_name, self->folder);
  self->perf_path = options->perf ? name_perf_data (self->log_path) : NULL;
  self->has_time_profile = options->time_profile;
  self->argv = build_argv (command, self->log_path, options, heap);
  return check (self, command[0], options, heap, error) ? g_steal_pointer (&self) : NULL;
}

void
ts_recording_free (TsRecording *self)
{
  g_free (self->program);
  g_free (self->folder);
  g_free (self->log_path);
  g_free (self->perf_path);
  g_strfreev (self->argv);
  g_free (self);
}

/* Runs in the child, before the program. @lifeline is a pipe that only we can write to, and the
 * kernel signals once when that end closes. PR_SET_PDEATHSIG would signal for each of our threads,
 * and on a second SIGINT the runtime drops its buffers. */
static void
end_with_parent (gpointer lifeline)
{
  int fd = *(int *) lifeline;
  sigset_t none;

  sigemptyset (&none);
  sigprocmask (SIG_SETMASK, &none, NULL);
  (void) signal (SIGINT, SIG_DFL);
  if (fcntl (fd, F_SETOWN, getpid ()) != 0 || fcntl (fd, F_SETSIG, SIGINT) != 0
      || fcntl (fd, F_SETFL, O_ASYNC) != 0 || fcntl (fd, F_SETFD, 0) != 0)
    _exit (1);
}

/* Otherwise Ctrl+C would interrupt it twice. */
static void
leave_terminal (gpointer lifeline)
{
  setsid ();
  end_with_parent (lifeline);
}

static GSubprocess *
start (const TsRecording *self, GSubprocessLauncher *launcher, GSpawnChildSetupFunc setup,
       GError **error)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) argv = NULL;
  g_autoptr (GOutputStream) our_end = NULL;
  GSubprocess *program;
  int lifeline[2];

  if (!g_unix_open_pipe (lifeline, FD_CLOEXEC, error))
    return NULL;
  our_end = g_unix_output_stream_new (lifeline[1], TRUE);
  if (self->perf_path != NULL)
    {
      g_strv_builder_add_many (builder, "/bin/sh", "-c", HOLD_SCRIPT, NULL);
      g_subprocess_launcher_set_flags (launcher, G_SUBPROCESS_FLAGS_STDIN_PIPE);
    }
  g_strv_builder_add (builder, self->program);
  g_strv_builder_addv (builder, (const char **) self->argv + 1);
  argv = g_strv_builder_end (builder);
  g_subprocess_launcher_set_cwd (launcher, self->folder);
  g_subprocess_launcher_set_child_setup (launcher, setup, lifeline, NULL);
  program = g_subprocess_launcher_spawnv (launcher, (const char *const *) argv, error);
  close (lifeline[0]);
  /* GLib holds the object for as long as the program runs. */
  if (program != NULL)
    g_object_set_data_full (G_OBJECT (program), "ts-lifeline", g_steal_pointer (&our_end),
                            g_object_unref);
  return program;
}

GSubprocess *
ts_recording_spawn (const TsRecording *self, GSubprocessFlags flags, GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (flags);

  return start (self, launcher, end_with_parent, error);
}

GSubprocess *
ts_recording_launch (const TsRecording *self, GSubprocessLauncher *launcher, GError **error)
{
  return start (self, launcher, leave_terminal, error);
}

void
ts_recording_release (GSubprocess *program, gboolean runs)
{
  GOutputStream *gate = g_subprocess_get_stdin_pipe (program);

  if (runs)
    g_output_stream_write (gate, "\n", 1, NULL, NULL);
  g_output_stream_close (gate, NULL, NULL);
}

gboolean
ts_recording_has_log (const TsRecording *self)
{
  struct stat now;

  return stat (self->log_path, &now) == 0 && (now.st_size > 0 || S_ISFIFO (now.st_mode))
         && (now.st_mtim.tv_sec != self->old_log_time.tv_sec
             || now.st_mtim.tv_nsec != self->old_log_time.tv_nsec);
}

char *
ts_recording_explain_no_log (const TsRecording *self)
{
  g_autofree char *name = g_filename_display_basename (self->program);

  return g_strdup_printf (_ ("%s has written no log. If it refused or ignored the runtime’s "
                             "options, build it with -rtsopts"),
                          name);
}

const char *
ts_recording_flush_warning (void)
{
  return _ ("A flush interval can hang the program. A thread that calls "
            "Debug.Trace.flushEventLog is safer");
}
