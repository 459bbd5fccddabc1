#include "server/routes.h"

#include <glib/gi18n-lib.h>
#include <threadscope/error.h>
#include <unistd.h>

#include "analysis/run/summary.h"
#include "export/results.h"
#include "export/web.h"
#include "report/report.h"
#include "rewrite/cut.h"
#include "tables/list.h"

#define MAX_DOWNLOAD_EVENTS 50000000
#define MAX_TABLE_ROWS 200000 /* so that a reply is refused before it has filled the memory */
#define FINDINGS_PATH "/findings"
#define TABLE_PATH "/table/"

static void
append_link (GString *out, const char *address, const char *text)
{
  g_string_append_printf (out, "<dt><a href=\"%s\">/%s</a></dt><dd>", address, address);
  ts_web_append_text (out, text);
  g_string_append (out, "</dd>\n");
}

static gboolean
answer_index (TsRequest *request, GError **error)
{
  GString *out = request->output->text;
  guint n_events;
  const TsProfileEvent *events = ts_profile_events (&n_events);

  request->media_type = "text/html; charset=utf-8";
  ts_web_begin_page (out, request->title);
  ts_web_append_text (g_string_append (out, "<h1>"), request->title);
  ts_web_append_text (
      g_string_append (out, "</h1>\n<p>"),
      request->served_log->live != NULL ? _ (
          "A profile covers the next 10 seconds. Add duration=SECONDS, or last=30s for the past.")
                                        : _ ("A profile covers the whole log."));
  g_string_append (out, "</p>\n<dl>\n");
  for (guint i = 0; i < n_events; i++)
    {
      g_autofree char *address = g_strconcat ("prof?event=", events[i].name, NULL);
      g_autoptr (GError) lack = NULL;

      append_link (out, address,
                   ts_served_log_would_sample (request->served_log, &events[i])
                           || ts_served_log_check_event (request->served_log, &events[i], &lack)
                       ? _ (events[i].title)
                       : lack->message);
    }
  append_link (out, "report", _ ("A report on recent history, to explore"));
  append_link (out, "eventlog?last=30s", _ ("Recent history, to open in ThreadScope"));
  append_link (out, "stats", _ ("What “+RTS -s” says, and more, as JSON"));
  append_link (out, "findings", _ ("What is wrong with the run, as JSON"));
  append_link (out, "metrics", _ ("Counters for Prometheus"));
  for (const TsTableSpec *const *spec = ts_tables; *spec != NULL; spec++)
    {
      g_autofree char *address = g_strconcat ("table/", (*spec)->name, NULL);

      append_link (out, address, _ ((*spec)->summary));
    }
  g_string_append (out, "</dl>\n");
  ts_web_end_page (out);
  return TRUE;
}

/* The cut is written to an unlinked file and mapped, so that a slow client holds none of our
 * memory. */
static GBytes *
cut_to_file (const TsScope *scope, gboolean includes_private, GCancellable *cancellable,
             GError **error)
{
  int fd = ts_open_nameless_file (error);
  g_autoptr (TsOutput) output = NULL;
  g_autoptr (GMappedFile) mapped = NULL;

  if (fd < 0)
    return NULL;
  output = ts_output_new_for_fd (fd);
  output->includes_private = includes_private;
  ts_cut_write (scope, output, cancellable);
  if (!g_cancellable_set_error_if_cancelled (cancellable, error) && ts_output_close (output, error))
    mapped = g_mapped_file_new_from_fd (fd, FALSE, error);
  close (fd);
  return mapped != NULL ? g_mapped_file_get_bytes (mapped) : NULL;
}

static gboolean
answer_eventlog (TsRequest *request, GError **error)
{
  gboolean includes_private = FALSE;

  if (!ts_request_get_flag (request, "include-private", &includes_private, error)
      || !ts_request_look_back (request, error))
    return FALSE;
  if (!ts_snapshot_has_eventlog (request->window->scope->snapshot))
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_CONNECTED, request->window->note);
      return FALSE;
    }
  if (ts_scope_count_events (request->window->scope) > MAX_DOWNLOAD_EVENTS)
    return ts_refuse (error, _ ("A download has at most %s events; ask for less with “last”"),
                      ts_format_count (MAX_DOWNLOAD_EVENTS).text);
  request->media_type = "application/octet-stream";
  request->file_name = "recent.eventlog";
  request->body =
      cut_to_file (request->window->scope, includes_private, request->cancellable, error);
  return request->body != NULL;
}

