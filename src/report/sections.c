#include "report/sections.h"

#include <glib/gi18n-lib.h>

#include "analysis/path/path-tables.h"
#include "analysis/run/summary.h"
#include "analysis/table/table-order.h"
#include "export/flame-graph.h"
#include "export/html.h"
#include "export/web.h"
#include "findings/verdict.h"
#include "profile/sample-source.h"
#include "render/canvas/part-colours.h"
#include "report/chart-data.h"
#include "report/heap-chart.h"

#define MAX_FLAME_BOXES 10000
#define LONGEST_FRAME_NAME 300
#define ONE_TRACK_HEIGHT 420

void
ts_write_timeline_section (TsSection *section)
{
  if (ts_range_length (ts_scope_span (section->scope)) <= 0)
    return;
  ts_section_begin (section, _ ("Timeline"));
  ts_section_append_tracks (section, NULL, 0, section->budget / 5);
}

void
ts_write_findings_section (TsSection *section)
{
  GString *out = section->out;
  const TsFindings *findings = section->findings =
      ts_diagnose (section->scope, section->cancellable);
  g_autofree char *tally = NULL;
  g_autofree char *losses = NULL;
  g_auto (GStrv) lines = NULL;

  if (findings == NULL)
    return;
  tally = ts_findings_describe (findings);
  losses = ts_findings_describe_losses (findings);
  ts_section_begin (section, _ ("Findings"));
  lines = g_strsplit (losses != NULL ? losses : "", "\n", -1);
  for (char **line = lines; *line != NULL; line++)
    ts_html_append_element (out, "p", NULL, *line);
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
      g_string_append_printf (out, "<article class=\"%s\"", ts_severity_key (finding->severity));
      if (ts_range_length (finding->worst) > 0)
        g_string_append_printf (out, " data-worst=\"%" G_GINT64_FORMAT " %" G_GINT64_FORMAT "\"",
                                finding->worst.start, finding->worst.end);
      g_string_append_c (out, '>');
      ts_html_append_element (out, "h3", NULL, finding->title);
      ts_html_append_element (out, "p", "faint", verdict->str);
      ts_html_append_element (out, "p", NULL, finding->evidence);
      ts_html_append_element (out, "p", NULL, finding->advice);
      g_string_append (out, "</article>\n");
    }
}

/* The timeline's headline has the bar. This gives the times behind it, with the same keys. */
void
ts_write_breakdown_section (TsSection *section)
{
  GString *out = section->out;
  const TsTheme light = ts_page_theme (TS_PAGE_LIGHT);
  const TsTheme dark = ts_page_theme (TS_PAGE_DARK);
  g_autofree char *flushing = NULL;
  TsTimeBreakdown breakdown;

  if (!ts_need_is_met (TS_NEEDS_SCHEDULER_EVENTS, section->scope->snapshot))
    return;
  ts_time_breakdown_compute (section->scope, &breakdown, section->cancellable);
  if (g_cancellable_is_cancelled (section->cancellable))
    return;
  ts_section_begin (section, _ ("Where the time went"));
  g_string_append (out, "<table>");
  for (guint part = 0; part < TS_N_PARTS; part++)
    if (ts_time_breakdown_lists (&breakdown, part))
      {
        double share = ts_time_breakdown_share (&breakdown, breakdown.ns[part]);

        g_string_append_printf (out,
                                "<tr><td class=\"text\"><span class=\"key\" "
                                "style=\"--light: #%06x; --dark: #%06x\"></span>",
                                ts_time_part_colour (part, &light) & 0xffffff,
                                ts_time_part_colour (part, &dark) & 0xffffff);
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

void
ts_write_summary_section (TsSection *section)
{
  g_autoptr (TsFigures) figures = ts_figures_new ();

  ts_summary_add (figures, section->scope);
  ts_section_begin (section, _ ("Summary"));
  ts_html_append_figures (section->out, figures);
}

void
ts_write_path_section (TsSection *section)
{
  const TsSnapshot *snapshot = section->scope->snapshot;
  g_autoptr (TsFigures) figures = NULL;
  g_autofree char *limits = NULL;

  if (!ts_need_is_met (TS_NEEDS_SCHEDULER_EVENTS, snapshot)
      || ts_range_length (ts_scope_span (section->scope)) <= 0
      || (section->path = ts_path_new (section->scope, 0, section->cancellable)) == NULL)
    return;
  figures = ts_path_figures (section->path, snapshot);
  limits = ts_path_describe_limits (section->path, snapshot);
  ts_section_begin (section, _ ("Critical path"));
  ts_html_append_figures (section->out, figures);
  ts_html_append_element (section->out, "p", "faint", limits);
}

static void
append_flame_graph (GString *out, const TsProfile *profile, gsize budget)
{
  TsFlameLook look = TS_FLAME_LOOK_INIT;
  gsize start = out->len;

  look.longest_name = LONGEST_FRAME_NAME;
  for (look.most_boxes = MAX_FLAME_BOXES; look.most_boxes > 0; look.most_boxes /= 2)
    {
      ts_flame_graph_append (g_string_truncate (out, start), profile, &look, FALSE);
      if (out->len - start <= budget)
        break;
    }
}

static gboolean
has_weight (const TsProfile *profile)
{
  return profile != NULL && profile->total[TS_ROOT_NODE] != 0;
}

void
ts_write_profile_section (TsSection *section)
{
  const TsScope *scope = section->scope;
  const TsSampling *sampling = ts_default_samples (scope->snapshot, section->cancellable);
  g_autoptr (TsProfile) time = sampling != NULL && sampling->series->len > 0
                                       && ts_sampling_check_scope (sampling, scope, NULL)
                                   ? ts_sampling_fold (sampling, scope, 0)
                                   : NULL;
  const TsProfile *bytes = time != NULL ? time->bytes : NULL;
  /* A twentieth is left for the headings. */
  gsize budget = section->budget / 20 * 19 / (has_weight (bytes) ? 2 : 1);

  if (has_weight (time))
    {
      ts_section_begin (section, _ ("Time profile"));
      append_flame_graph (section->out, time, budget);
    }
  if (has_weight (bytes))
    {
      ts_section_begin (section, _ ("Allocation profile"));
      append_flame_graph (section->out, bytes, budget);
    }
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

void
ts_write_table_section (TsSection *section)
{
  TsTableSpec spec = *section->spec;
  const char *order = spec.report_order != NULL ? spec.report_order : spec.order;
  g_autoptr (TsTable) all = NULL;
  g_autoptr (TsTable) top = NULL;

  spec.order = NULL;
  all = ts_table_build (&spec, section->scope, NULL, section->cancellable, NULL);
  if (all == NULL
      || !has_amounts (top = ts_table_arrange (all, order, TS_MOST_TABLE_ROWS, NULL, NULL)))
    return;
  ts_section_begin (section, _ (spec.report_heading));
  if (spec.report_track != NULL && ts_range_length (ts_scope_span (section->scope)) > 0)
    ts_section_append_tracks (section, spec.report_track, ONE_TRACK_HEIGHT, section->budget / 4);
  ts_section_append_table (section, top, all->n_rows, TS_TABLE_BUDGET);
  if (spec.needs == TS_NEEDS_HEAP_PROFILE)
    ts_heap_chart_append (section);
}
