#include "report/report.h"

#include <glib/gi18n-lib.h>

#include "analysis/run/process.h"
#include "analysis/run/summary.h"
#include "analysis/table/table-order.h"
#include "api/draw.h"
#include "export/flame-graph.h"
#include "export/html.h"
#include "export/web.h"
#include "findings/verdict.h"
#include "profile/sample-source.h"
#include "render/canvas/part-colours.h"
#include "tables/list.h"

#define TOP_ROWS 15
#define MAX_FLAME_BOXES 100000
#define ONE_TRACK_HEIGHT 420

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
append_heading (GString *out, const char *text)
{
  ts_html_append_element (out, "h2", NULL, text);
}

static void
append_findings (GString *out, const TsScope *scope)
{
  g_autoptr (TsFindings) findings = ts_diagnose (scope, NULL);
  g_autofree char *tally = ts_findings_describe (findings);
  g_autofree char *losses = ts_findings_describe_losses (findings);

  append_heading (out, _ ("Findings"));
  ts_html_append_element (out, "p", "lines", losses);
  ts_html_append_element (out, "p", NULL, tally);
  for (guint i = 0; i < findings->items->len; i++)
    {
      const TsFinding *finding = ts_findings_at (findings, i);
      g_autoptr (GString) verdict = g_string_new (NULL);
      g_autofree char *cost = ts_report_describe_cost (finding);

      g_string_append (verdict, cost);
      if (ts_range_length (finding->worst) > 0)
        g_string_append_printf (
            verdict, _ (" · worst at %s, for %s"),
            ts_format_time_in (finding->worst.start, finding->worst.end, TS_US).text,
            ts_format_duration (ts_range_length (finding->worst)).text);
      g_string_append_printf (out, "<article class=\"%s\">", ts_severity_key (finding->severity));
      ts_html_append_element (out, "h3", NULL, finding->title);
      ts_html_append_element (out, "p", "faint", verdict->str);
      ts_html_append_element (out, "p", NULL, finding->evidence);
      ts_html_append_element (out, "p", NULL, finding->advice);
      g_string_append (out, "</article>\n");
    }
}

/* The timeline's headline has the bar. This gives the times behind it, with the same keys. */
static void
append_breakdown (GString *out, const TsScope *scope)
{
  const TsTheme theme = ts_theme_for_paper (TS_PALETTE_COLOUR);
  g_autofree char *flushing = NULL;
  TsTimeBreakdown breakdown;

  if (!ts_need_is_met (TS_NEEDS_SCHEDULER_EVENTS, scope->snapshot))
    return;
  ts_time_breakdown_compute (scope, &breakdown, NULL);
  append_heading (out, _ ("Where the time went"));
  g_string_append (out, "<table>");
  for (guint part = 0; part < TS_N_PARTS; part++)
    if (ts_time_breakdown_lists (&breakdown, part))
      {
        double share = ts_time_breakdown_share (&breakdown, breakdown.ns[part]);

        g_string_append_printf (
            out, "<tr><td class=\"text\"><span class=\"key\" style=\"background:#%06x\"></span>",
            ts_time_part_colour (part, &theme) & 0xffffff);
        ts_web_append_text (out, ts_time_part_title (part));
        g_string_append_printf (out, "</td><td>%s</td>",
                                ts_format_duration ((TsTime) breakdown.ns[part]).text);
        ts_html_append_element (out, "td", NULL, ts_format_share (share).text);
        g_string_append (out, "</tr>");
      }
  g_string_append (out, "</table>\n");
  flushing = ts_time_breakdown_describe_flushing (&breakdown);
  if (flushing != NULL)
    ts_html_append_element (out, "p", NULL, flushing);
}

/* Each timeline is a separate <img>, since the ids within two of Cairo's SVG documents would clash
 * in one page. Without @only_track it has the usual tracks. */
static void
append_tracks (GString *out, const TsScope *scope, const char *title, const char *only_track,
               int height)
{
  g_autoptr (TsOutput) svg = ts_output_new_in_memory ();
  g_autoptr (GError) error = NULL;
  g_autofree char *encoded = NULL;
  TsDrawOptions options = { only_track, { .size.height = height }, TS_IMAGE_SVG };

  if (ts_range_length (ts_scope_span (scope)) <= 0)
    return;
  append_heading (out, title);
  if (!ts_draw_timeline (scope, &options, svg, NULL, &error))
    {
      ts_html_append_element (out, "p", NULL, error->message);
      return;
    }
  encoded = g_base64_encode ((const guchar *) svg->text->str, svg->text->len);
  g_string_append (out, "<img alt=\"");
  ts_web_append_text (out, title);
  g_string_append_printf (out, "\" src=\"data:image/svg+xml;base64,%s\">\n", encoded);
}

