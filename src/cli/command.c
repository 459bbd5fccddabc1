#include "cli/command.h"

#include <glib/gi18n-lib.h>
#include <stdio.h>
#include <threadscope/error.h>

#include "analysis/run/time-of-day.h"
#include "analysis/spans/span-prefixes.h"
#include "analysis/table/table-order.h"
#include "export/destination.h"
#include "export/image.h"
#include "format/run-picker.h"
#include "perf/load.h"
#include "tables/list.h"

static TsInvocation given = { .choice.range.end = TS_TIME_MAX };

/* The options that must be interpreted before they go into the invocation. */
static struct
{
  char *from;
  GStrv to;
  char *perf_offset;
  char *runs;
  char *limit;
  gboolean json;
  gboolean csv;
} raw;

void
ts_complain (const char *format, ...)
{
  g_autoptr (GString) message = g_string_new (NULL);
  va_list arguments;

  va_start (arguments, format);
  g_string_vprintf (message, format, arguments);
  va_end (arguments);
  ts_string_escape_controls (message);
  (void) fprintf (stderr, "threadscope-cli: %s\n", message->str);
}

gboolean
ts_usage_error (GError **error, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (
      error, g_error_new_valist (G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, format, arguments));
  va_end (arguments);
  return FALSE;
}

gboolean
ts_blame_usage (GError **error)
{
  if (g_error_matches (*error, TS_ERROR, TS_ERROR_BAD_VALUE))
    **error = (GError){ G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, (*error)->message };
  return FALSE;
}

const char *
ts_command_get_summary (const TsCommand *command)
{
  return _ (command->summary != NULL ? command->summary
                                     : ts_tables_find (command->name, NULL)->summary);
}

