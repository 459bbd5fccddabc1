/* Every section is written on a thread of its own, whatever the number of cores, so that those
 * which replay the log do so at the same time. The page then takes them in order. */
#include "report/report.h"

#include <glib/gi18n-lib.h>

#include "analysis/run/process.h"
#include "export/html.h"
#include "export/web.h"
#include "index/sharing.h"
#include "report/sections.h"
#include "report/timeline-chart.h"
#include "tables/list.h"

#define KB ((gsize) 1000)

typedef struct
{
  const char *id;
  void (*write) (TsSection *section);
  gsize budget;
  gboolean needs_eventlog; /* a .hp or .prof file has nothing for it */
} Kind;

/* With those of the tables, the budgets come to less than TS_MAX_REPORT_SIZE. */
static const Kind kinds[] = {
  { "timeline", ts_write_timeline_section, 3600 * KB, TRUE },
  { "findings", ts_write_findings_section, 150 * KB, TRUE },
  { "comparison", ts_write_comparison_section, 800 * KB },
  { "breakdown", ts_write_breakdown_section, 10 * KB, TRUE },
  { "summary", ts_write_summary_section, 250 * KB, TRUE },
  { "tail", ts_write_tail_section, 150 * KB, TRUE },
  { "critical-path", ts_write_path_section, 150 * KB, TRUE },
  { "profile", ts_write_profile_section, 2500 * KB },
};

#define TRACK_BUDGET (800 * KB) /* for a table that has a chart */
#define END_BUDGET                                                                                 \
  (100 * KB) /* for the scripts, and the headings of sections that are left out                    \
              */

typedef struct
{
  Kind kind;
  TsSection section;
} Job;

char *
ts_report_describe_scope (const TsScope *scope)
{
  TsRange span = ts_scope_span (scope);
  TsTime resolution = MAX (ts_range_length (span) / 1000, 1);
  g_autofree char *filter = scope->filter != NULL ? ts_filter_describe (scope->filter) : NULL;
  GString *text = g_string_new (NULL);

  if (ts_range_equal (scope->range, TS_RANGE_ALL))
    g_string_printf (text,
                     scope->snapshot->state == TS_TRACE_COMPLETE ? _ ("All %s of the run")
                                                                 : _ ("The %s that the log holds"),
                     ts_format_duration (ts_range_length (span)).text);
  else
    g_string_printf (text, _ ("From %s to %s"),
                     ts_format_time_in (span.start, span.end, resolution).text,
                     ts_format_time_in (span.end, span.end, resolution).text);
  if (filter != NULL)
    g_string_append_printf (text, _ (" · only %s"), filter);
  return g_string_free (text, FALSE);
}

char *
ts_report_describe_cost (const TsFinding *finding)
{
  const char *severity = ts_severity_title (finding->severity);

  return finding->cost == TS_NULL ? g_strdup (severity)
                                  : g_strdup_printf (_ ("%s · cost %s"), severity,
                                                     ts_format_duration (finding->cost).text);
}

static void
job_clear (gpointer data)
{
  TsSection *section = &((Job *) data)->section;

  g_string_free (section->out, TRUE);
  g_clear_pointer (&section->findings, ts_findings_unref);
  g_clear_pointer (&section->path, ts_path_free);
}

static void
add_job (GArray *jobs, Kind kind, const TsTableSpec *spec, const TsReport *report)
{
  Job job = { kind,
              { .report = report,
                .scope = report->scope,
                .cancellable = report->cancellable,
                .spec = spec,
                .budget = kind.budget,
                .out = g_string_new (NULL) } };

  g_array_append_val (jobs, job);
}

static GArray *
list_jobs (const TsReport *report)
{
  GArray *jobs = g_array_new (FALSE, FALSE, sizeof (Job));

  g_array_set_clear_func (jobs, job_clear);
  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (!kinds[i].needs_eventlog || report->scope->snapshot->file_kind == TS_FILE_EVENTLOG)
      add_job (jobs, kinds[i], NULL, report);
  for (const TsTableSpec *const *spec = ts_tables; *spec != NULL; spec++)
    if ((*spec)->report_heading != NULL)
      add_job (jobs,
               (Kind){ (*spec)->name, ts_write_table_section,
                       TS_TABLE_BUDGET + KB + ((*spec)->report_track != NULL ? TRACK_BUDGET : 0) },
               *spec, report);
  return jobs;
}

