/* The commands "profile" and "speedscope". */
#include <glib/gi18n-lib.h>
#include <unistd.h>

#include "analysis/spans/span-filter.h"
#include "cli/command.h"
#include "export/profile-formats.h"
#include "profile/flat.h"
#include "profile/profile-events.h"
#include "profile/sample-source.h"

static char *event_name;
static char *counter_name;
static char *format_name;
static char *span_name;
static gboolean skips_idle;
static gboolean skips_gc;
static gboolean skips_system;
static TsFlameLook look = TS_FLAME_LOOK_INIT;

static const GOptionEntry sample_options[] = {
  { "counter", 0, 0, G_OPTION_ARG_FILENAME, &counter_name,
    N_ ("Which of perf’s counters to fold, such as page-faults"), N_ ("NAME") },
  { "span", 0, 0, G_OPTION_ARG_FILENAME, &span_name,
    N_ ("Only the samples within spans of this name"), N_ ("NAME") },
  { "no-idle", 0, 0, G_OPTION_ARG_NONE, &skips_idle,
    N_ ("Leave out the samples of idle capabilities and blocked threads"), NULL },
  { "no-gc", 0, 0, G_OPTION_ARG_NONE, &skips_gc, N_ ("Leave out the samples of garbage collection"),
    NULL },
  { "no-system", 0, 0, G_OPTION_ARG_NONE, &skips_system,
    N_ ("Leave out the samples of the runtime’s other work"), NULL },
  G_OPTION_ENTRY_NULL,
};

