#include "live/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/choices.h"
#include "format/rts-arguments.h"
#include "perf/load.h"

#define LOG_MAGIC "hdrb"

const TsRecordBreakdown ts_record_breakdowns[] = {
  { "closure-type", N_ ("By closure type"), { "-hT" } },
  { "info-table", N_ ("By info table"), { "-hi" }, .needs_9_2 = TRUE },
  { "cost-centre", N_ ("By cost centre"), { "-hc" }, .needs_profiling = TRUE },
  { "module", N_ ("By module"), { "-hm" }, .needs_profiling = TRUE },
  { "description", N_ ("By closure description"), { "-hd" }, .needs_profiling = TRUE },
  { "type", N_ ("By type"), { "-hy" }, .needs_profiling = TRUE },
  { "retainer", N_ ("By retainer"), { "-hr" }, .needs_profiling = TRUE },
  { "biography",
    N_ ("By biography"),
    { "-hb" },
    .needs_profiling = TRUE,
    .needs_one_capability = TRUE },
  /* Unless the program advances the era itself, all its objects would be of the same one. */
  { "era",
    N_ ("By era"),
    { "-he", "--automatic-era-increment" },
    .needs_profiling = TRUE,
    .needs_eras = TRUE },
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

/* Looks for the program as a shell would, and then in @folder. */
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
  /* Build tools are GHC programs too, and would log themselves instead of the user's program. */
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
  if (!runtime->has_eras && heap != NULL && heap->needs_eras)
    return refuse (error, _ ("This heap profile needs a program built by GHC 9.10 or later, "
                             "with -prof"));
  if (heap != NULL && heap->needs_one_capability && options->capabilities != 0
      && options->capabilities != 1)
    return refuse (error, _ ("The runtime takes this heap profile only on one capability"));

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
check_log (const TsRecording *self, GError **error)
{
  g_autofree char *parent = g_path_get_dirname (self->log_path);
  struct stat old;

  if (stat (self->log_path, &old) != 0)
    return (errno == ENOENT && access (parent, W_OK) == 0) || refuse (error, g_strerror (errno));
  if (!S_ISFIFO (old.st_mode)
      && !(S_ISREG (old.st_mode) && (old.st_size == 0 || is_eventlog (self->log_path))))
    return refuse (error, _ ("This exists and is not an eventlog. Give the log another name"));
  return access (self->log_path, W_OK) == 0 || refuse (error, g_strerror (errno));
}

static gboolean
check_perf_data (const char *stem, GError **error)
{
  g_autofree char *path = g_strconcat (stem, TS_PERF_SUFFIX, NULL);
  struct stat old;

  return stat (path, &old) != 0 || (S_ISREG (old.st_mode) && old.st_size == 0)
         || ts_is_perf_file (path)
         || refuse (error, _ ("This exists and is not perf data. Give the log another name"))
         || blame (error, path);
}

/* A symbolic link goes on naming the newest log, so the file that it names is the one to move. */
static char *
resolve_log (const char *path, const char *folder)
{
  g_autofree char *named = resolve (path, folder);
  char *target =
      g_file_test (named, G_FILE_TEST_IS_SYMLINK) && g_file_test (named, G_FILE_TEST_IS_REGULAR)
          ? realpath (named, NULL)
          : NULL;

  return target != NULL ? target : g_steal_pointer (&named);
}

static gboolean
asks_for_heap_profile (const char *const *command)
{
  const char *variable = g_getenv ("GHCRTS");

  return ts_rts_has_flag (command, "-h")
         || (variable != NULL && g_regex_match_simple ("(^|\\s)-h", variable, G_REGEX_RAW, 0));
}

static GStrv
list_flags (const TsRecordOptions *options, const TsRecordBreakdown *heap)
{
  GPtrArray *flags = g_ptr_array_new ();
  char seconds[G_ASCII_DTOSTR_BUF_SIZE];

  g_ptr_array_add (flags, g_strdup (options->sparks ? "-lf" : "-l"));
  if (options->capabilities == TS_RECORD_ALL_CORES)
    g_ptr_array_add (flags, g_strdup ("-N"));
  else if (options->capabilities > 0)
    g_ptr_array_add (flags, g_strdup_printf ("-N%d", options->capabilities));
  if (options->time_profile)
    g_ptr_array_add (flags, g_strdup ("-p"));
  for (gsize i = 0; heap != NULL && i < G_N_ELEMENTS (heap->flags) && heap->flags[i] != NULL; i++)
    g_ptr_array_add (flags, g_strdup (heap->flags[i]));
  if (options->flush_interval > 0)
    {
      g_ascii_formatd (seconds, sizeof seconds, "%.9f",
                       (double) options->flush_interval / TS_SECOND);
      g_ptr_array_add (flags, g_strconcat ("--eventlog-flush-interval=", seconds, NULL));
    }
  g_ptr_array_add (flags, NULL);
  return (GStrv) g_ptr_array_free (flags, FALSE);
}

static gboolean
check (TsRecording *self, const char *name, const TsRecordOptions *options,
       const TsRecordBreakdown *heap, GError **error)
{
  if (!g_file_test (self->folder, G_FILE_TEST_IS_DIR))
    return refuse (error, _ ("There is no such folder")) || blame (error, self->folder);
  if (!check_program (self->program, error)
      || !ts_runtime_read (self->program, &self->runtime, error)
      || !check_runtime (&self->runtime, options, heap, error))
    return blame (error, name);
  return (check_log (self, error) || blame (error, self->log_path))
         && (!self->has_perf || check_perf_data (self->log_stem, error));
}

TsRecording *
ts_recording_new (const char *const *command, const char *folder, const char *log_path,
                  const TsRecordOptions *options, GError **error)
{
  g_autoptr (TsRecording) self = g_new0 (TsRecording, 1);
  g_autofree char *current = g_get_current_dir ();
  g_autofree char *name = g_path_get_basename (command[0]);
  g_autofree char *log_name = g_strconcat (name, TS_LOG_SUFFIX, NULL);
  const TsRecordBreakdown *heap = NULL;

  if (options->heap_profile != NULL)
    {
      heap = find_breakdown (options->heap_profile, error);
      if (heap == NULL)
        return NULL;
    }
  self->folder = folder != NULL ? resolve (folder, current) : g_strdup (current);
  self->program = find_program (command[0], self->folder);
  self->log_path = resolve_log (log_path != NULL ? log_path : log_name, self->folder);
  self->log_stem = g_strdup (self->log_path);
  if (g_str_has_suffix (self->log_stem, TS_LOG_SUFFIX))
    self->log_stem[strlen (self->log_stem) - strlen (TS_LOG_SUFFIX)] = '\0';
  self->default_stem = resolve (name, self->folder);
  self->command = g_strdupv ((GStrv) command);
  self->flags = list_flags (options, heap);
  self->has_time_profile = options->time_profile;
  self->has_heap_profile = heap != NULL || asks_for_heap_profile (command);
  self->has_perf = options->perf;
  return check (self, command[0], options, heap, error) ? g_steal_pointer (&self) : NULL;
}

void
ts_recording_free (TsRecording *self)
{
  g_free (self->program);
  g_free (self->folder);
  g_free (self->log_path);
  g_free (self->log_stem);
  g_free (self->default_stem);
  g_strfreev (self->command);
  g_strfreev (self->flags);
  g_free (self);
}

const char *
ts_recording_flush_warning (void)
{
  return _ ("A flush interval can hang the program. A thread that calls "
            "Debug.Trace.flushEventLog is safer");
}