/* Text is taken as bytes (G_OPTION_ARG_FILENAME), so that it matches the log's in any locale. */
static void
add_shared_options (GOptionContext *context)
{
  static const struct
  {
    TsCommandFlags taken_by;
    GOptionEntry entry;
  } shared[] = {
    { TS_TAKES_CHECKS,
      { "allow-incomplete", 0, 0, G_OPTION_ARG_NONE, &given.allows_incomplete,
        N_ ("Let a check pass on a log that is cut short, damaged or lacks what it needs"),
        NULL } },
    { TS_TAKES_ORDER,
      { "sort", 0, 0, G_OPTION_ARG_FILENAME, &given.table.sort,
        N_ ("Sort by this column, with the largest amounts first"), N_ ("COLUMN") } },
    { TS_TAKES_ORDER,
      { "limit", 0, 0, G_OPTION_ARG_FILENAME, &raw.limit, N_ ("List only the first N rows"),
        N_ ("N") } },
    { TS_TAKES_OUTPUT | TS_TAKES_LOG_NAME,
      { "output", 'o', 0, G_OPTION_ARG_FILENAME, &given.output_path, N_ ("Write to this file"),
        N_ ("OUT") } },
    { TS_TAKES_OUTPUT | TS_TAKES_OUTPUT_FIRST,
      { "force", 0, 0, G_OPTION_ARG_NONE, &given.is_forced,
        N_ ("Let the output replace a recorded eventlog or perf.data"), NULL } },
    { TS_TAKES_PRIVATE,
      { "include-private", 0, 0, G_OPTION_ARG_NONE, &given.includes_private,
        N_ ("Keep the program’s arguments and environment in the output"), NULL } },
    { TS_TAKES_STYLE, { "json", 0, 0, G_OPTION_ARG_NONE, &raw.json, N_ ("Write JSON"), NULL } },
    { TS_TAKES_STYLE, { "csv", 0, 0, G_OPTION_ARG_NONE, &raw.csv, N_ ("Write CSV"), NULL } },
    { TS_TAKES_RANGE,
      { "from", 0, 0, G_OPTION_ARG_FILENAME, &raw.from,
        N_ ("Begin at this time, such as 1.5s or 250ms"), N_ ("TIME") } },
    { TS_TAKES_RANGE,
      { "to", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &raw.to, N_ ("End before this time"),
        N_ ("TIME") } },
    { TS_TAKES_RANGE,
      { "start", 's', 0, G_OPTION_ARG_FILENAME, &given.choice.start_marker,
        N_ ("Begin at the first marker with this prefix"), N_ ("PREFIX") } },
    { TS_TAKES_RANGE,
      { "end", 'e', 0, G_OPTION_ARG_FILENAME, &given.choice.end_marker,
        N_ ("End at the first later marker with this prefix"), N_ ("PREFIX") } },
    { TS_TAKES_ORDER,
      { "time-of-day", 0, 0, G_OPTION_ARG_NONE, &given.shows_time_of_day,
        N_ ("Show moments as local times of day"), NULL } },
    { TS_TAKES_FILTER,
      { "cap", 0, 0, G_OPTION_ARG_FILENAME, &given.choice.caps,
        N_ ("Only these capabilities, such as 0,2-3"), N_ ("LIST") } },
    { TS_TAKES_FILTER,
      { "thread", 0, 0, G_OPTION_ARG_FILENAME, &given.choice.threads,
        N_ ("Only these threads: ids, or a regular expression for labels"), N_ ("WHICH") } },
    { TS_TAKES_PREFIXES,
      { "span-start", 0, 0, G_OPTION_ARG_FILENAME, &given.choice.span_start,
        N_ ("Messages with this prefix start spans, in place of START"), N_ ("PREFIX") } },
    { TS_TAKES_PREFIXES,
      { "span-stop", 0, 0, G_OPTION_ARG_FILENAME, &given.choice.span_stop,
        N_ ("Messages with this prefix stop spans, in place of STOP"), N_ ("PREFIX") } },
    { TS_TAKES_RANGE | TS_OPENS_PERF,
      { "run", 0, 0, G_OPTION_ARG_FILENAME, &raw.runs,
        N_ ("Read this run of a file that holds several, counting from 1"), N_ ("N") } },
    { TS_TAKES_PERF,
      { "perf", 0, 0, G_OPTION_ARG_FILENAME, &given.perf_path,
        N_ ("Read this perf.data of the same run too"), N_ ("FILE") } },
    { TS_TAKES_PERF,
      { "perf-offset", 0, 0, G_OPTION_ARG_FILENAME, &raw.perf_offset,
        N_ ("Put perf’s first record at this time, which may be negative"), N_ ("TIME") } },
    { 0, { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.arguments } },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (shared); i++)
    if (shared[i].taken_by == 0 || (given.flags & shared[i].taken_by) != 0)
      g_option_context_add_main_entries (
          context, (GOptionEntry[]){ shared[i].entry, G_OPTION_ENTRY_NULL }, GETTEXT_PACKAGE);
}

/* A time of day has to wait until the log is open. @text may be NULL. */
static gboolean
interpret_time (const char *text, TsTime *time, const char **time_of_day, GError **error)
{
  if (text != NULL && ts_is_time_of_day (text))
    *time_of_day = text;
  return text == NULL || *time_of_day != NULL || ts_time_parse (text, time, error);
}

/* --to gives both the end of the range and the format of "convert". That is safe because no time
 * looks like the name of a format. */
static gboolean
interpret_to (const TsCommand *command, GStrv values, TsTime *end, GError **error)
{
  gboolean lacks_target = command->target != NULL;
  const char *time = NULL;

  for (char **value = values; value != NULL && *value != NULL; value++)
    if (command->target != NULL && g_ascii_strcasecmp (g_strstrip (*value), command->target) == 0)
      lacks_target = FALSE;
    else
      time = *value;
  if (lacks_target)
    ts_usage_error (error, _ ("Name the format: the only one is --to %s"), command->target);
  return !lacks_target && interpret_time (time, end, &given.choice.to_time_of_day, error);
}

static gboolean
interpret_offset (GError **error)
{
  static gint64 offset;

  if (given.perf_path == NULL)
    return ts_usage_error (error, _ ("--perf-offset needs --perf"));
  given.perf_offset = &offset;
  return ts_perf_offset_parse (raw.perf_offset, &offset, error);
}

static gboolean
interpret_limit (GError **error)
{
  guint64 limit;

  if (!g_ascii_string_to_unsigned (g_strstrip (raw.limit), 10, 1, G_MAXSIZE, &limit, NULL))
    return ts_usage_error (error, _ ("--limit takes a whole number from 1 up"));
  given.table.limit = limit;
  return TRUE;
}