static const GOptionEntry options[] = {
  { "event", 0, 0, G_OPTION_ARG_FILENAME, &event_name,
    N_ ("Profile by cpu, wall, lock, alloc, heap, bytes, entries or a perf event"), N_ ("EVENT") },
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

/* Without a @format, it is the flat table. */
static gboolean
print_profile (const TsInvocation *invocation, const TsProfileFormat *format,
               const TsProfileExport *what, GError **error)
{
  g_autoptr (TsTable) all = format == NULL ? ts_flat_table (what->profile) : NULL;
  g_autoptr (TsTable) table = NULL;

  if (format == NULL)
    return (table = ts_invocation_arrange (invocation, all, error)) != NULL
           && ts_invocation_print_table (invocation, table, error);
  format->write (what, invocation->output);
  return ts_output_close (invocation->output, error);
}

static gboolean
write_profile (TsInvocation *invocation, const TsProfileFormat *format, GError **error)
{
  guint skipped = (guint) skips_idle << TS_SITE_IDLE | (guint) skips_gc << TS_SITE_GC
                  | (guint) skips_system << TS_SITE_RUNTIME;
  g_autofree char *name = g_filename_display_name (invocation->arguments[0]);
  g_autofree char *title = g_filename_display_basename (invocation->arguments[0]);
  g_autoptr (TsProfile) profile = NULL;
  const TsSampling *sampling;

  if (!ts_invocation_open (invocation, error))
    return FALSE;
  if (span_name != NULL)
    {
      g_autoptr (TsScope) whole = invocation->scope;

      if ((invocation->scope = ts_scope_new_in_spans (whole, span_name, NULL, error)) == NULL)
        return FALSE;
    }
  sampling = ts_find_samples (invocation->scope->snapshot, counter_name, NULL, error);
  if (sampling == NULL || !ts_sampling_check_scope (sampling, invocation->scope, error))
    {
      g_prefix_error (error, "%s: ", name);
      return FALSE;
    }
  profile = ts_sampling_fold (sampling, invocation->scope, skipped);
  if (profile->total[TS_ROOT_NODE] == 0)
    ts_complain (_ ("warning: the range and the filters leave none of the log’s samples"));
  return print_profile (
      invocation, format,
      &(TsProfileExport){ profile, title, sampling, invocation->scope, skipped, &look }, error);
}

static gboolean
write_event_profile (TsInvocation *invocation, const TsProfileFormat *format, GError **error)
{
  const TsProfileEvent *event = ts_profile_event_find (event_name, error);
  g_autofree char *name = g_filename_display_basename (invocation->arguments[0]);
  g_autofree char *title = NULL;
  g_autoptr (TsProfile) profile = NULL;

  if (event == NULL)
    return ts_blame_usage (error);
  if (skips_idle || skips_gc || skips_system || counter_name != NULL || span_name != NULL)
    return ts_usage_error (error,
                           _ ("--counter, --span and the --no- options do not go with --event"));
  if (!ts_invocation_open (invocation, error)
      || !ts_profile_event_check_scope (event, invocation->scope, error))
    return FALSE;
  profile = ts_profile_event_make (event, invocation->scope, FALSE, NULL);
  title = g_strdup_printf ("%s · %s", name, _ (event->title));
  if (profile->total[TS_ROOT_NODE] == 0)
    ts_complain (_ ("warning: the profile is empty"));
  return print_profile (
      invocation, format,
      &(TsProfileExport){ profile, title, .scope = invocation->scope, .look = &look }, error);
}

static gboolean
run_profile (TsInvocation *invocation, GError **error)
{
  const char *path = invocation->output_path != NULL ? invocation->output_path : "-";
  const TsProfileFormat *by_path = ts_profile_format_of_path (path);
  const TsProfileFormat *format = by_path;

  if ((format_name != NULL && (format = ts_profile_format_find (format_name, error)) == NULL)
      || !ts_flame_look_check (&look, error))
    return ts_blame_usage (error);
  if (g_regex_match_simple ("\\.(pdf|eps|png|jpe?g)$", path, G_REGEX_CASELESS | G_REGEX_RAW, 0))
    return ts_usage_error (error, _ ("A flame graph is written as .svg or .html; rsvg-convert "
                                     "makes a PDF or PNG of the SVG"));
  if (by_path != NULL && by_path != format)
    return ts_usage_error (error, _ ("--format and the extension of the output disagree"));
  if (format != NULL && ts_invocation_has_table_options (invocation))
    return ts_usage_error (
        error,
        _ ("--json, --csv, --sort and --limit are for the table, and not for another format"));
  if (format != NULL && format->is_binary && g_str_equal (path, "-") && isatty (STDOUT_FILENO))
    return ts_usage_error (error, _ ("A terminal cannot show this format; name a file with -o"));
  return event_name != NULL ? write_event_profile (invocation, format, error)
                            : write_profile (invocation, format, error);
}

static gboolean
run_speedscope (TsInvocation *invocation, GError **error)
{
  const char *path = invocation->arguments[0];
  /* The output goes beside the log, or to standard output if the log is a pipe. */
  gboolean is_file = !g_str_equal (path, "-") && !g_str_equal (path, "/dev/stdin")
                     && g_file_test (path, G_FILE_TEST_IS_REGULAR);
  g_autofree char *beside = g_strconcat (path, ".json", NULL);

  if (invocation->output_path == NULL && is_file)
    invocation->output_path = g_intern_string (beside);
  return write_profile (invocation, ts_profile_format_find ("speedscope", NULL), error);
}

const TsCommand ts_profile_command = {
  .name = "profile",
  .summary = N_ ("The time profile as a table, a call tree, a flame graph or pprof"),
  .flags = TS_PRINTS_TABLE | TS_TAKES_FILTER | TS_TAKES_PERF | TS_OPENS_PERF | TS_ONLY_PROFILES
           | TS_WRITES_PICTURES | TS_TAKES_PREFIXES | TS_OPENS_PROFILES,
  .options = options,
  .more_options = sample_options,
  .run = run_profile,
};

const TsCommand ts_speedscope_command = {
  .name = "speedscope",
  .summary = N_ ("The time profile as FILE.json, for speedscope"),
  .flags = TS_TAKES_RANGE | TS_TAKES_FILTER | TS_TAKES_OUTPUT | TS_TAKES_PERF | TS_OPENS_PERF
           | TS_ONLY_PROFILES | TS_WRITES_PICTURES | TS_TAKES_PREFIXES | TS_OPENS_PROFILES,
  .options = sample_options,
  .run = run_speedscope,
};
