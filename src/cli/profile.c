/* The commands "profile" and "speedscope". */
#include <glib/gi18n-lib.h>
#include <unistd.h>

#include "cli/command.h"
#include "export/profile-formats.h"
#include "profile/flat.h"
#include "profile/profile-events.h"
#include "profile/sample-source.h"

static char *event_name;
static char *counter_name;
static char *format_name;
static gboolean skips_idle;
static gboolean skips_gc;
static gboolean skips_system;
static TsFlameLook look = TS_FLAME_LOOK_INIT;

static const GOptionEntry sample_options[] = {
  { "counter", 0, 0, G_OPTION_ARG_FILENAME, &counter_name,
    N_ ("Which of perf’s counters to fold, such as page-faults"), N_ ("NAME") },
  { "no-idle", 0, 0, G_OPTION_ARG_NONE, &skips_idle,
    N_ ("Leave out the samples of idle capabilities"), NULL },
  { "no-gc", 0, 0, G_OPTION_ARG_NONE, &skips_gc, N_ ("Leave out the samples of garbage collection"),
    NULL },
  { "no-system", 0, 0, G_OPTION_ARG_NONE, &skips_system,
    N_ ("Leave out the samples of the runtime’s other work"), NULL },
  G_OPTION_ENTRY_NULL,
};

static const GOptionEntry options[] = {
  { "event", 0, 0, G_OPTION_ARG_FILENAME, &event_name,
    N_ ("Profile by cpu, wall, lock, alloc, heap or a perf event, as “serve” does"), N_ ("EVENT") },
  { "format", 0, 0, G_OPTION_ARG_FILENAME, &format_name,
    N_ ("In place of the table: tree, folded, svg, html, pprof or speedscope"), N_ ("FORMAT") },
  { "title", 0, 0, G_OPTION_ARG_FILENAME, &look.title, N_ ("A flame graph’s title"), N_ ("TEXT") },
  { "subtitle", 0, 0, G_OPTION_ARG_FILENAME, &look.subtitle, N_ ("The line below it"),
    N_ ("TEXT") },
  { "width", 0, 0, G_OPTION_ARG_INT, &look.width, N_ ("Its width in pixels (1200)"), "N" },
  { "frame-height", 0, 0, G_OPTION_ARG_INT, &look.frame_height,
    N_ ("The height of its frames (18)"), "N" },
  { "min-width", 0, 0, G_OPTION_ARG_DOUBLE, &look.least_width,
    N_ ("Leave out frames of fewer pixels (0.1)"), "N" },
  { "inverted", 0, 0, G_OPTION_ARG_NONE, &look.is_inverted, N_ ("Put its root at the top"), NULL },
  G_OPTION_ENTRY_NULL,
};

static const TsSampling *
find_samples (const TsSnapshot *snapshot, const char *path, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);
  const TsSampling *sampling = ts_find_samples (snapshot, counter_name, NULL, error);

  if (sampling == NULL)
    g_prefix_error (error, "%s: ", name);
  return sampling;
}

/* Without a @format, it is the flat table. */
static gboolean
print_profile (const TsInvocation *invocation, const TsProfileFormat *format, const char *fallback,
               const TsProfileExport *what, GError **error)
{
  g_autoptr (TsTable) all = format == NULL ? ts_flat_table (what->profile) : NULL;
  g_autoptr (TsTable) table = NULL;
  g_autoptr (TsOutput) output = NULL;

  if (format == NULL)
    return (table = ts_invocation_arrange (invocation, all, error)) != NULL
           && ts_invocation_print_table (invocation, table, error);
  if ((output = ts_invocation_open_output (invocation, fallback, error)) == NULL)
    return FALSE;
  format->write (what, output);
  return ts_output_close (output, error);
}

static gboolean
write_profile (const TsInvocation *invocation, const TsProfileFormat *format, const char *fallback,
               GError **error)
{
  const char *path = invocation->arguments[0];
  guint skipped = (guint) skips_idle << TS_SITE_IDLE | (guint) skips_gc << TS_SITE_GC
                  | (guint) skips_system << TS_SITE_RUNTIME;
  g_autofree char *title = g_filename_display_basename (path);
  g_autoptr (TsScope) scope = ts_invocation_load (invocation, path, error);
  const TsSampling *sampling = scope != NULL ? find_samples (scope->snapshot, path, error) : NULL;
  g_autoptr (TsProfile) profile = NULL;

  if (sampling == NULL)
    return FALSE;
  profile = ts_sampling_fold (sampling, scope, skipped);
  if (profile->total[TS_ROOT_NODE] == 0)
    ts_complain (_ ("warning: the range and the filters leave none of the log’s samples"));
  return print_profile (invocation, format, fallback,
                        &(TsProfileExport){ profile, title, sampling, scope, skipped, &look },
                        error);
}