static gboolean
interpret_runs (GError **error)
{
  g_auto (GStrv) numbers = g_strsplit (*raw.runs != '\0' ? raw.runs : "0", ",", -1);
  guint n_files = given.n_arguments - ((given.flags & TS_TAKES_OUTPUT_FIRST) != 0);

  given.n_runs = g_strv_length (numbers);
  if (given.n_runs > 1 && given.n_runs != n_files)
    return ts_usage_error (error, _ ("--run takes one number, or one for each file"));
  given.runs = g_new0 (guint, given.n_runs);
  for (guint i = 0; i < given.n_runs; i++)
    if (!ts_run_number_parse (numbers[i], &given.runs[i], error))
      return FALSE;
  return TRUE;
}

static gboolean
interpret_options (const TsCommand *command, GError **error)
{
  TsRange *range = &given.choice.range;

  given.n_arguments = given.arguments != NULL ? g_strv_length (given.arguments) : 0;
  given.style = raw.json ? TS_STYLE_JSON : raw.csv ? TS_STYLE_CSV : TS_STYLE_TEXT;
  if (!interpret_time (raw.from, &range->start, &given.choice.from_time_of_day, error)
      || !interpret_to (command, raw.to, &range->end, error)
      || (raw.limit != NULL && !interpret_limit (error))
      || (raw.perf_offset != NULL && !interpret_offset (error))
      || ts_span_prefixes_get (given.choice.span_start, given.choice.span_stop, error) == NULL)
    return FALSE;

  if ((command->flags & TS_TAKES_PERF) && command->max_arguments == 1 && given.n_arguments == 2)
    return ts_usage_error (
        error, _ ("%s takes FILE alone; to add a perf.data to an eventlog, name it with --perf"),
        command->name);
  if (given.n_arguments < command->min_arguments || given.n_arguments > command->max_arguments)
    return ts_usage_error (error, _ ("%s takes %s"), command->name, _ (command->usage));
  if (raw.json && raw.csv)
    return ts_usage_error (error, _ ("Choose either --json or --csv"));
  if (range->start > range->end)
    return ts_usage_error (error, _ ("--to is earlier than --from"));
  return raw.runs == NULL || interpret_runs (error);
}

static gboolean
parse_options (const TsCommand *command, GStrv arguments, GError **error)
{
  g_autoptr (GOptionContext) context = g_option_context_new (_ (command->usage));
  g_autofree char *name = g_strconcat ("threadscope-cli ", command->name, NULL);
  g_auto (GStrv) copy = g_strdupv (arguments);

  g_set_prgname (name);
  g_option_context_set_summary (context, ts_command_get_summary (command));
  if (command->options != NULL)
    g_option_context_add_main_entries (context, command->options, GETTEXT_PACKAGE);
  if (command->more_options != NULL)
    g_option_context_add_main_entries (context, command->more_options, GETTEXT_PACKAGE);
  add_shared_options (context);
  return g_option_context_parse_strv (context, &copy, error) && interpret_options (command, error);
}

int
ts_command_main (TsCommand command, GStrv arguments)
{
  g_autoptr (GError) error = NULL;
  int status = TS_EXIT_USAGE;

  if (command.usage == NULL)
    {
      command.usage = N_ ("FILE");
      command.min_arguments = command.max_arguments = 1;
    }
  given.flags = command.flags;
  given.names_program = g_strv_contains ((const char *const *) arguments, "--");
  if (parse_options (&command, arguments, &error))
    {
      if (ts_image_format_of_path (given.output_path) >= 0 && !(command.flags & TS_WRITES_PICTURES))
        ts_complain (_ ("warning: %s writes no picture, whatever the file is called; see “export”"),
                     command.name);
      if (command.run (&given, &error))
        status = given.check_failed ? TS_EXIT_CHECK_FAILED : TS_EXIT_DONE;
      else if (error->domain != G_OPTION_ERROR)
        status = TS_EXIT_FAILED;
    }
  if (error != NULL && !g_error_matches (error, G_IO_ERROR, G_IO_ERROR_BROKEN_PIPE))
    ts_complain ("%s", error->message);
  if (status == TS_EXIT_USAGE)
    ts_complain (_ ("see “threadscope-cli %s --help”"), command.name);
  g_clear_pointer (&given.output, ts_output_free);
  g_clear_pointer (&given.scope, ts_scope_free);
  return status;
}