static void
run_job (gpointer data)
{
  Job *job = data;

  job->kind.write (&job->section);
}

/* An empty section stands in for one that this kind of file lacks. */
static TsSection *
find_section (Job *jobs, guint n_jobs, void (*write) (TsSection *section), TsSection *empty)
{
  for (Job *job = jobs; job < jobs + n_jobs; job++)
    if (job->kind.write == write)
      return &job->section;
  return empty;
}

typedef struct
{
  const TsReport *report;
  TsTimelineChart *chart;
} ChartJob;

static void
prepare_chart (gpointer data)
{
  ChartJob *job = data;

  job->chart = ts_timeline_chart_new (job->report->scope, job->report->cancellable);
}

/* The timeline's chart is prepared beside the sections, and written once it can have the findings
 * and the path. */
static void
run_jobs (const TsReport *report, Job *jobs, guint n_jobs)
{
  g_autofree TsSharedJob *shared = g_new (TsSharedJob, n_jobs + 1);
  ChartJob prepared = { report };
  TsSection empty = { 0 };
  TsSection *timeline = find_section (jobs, n_jobs, ts_write_timeline_section, &empty);

  for (guint i = 0; i < n_jobs; i++)
    shared[i] = (TsSharedJob){ run_job, &jobs[i] };
  shared[n_jobs] = (TsSharedJob){ prepare_chart, &prepared };
  ts_share_replays (shared, n_jobs + 1);
  if (prepared.chart != NULL && timeline->heading != NULL
      && !g_cancellable_is_cancelled (report->cancellable))
    ts_timeline_chart_append (
        prepared.chart, find_section (jobs, n_jobs, ts_write_findings_section, &empty)->findings,
        find_section (jobs, n_jobs, ts_write_path_section, &empty)->path, timeline);
  g_clear_pointer (&prepared.chart, ts_timeline_chart_free);
}

static void
append_head (GString *out, const TsReport *report, const Job *jobs, guint n_jobs)
{
  g_autofree char *title = ts_text_to_line (ts_text (report->title), TS_HTML_LONGEST_TEXT);
  g_autofree char *process = ts_process_describe (report->scope->snapshot);
  g_autofree char *extent = ts_report_describe_scope (report->scope);

  ts_web_begin_page (out, title);
  g_string_append (out, "<style>\n");
  ts_web_append_asset (out, "report.css");
  g_string_append (out, "</style>\n");
  ts_html_append_element (out, "h1", NULL, title);
  ts_html_append_element (out, "p", "faint", process);
  ts_html_append_element (out, "p", "faint", extent);
  g_string_append (out, "<nav class=\"contents\">\n");
  for (const Job *job = jobs; job < jobs + n_jobs; job++)
    if (job->section.heading != NULL)
      {
        g_string_append_printf (out, "<a href=\"#%s\">", job->kind.id);
        ts_web_append_text (out, job->section.heading);
        g_string_append (out, "</a>\n");
      }
  g_string_append (out, "</nav>\n");
}

/* The sections shorten themselves to fit. One that could not is left out. */
static void
append_section (GString *out, const Job *job)
{
  const TsSection *section = &job->section;

  g_string_append_printf (out, "<section id=\"%s\">\n", job->kind.id);
  if (section->out->len <= section->budget
      && out->len + section->out->len <= TS_MAX_REPORT_SIZE - END_BUDGET)
    g_string_append_len (out, section->out->str, (gssize) section->out->len);
  else
    {
      ts_html_append_element (out, "h2", NULL, section->heading);
      ts_html_append_element (out, "p", "faint", _ ("This section is too large for the page."));
    }
  g_string_append (out, "</section>\n");
}

gboolean
ts_write_report (const TsReport *report, TsOutput *output, GError **error)
{
  g_autoptr (GArray) list = list_jobs (report);
  Job *jobs = (Job *) list->data;

  run_jobs (report, jobs, list->len);
  if (g_cancellable_set_error_if_cancelled (report->cancellable, error))
    return FALSE;
  append_head (output->text, report, jobs, list->len);
  for (const Job *job = jobs; job < jobs + list->len; job++)
    if (job->section.heading != NULL)
      append_section (output->text, job);
  g_string_append (output->text, "<script>\n");
  ts_web_append_asset (output->text, "table.js");
  ts_web_append_asset (output->text, "chart.js");
  g_string_append (output->text, "</script>\n");
  ts_web_end_page (output->text);
  return TRUE;
}
