#include "analysis/run/process.h"

#include <glib/gi18n-lib.h>

#include "analysis/run/time-of-day.h"
#include "analysis/table/spec.h"
#include "format/event-table.h"
#include "format/privacy.h"

static TsText
metadata_text (const TsSnapshot *snapshot, TsKind kind)
{
  const TsEvent *found = ts_snapshot_find_metadata (snapshot, kind);

  return found != NULL ? ts_event_get (found, "text").text : ts_text (NULL);
}

static gint64
metadata_number (const TsSnapshot *snapshot, TsKind kind, const char *field)
{
  const TsEvent *found = ts_snapshot_find_metadata (snapshot, kind);

  return found != NULL ? (gint64) ts_event_get (found, field).number : TS_NULL;
}

char *
ts_process_command_line (const TsSnapshot *snapshot, gboolean includes_private)
{
  const TsEvent *arguments = ts_snapshot_find_metadata (snapshot, TS_EVENT_ARGUMENTS);
  const TsEvent *found =
      arguments != NULL ? arguments : ts_snapshot_find_metadata (snapshot, TS_EVENT_INVOCATION);
  g_autoptr (GString) payload = g_string_new (NULL);
  TsEvent event;
  TsText rest;
  GString *line;

  if (found == NULL)
    return NULL;
  event = *found;
  if (!includes_private)
    ts_event_remove_private_data (&event, payload);
  rest = ts_event_get (&event, "text").text;
  if (arguments == NULL)
    return ts_text_to_utf8 (rest);
  line = g_string_new (NULL);
  while (rest.length > 0)
    {
      g_autofree char *argument = ts_text_to_utf8 (ts_text_take_string (&rest));
      g_autofree char *quoted = g_shell_quote (argument);
      gboolean plain =
          *argument != '\0'
          && argument[strspn (argument, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "+-_./=:,@%")]
                 == '\0';

      g_string_append_printf (line, "%s%s", line->len > 0 ? " " : "", plain ? argument : quoted);
    }
  return g_string_free (line, FALSE);
}

char *
ts_process_program_name (const TsSnapshot *snapshot)
{
  TsText arguments = metadata_text (snapshot, TS_EVENT_ARGUMENTS);
  g_autofree char *path =
      arguments.length > 0 ? ts_text_to_line (ts_text_take_string (&arguments), 200) : NULL;

  return path != NULL ? g_path_get_basename (path) : NULL;
}

char *
ts_process_start_time (const TsSnapshot *snapshot)
{
  g_autoptr (GDateTime) start = ts_time_of_day (snapshot, 0);

  return start != NULL ? g_date_time_format_iso8601 (start) : NULL;
}

void
ts_process_add (TsFigures *figures, const TsSnapshot *snapshot)
{
  g_autofree char *command = ts_process_command_line (snapshot, TRUE);
  g_autofree char *started = ts_process_start_time (snapshot);
  gint64 max_heap = metadata_number (snapshot, TS_EVENT_HEAP_SETTINGS, "max_heap");

  ts_figures_begin_section (figures, N_ ("Process"));
  ts_figures_add_text (figures, "process.rts", N_ ("Runtime"),
                       metadata_text (snapshot, TS_EVENT_RTS_NAME));
  ts_figures_add_text (figures, "process.command", N_ ("Command"), ts_text (command));
  ts_figures_add_text (figures, "process.started", N_ ("Started"), ts_text (started));
  ts_figures_add (figures, "process.pid", N_ ("Process id"), TS_UNIT_ID,
                  metadata_number (snapshot, TS_EVENT_PID, "pid"));
  ts_figures_add (figures, "process.parent_pid", N_ ("Parent’s id"), TS_UNIT_ID,
                  metadata_number (snapshot, TS_EVENT_PARENT_PID, "pid"));
  ts_figures_add_size (figures, "process.nursery_bytes", N_ ("Nursery (-A)"), TS_NOTATION_BINARY,
                       metadata_number (snapshot, TS_EVENT_HEAP_SETTINGS, "nursery"));
  ts_figures_add_size (figures, "process.heap_limit_bytes", N_ ("Heap limit (-M)"),
                       TS_NOTATION_BINARY, max_heap != 0 ? max_heap : TS_NULL);
}