static const TsProfileEvent *
choose_event (GError **error)
{
  g_autoptr (GError) unknown = NULL;
  const TsProfileEvent *event = ts_profile_event_find (event_name, &unknown);

  if (event != NULL && !skips_idle && !skips_gc && !skips_system && counter_name == NULL)
    return event;
  ts_usage_error (error, "%s",
                  event == NULL ? unknown->message
                                : _ ("--counter and the --no- options do not go with --event"));
  return NULL;
}

static gboolean
write_event_profile (TsInvocation *invocation, const TsProfileFormat *format, GError **error)
{
  const TsProfileEvent *event = choose_event (error);
  g_autofree char *name = g_filename_display_basename (invocation->arguments[0]);
  g_autofree char *title = NULL;
  g_autoptr (TsScope) scope = NULL;
  g_autoptr (TsProfile) profile = NULL;

  if (event == NULL)
    return FALSE;
  scope = ts_invocation_load (invocation, invocation->arguments[0], error);
  if (scope == NULL || !ts_profile_event_check (event, scope->snapshot, error))
    return FALSE;
  profile = ts_profile_event_make (event, scope, FALSE, NULL);
  title = g_strdup_printf ("%s · %s", name, _ (event->title));
  if (profile->total[TS_ROOT_NODE] == 0)
    ts_complain (_ ("warning: the profile is empty"));
  return print_profile (invocation, format, "-",
                        &(TsProfileExport){ profile, title, .scope = scope, .look = &look }, error);
}

static gboolean
names_unsupported_picture (const char *path)
{
  return g_regex_match_simple ("\\.(pdf|eps|png|jpe?g)$", path, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static gboolean
choose_format (const TsInvocation *invocation, const TsProfileFormat **format, GError **error)
{
  const char *path = invocation->output_path != NULL ? invocation->output_path : "-";
  const TsProfileFormat *by_path = ts_profile_format_of_path (path);
  g_autoptr (GError) unknown = NULL;
  const char *problem = NULL;

  *format = format_name != NULL ? ts_profile_format_find (format_name, &unknown) : by_path;
  if (unknown != NULL || !ts_flame_look_check (&look, &unknown))
    problem = unknown->message;
  else if (names_unsupported_picture (path))
    problem =
        _ ("A flame graph is written as .svg or .html; rsvg-convert makes a PDF or PNG of the SVG");
  else if (by_path != NULL && by_path != *format)
    problem = _ ("--format and the extension of the output disagree");
  else if (*format != NULL && ts_invocation_has_table_options (invocation))
    problem = _ ("--json, --csv, --sort and --limit are for the table, and not for another format");
  else if (*format != NULL && (*format)->is_binary && g_str_equal (path, "-")
           && isatty (STDOUT_FILENO))
    problem = _ ("A terminal cannot show this format; name a file with -o");
  if (problem != NULL)
    ts_usage_error (error, "%s", problem);
  return problem == NULL;
}

static gboolean
run_profile (TsInvocation *invocation, GError **error)
{
  const TsProfileFormat *format;

  return choose_format (invocation, &format, error)
         && (event_name != NULL ? write_event_profile (invocation, format, error)
                                : write_profile (invocation, format, "-", error));
}

static gboolean
run_speedscope (TsInvocation *invocation, GError **error)
{
  const char *path = invocation->arguments[0];
  /* The output goes beside the log, or to standard output if the log is a pipe. */
  gboolean is_file = !g_str_equal (path, "-") && !g_str_equal (path, "/dev/stdin")
                     && g_file_test (path, G_FILE_TEST_IS_REGULAR);
  g_autofree char *beside = g_strconcat (path, ".json", NULL);

  return write_profile (invocation, ts_profile_format_find ("speedscope", NULL),
                        is_file ? beside : "-", error);
}

const TsCommand ts_profile_command = {
  .name = "profile",
  .usage = N_ ("FILE"),
  .summary = N_ ("The time profile as a table, a call tree, a flame graph or pprof"),
  .min_arguments = 1,
  .max_arguments = 1,
  .flags = TS_PRINTS_TABLE | TS_TAKES_FILTER | TS_TAKES_PERF | TS_OPENS_PERF | TS_ONLY_PROFILES
           | TS_WRITES_PICTURES,
  .options = options,
  .more_options = sample_options,
  .run = run_profile,
};

const TsCommand ts_speedscope_command = {
  .name = "speedscope",
  .usage = N_ ("FILE"),
  .summary = N_ ("The time profile as FILE.json, for speedscope"),
  .min_arguments = 1,
  .max_arguments = 1,
  .flags = TS_TAKES_RANGE | TS_TAKES_FILTER | TS_TAKES_OUTPUT | TS_TAKES_PERF | TS_OPENS_PERF
           | TS_ONLY_PROFILES | TS_WRITES_PICTURES,
  .options = sample_options,
  .run = run_speedscope,
};