static gboolean
answer_stats (TsRequest *request, GError **error)
{
  g_autoptr (TsFigures) stats = NULL;

  if (!ts_request_look_back (request, error))
    return FALSE;
  stats = ts_stats_new (request->window->scope);
  request->media_type = "application/json";
  ts_write_figures (stats, TS_STYLE_JSON, request->output);
  return TRUE;
}

static gboolean
answer_report (TsRequest *request, GError **error)
{
  request->media_type = "text/html; charset=utf-8";
  return ts_request_look_back (request, error)
         && ts_write_report (&(TsReport){ request->window->scope, request->title,
                                          .cancellable = request->cancellable },
                             request->output, error);
}

static gboolean
answer_table (TsRequest *request, GError **error)
{
  const char *name =
      g_str_equal (request->path, FINDINGS_PATH) ? "diagnose" : request->path + strlen (TABLE_PATH);
  const char *format = ts_request_get_text (request, "format");
  gboolean is_csv = format != NULL && g_ascii_strcasecmp (format, "csv") == 0;
  gboolean includes_private = FALSE;
  int limit = 0;
  g_autoptr (TsTable) table = NULL;

  if (format != NULL && !is_csv && g_ascii_strcasecmp (format, "json") != 0)
    return ts_refuse (error, _ ("“format” takes json or csv"));
  if (!ts_request_get_int (request, "limit", &limit, error)
      || !ts_request_get_flag (request, "include-private", &includes_private, error)
      || !ts_request_look_back (request, error))
    return FALSE;
  table = ts_table_build (
      ts_tables_find (name, NULL), request->window->scope,
      &(TsTableOptions){
          ts_request_get_text (request, "argument"), ts_request_get_text (request, "sort"),
          limit > 0 ? MIN (limit, MAX_TABLE_ROWS + 1) : MAX_TABLE_ROWS + 1, !includes_private },
      request->cancellable, error);
  if (table == NULL)
    return FALSE;
  if (table->n_rows > MAX_TABLE_ROWS)
    return ts_refuse (error,
                      _ ("A table has at most %s rows; ask for fewer with “limit” or “last”"),
                      ts_format_count (MAX_TABLE_ROWS).text);
  request->media_type = is_csv ? "text/csv; charset=utf-8" : "application/json";
  ts_write_table (table, is_csv ? TS_STYLE_CSV : TS_STYLE_JSON, request->output);
  return TRUE;
}

static gboolean
answer_metrics (TsRequest *request, GError **error)
{
  request->media_type = "text/plain; version=0.0.4; charset=utf-8";
  return ts_served_log_append_metrics (request->served_log, request->is_trusted,
                                       request->output->text, request->cancellable, error);
}

static const char *const nothing[] = { NULL };
static const char *const only_last[] = { "last", NULL };
static const char *const download_parameters[] = { "last", "include-private", NULL };
static const char *const table_parameters[] = { "argument", "format", "sort", "limit",
                                                "last",     "from",   "to",   "include-private",
                                                NULL };

static const TsRoute table_route = { TABLE_PATH, table_parameters, answer_table };

static const TsRoute *const routes[] = {
  &(const TsRoute){ "/", nothing, answer_index, .holds_only_names = TRUE },
  &ts_prof_route,
  &(const TsRoute){ "/eventlog", download_parameters, answer_eventlog },
  &(const TsRoute){ "/report", only_last, answer_report },
  &(const TsRoute){ "/stats", only_last, answer_stats },
  &(const TsRoute){ FINDINGS_PATH, only_last, answer_table },
  &(const TsRoute){ "/metrics", nothing, answer_metrics, .holds_only_names = TRUE },
};

const TsRoute *
ts_route_find (const char *path)
{
  for (gsize i = 0; i < G_N_ELEMENTS (routes); i++)
    if (g_str_equal (path, routes[i]->path))
      return routes[i];
  return g_str_has_prefix (path, TABLE_PATH)
                 && ts_tables_find (path + strlen (TABLE_PATH), NULL) != NULL
             ? &table_route
             : NULL;
}
