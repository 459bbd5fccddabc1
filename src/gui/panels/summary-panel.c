/* The figures of `+RTS -s`, for the run or the selection. */
#include <glib/gi18n.h>

#include "analysis/gc/gc-stats.h"
#include "analysis/run/summary.h"
#include "gui/panels/tabs.h"
#include "gui/widgets/figures-view.h"
#include "render/canvas/time-axis.h"

struct _TsSummaryPanel
{
  TsPanel parent_instance;

  GtkWidget *heading;
  GtkWidget *figures;
};

G_DEFINE_TYPE (TsSummaryPanel, ts_summary_panel, TS_TYPE_PANEL)

static gpointer
compute (const TsScope *scope, gconstpointer options, GCancellable *cancellable)
{
  TsFigures *figures = ts_figures_new ();

  ts_summary_add (figures, scope);
  if (ts_figures_find (figures, "gc.collections")->value.integer == 0)
    ts_figures_explain_absent (figures, "gc.", _ ("no GC"));
  if (ts_figures_find (figures, "gc.bytes_copied")->value.integer != TS_NULL)
    ts_figures_explain_absent (figures, "gc.work_balance", _ ("serial"));
  if (ts_snapshot_has (scope->snapshot, TS_EVENT_HEAP_LIVE))
    ts_figures_explain_absent (figures, "max_", _ ("no sample"));
  return figures;
}

static const char *
scope_title (const TsScope *scope)
{
  if (!ts_scope_is_whole (scope))
    return _ ("Selection");
  if (!ts_range_equal (scope->range, TS_RANGE_ALL))
    return _ ("Part of a run");
  if (scope->snapshot->state == TS_TRACE_LOADING)
    return _ ("Loaded so far");
  return scope->snapshot->state == TS_TRACE_TRUNCATED ? _ ("Run, until the log was cut short")
                                                      : _ ("Whole run");
}

static char *
heading_markup (const TsScope *scope)
{
  TsRange range = ts_scope_span (scope);
  TsTime resolution = MAX (ts_range_length (range) / 1000, 1);
  g_autofree char *filter = scope->filter != NULL ? ts_filter_describe (scope->filter) : NULL;
  g_autofree char *only =
      filter != NULL ? g_strdup_printf (_ (" · only %s"), filter) : g_strdup ("");
  g_autoptr (GError) lack = NULL;

  ts_need_check (TS_NEEDS_GC_EVENTS, scope->snapshot, &lack);
  return g_markup_printf_escaped (_ ("<b>%s</b> · %s to %s%s%s%s"), scope_title (scope),
                                  ts_format_moment (range.start, range.end, resolution).text,
                                  ts_format_moment (range.end, range.end, resolution).text, only,
                                  lack != NULL ? " · " : "", lack != NULL ? lack->message : "");
}

static void
show (TsPanel *panel, const TsScope *scope, gpointer figures)
{
  TsSummaryPanel *self = TS_SUMMARY_PANEL (panel);
  g_autofree char *heading = heading_markup (scope);

  gtk_label_set_markup (GTK_LABEL (self->heading), heading);
  ts_figures_view_set_figures (TS_FIGURES_VIEW (self->figures), figures);
  if (scope->snapshot->n_events == 0 && scope->snapshot->state != TS_TRACE_LOADING)
    ts_panel_show_lack (panel, TS_NEEDS_NOTHING);
}

static void
clear (TsPanel *panel)
{
  ts_figures_view_set_figures (TS_FIGURES_VIEW (TS_SUMMARY_PANEL (panel)->figures), NULL);
}

static void
ts_summary_panel_class_init (TsSummaryPanelClass *class)
{
  TsPanelClass *panel_class = TS_PANEL_CLASS (class);

  panel_class->compute = compute;
  panel_class->free_result = (GDestroyNotify) ts_figures_free;
  panel_class->show = show;
  panel_class->clear = clear;
}

static void
ts_summary_panel_init (TsSummaryPanel *self)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  self->heading = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END,
                                "margin-start", 12, "margin-end", 12, "margin-top", 6, NULL);
  self->figures = ts_figures_view_new ();
  gtk_box_pack_start (GTK_BOX (box), self->heading, FALSE, FALSE, 0);
  gtk_box_pack_start (GTK_BOX (box), self->figures, TRUE, TRUE, 0);
  ts_panel_set_content (TS_PANEL (self), box);
}