/* The files that an output is made from. An argument that names no file is a word such as
 * "threads", or a query; a missing log fails later, when it is loaded. */
static GPtrArray *
list_sources (const TsInvocation *invocation, const char *output_path)
{
  GPtrArray *sources = g_ptr_array_new ();
  struct stat status;

  for (guint i = 0; i < invocation->n_arguments; i++)
    if (invocation->arguments[i] != output_path
        && ts_input_stat (invocation->arguments[i], &status))
      g_ptr_array_add (sources, invocation->arguments[i]);
  if (invocation->perf_path != NULL)
    g_ptr_array_add (sources, invocation->perf_path);
  if (invocation->baseline_path != NULL && ts_input_stat (invocation->baseline_path, &status))
    g_ptr_array_add (sources, invocation->baseline_path);
  g_ptr_array_add (sources, NULL);
  return sources;
}

TsOutput *
ts_invocation_open_output (const TsInvocation *invocation, GError **error)
{
  const char *path = invocation->output_path != NULL ? invocation->output_path : "-";
  gboolean is_positional = (invocation->flags & TS_TAKES_OUTPUT_FIRST) != 0;
  g_autoptr (GPtrArray) sources = list_sources (invocation, path);
  TsDestination destination = { .sources = (const char *const *) sources->pdata,
                                .includes_private = invocation->includes_private,
                                .policy = invocation->is_forced ? TS_REPLACE_ANY_FILE
                                          : is_positional       ? TS_REPLACE_ONLY_COPY
                                                                : TS_REPLACE_NO_RECORDING };
  g_autoptr (GError) cause = NULL;
  TsOutput *output = ts_destination_open (&destination, path, &cause);

  if (g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_EXISTS))
    ts_usage_error (error,
                    is_positional
                        ? _ ("%s. The output is the first name: put a new one there, or add "
                             "--force")
                        : _ ("%s. Give it another name, or add --force"),
                    cause->message);
  else if (g_error_matches (cause, TS_ERROR, TS_ERROR_BAD_VALUE))
    ts_usage_error (error, "%s", cause->message);
  else if (cause != NULL)
    g_propagate_error (error, g_steal_pointer (&cause));
  return output;
}

gboolean
ts_invocation_open (TsInvocation *invocation, GError **error)
{
  invocation->output = ts_invocation_open_output (invocation, error);
  if (invocation->output != NULL)
    invocation->scope = ts_invocation_load (invocation, invocation->arguments[0], error);
  return invocation->scope != NULL;
}

TsTable *
ts_invocation_build_table (const TsInvocation *invocation, const TsTableSpec *spec, GError **error)
{
  TsTable *table = ts_table_build (spec, invocation->scope, &invocation->table, NULL, error);
  g_autofree char *warning =
      table != NULL ? ts_table_warn (spec, invocation->scope, invocation->table.argument, table)
                    : NULL;

  if (warning != NULL)
    ts_complain (_ ("warning: %s"), warning);
  if (table == NULL)
    ts_blame_usage (error);
  return table;
}

TsTable *
ts_invocation_arrange (const TsInvocation *invocation, const TsTable *table, GError **error)
{
  TsTable *arranged =
      ts_table_arrange (table, invocation->table.sort, invocation->table.limit, NULL, error);

  if (arranged == NULL)
    ts_blame_usage (error);
  return arranged;
}

gboolean
ts_invocation_print_table (const TsInvocation *invocation, const TsTable *table, GError **error)
{
  g_autoptr (TsTable) shown =
      invocation->shows_time_of_day
          ? ts_table_with_times_of_day (table, invocation->scope->snapshot, error)
          : ts_table_ref (table);

  if (shown == NULL)
    return FALSE;
  ts_write_table (shown, invocation->style, invocation->output);
  return ts_output_close (invocation->output, error);
}