/* Whether @table has anything but zeros in its first row, as the sparks of most programs do not. */
static gboolean
has_amounts (const TsTable *table)
{
  for (guint i = 0; table->n_rows > 0 && i < table->n_columns; i++)
    if (ts_unit_is_amount (table->columns[i].spec.unit) && ts_table_get (table, 0, i).integer > 0)
      return TRUE;
  return FALSE;
}

static void
append_table (GString *out, const TsScope *scope, TsTableSpec spec)
{
  const char *order = spec.report_order != NULL ? spec.report_order : spec.order;
  g_autoptr (TsTable) all = NULL;
  g_autoptr (TsTable) top = NULL;
  g_autofree char *note = NULL;

  spec.order = NULL;
  all = ts_table_build (&spec, scope, NULL, NULL, NULL);
  if (all == NULL || !has_amounts (top = ts_table_arrange (all, order, TOP_ROWS, NULL, NULL)))
    return;
  if (spec.report_track != NULL)
    append_tracks (out, scope, _ (spec.report_heading), spec.report_track, ONE_TRACK_HEIGHT);
  else
    append_heading (out, _ (spec.report_heading));
  ts_html_append_table (out, top);
  note = g_strdup_printf (_ ("The first %d of %s."), TOP_ROWS,
                          ts_format_count ((gint64) all->n_rows).text);
  if (all->n_rows > TOP_ROWS)
    ts_html_append_element (out, "p", "faint", note);
}

static void
append_summary (GString *out, const TsScope *scope)
{
  g_autoptr (TsFigures) figures = ts_figures_new ();

  ts_summary_add (figures, scope);
  append_heading (out, _ ("Summary"));
  ts_html_append_figures (out, figures);
}

/* @profile may be NULL. */
static void
append_flame_graph (GString *out, const char *heading, const TsProfile *profile)
{
  TsFlameLook look = TS_FLAME_LOOK_INIT;

  if (profile == NULL || profile->total[TS_ROOT_NODE] == 0)
    return;
  append_heading (out, heading);
  look.most_boxes = MAX_FLAME_BOXES;
  ts_flame_graph_append (out, profile, &look, FALSE);
}

static void
append_time_profile (GString *out, const TsScope *scope)
{
  const TsSampling *sampling = ts_default_samples (scope->snapshot, NULL);
  g_autoptr (TsProfile) profile =
      sampling->series->len > 0 && ts_sampling_check_scope (sampling, scope, NULL)
          ? ts_sampling_fold (sampling, scope, 0)
          : NULL;

  append_flame_graph (out, _ ("Time profile"), profile);
  append_flame_graph (out, _ ("Allocation profile"), profile != NULL ? profile->bytes : NULL);
}

void
ts_write_report (const TsScope *scope, const char *title, TsOutput *output)
{
  GString *out = output->text;
  g_autofree char *process = ts_process_describe (scope->snapshot);
  g_autofree char *extent = ts_report_describe_scope (scope);

  ts_web_begin_page (out, title);
  g_string_append (out, "<style>\n");
  ts_web_append_asset (out, "report.css");
  g_string_append (out, "</style>\n");
  ts_html_append_element (out, "h1", NULL, title);
  ts_html_append_element (out, "p", "faint", process);
  ts_html_append_element (out, "p", "faint", extent);

  /* A .hp or .prof file has nothing for these. */
  if (scope->snapshot->file_kind == TS_FILE_EVENTLOG)
    {
      append_tracks (out, scope, _ ("Timeline"), NULL, 0);
      append_findings (out, scope);
      append_breakdown (out, scope);
      append_summary (out, scope);
    }
  append_time_profile (out, scope);
  for (const TsTableSpec *const *spec = ts_tables; *spec != NULL; spec++)
    if ((*spec)->report_heading != NULL)
      append_table (out, scope, **spec);
  ts_web_end_page (out);
}