char *
ts_process_describe (const TsSnapshot *snapshot)
{
  g_autofree char *runtime = ts_text_to_line (metadata_text (snapshot, TS_EVENT_RTS_NAME), 40);
  guint64 n_events = ts_scope_count_events (&(TsScope){ snapshot, snapshot->extent });
  GString *line = g_string_new (NULL);

  if (snapshot->file_kind != TS_FILE_EVENTLOG)
    {
      g_string_printf (line, "%s · %s",
                       snapshot->file_kind == TS_FILE_HP ? _ ("Heap profile")
                                                         : _ ("Time and allocation profile"),
                       ts_format_duration (ts_range_length (snapshot->span)).text);
      return g_string_free (line, FALSE);
    }
  /* "GHC-9.0.2 rts_thr_l" becomes "GHC 9.0.2". */
  if (*runtime != '\0')
    g_string_printf (line, "%s · ", g_strdelimit (g_strdelimit (runtime, " ", '\0'), "-", ' '));
  g_string_append_printf (
      line, g_dngettext (GETTEXT_PACKAGE, "%u capability", "%u capabilities", snapshot->n_caps),
      snapshot->n_caps);
  g_string_append_printf (line, " · %s · ",
                          ts_format_duration (ts_range_length (snapshot->span)).text);
  g_string_append_printf (line, g_dngettext (GETTEXT_PACKAGE, "%s event", "%s events", n_events),
                          ts_format_amount ((double) n_events).text);
  return g_string_free (line, FALSE);
}

TsTable *
ts_environment_table (const TsSnapshot *snapshot)
{
  static const TsColumnSpec columns[] = { { "variable", N_ ("Variable"), TS_UNIT_TEXT } };
  TsTable *table = ts_table_new (columns, G_N_ELEMENTS (columns));

  for (TsText rest = metadata_text (snapshot, TS_EVENT_ENVIRONMENT); rest.length > 0;)
    ts_table_add_row (table, (TsCell[]){ ts_cell_text (ts_text_take_string (&rest)) });
  return table;
}

static const TsColumnSpec problem_columns[] = {
  { "offset", N_ ("Offset"), TS_UNIT_COUNT, N_ ("Where it begins, in bytes") },
  { "bytes_lost", N_ ("Bytes lost"), TS_UNIT_COUNT, N_ ("How much could not be read") },
  { "message", N_ ("Problem"), TS_UNIT_TEXT, N_ ("What is wrong") },
};

TsTable *
ts_problem_table_new (const TsSnapshot *snapshot)
{
  TsTable *table = ts_table_new (problem_columns, G_N_ELEMENTS (problem_columns));

  for (gsize i = 0; i < snapshot->problems.length; i++)
    {
      const TsProblem *problem = ts_array_at (&snapshot->problems, i);

      ts_table_add_row (table, (TsCell[]){ { (gint64) problem->offset },
                                           { (gint64) problem->bytes_lost },
                                           ts_cell_text (ts_text (problem->message)) });
    }
  if (snapshot->other_runs != NULL)
    ts_table_add_row (
        table,
        (TsCell[]){ { TS_NULL }, { TS_NULL }, ts_cell_text (ts_text (snapshot->other_runs)) });
  return table;
}

TS_TABLE_BUILDER (build_problems) { return ts_problem_table_new (scope->snapshot); }

const TsTableSpec ts_problems_table = {
  .name = "problems",
  .summary = N_ ("The damage that was found while reading the log, as in “stats”"),
  TS_COLUMNS (problem_columns),
  .ignores_filter = TRUE,
  .build = build_problems,
};
