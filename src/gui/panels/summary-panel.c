/* The run or the selection in a few large figures, and under them the rest of `+RTS -s`. */
#include <glib/gi18n.h>

#include "analysis/run/breakdown.h"
#include "analysis/run/summary.h"
#include "gui/panels/leading-figure.h"
#include "gui/panels/panels.h"
#include "gui/panels/tabs.h"
#include "gui/widgets/figures-view.h"
#include "gui/widgets/flow.h"
#include "render/canvas/time-axis.h"

/* Each returns the text of a leading figure that has a value. */
typedef char *Format (const TsFigure *figure, const TsFigures *all);

static Format format_use, format_gc, format_sparks;

static const struct
{
  const char *key;
  const char *caption;
  const char *hint;
  const char *tab; /* where it leads, or NULL for a place on the timeline */
  Format *format;  /* or NULL */
} leading[] = {
  { "elapsed_ns", N_ ("Elapsed"), N_ ("Zoom to this range") },
  { "capabilities_used", N_ ("Capabilities used"), N_ ("Show the threads"), "threads", format_use },
  { "gc_elapsed_ns", N_ ("Capability time in GC"),
    N_ ("The share of the capabilities’ time in GC work, or waiting for it"), "gc", format_gc },
  { "gc.pause_ns.max", N_ ("Longest pause"), N_ ("Go to this pause") },
  { "max_live_bytes", N_ ("Maximum residency"), N_ ("Go to when it was measured") },
  { "bytes_allocated_per_second", N_ ("Allocation rate"), N_ ("Show the collections"), "gc" },
  { "sparks.converted", N_ ("Sparks converted"), N_ ("Show the sparks"), "sparks", format_sparks },
};

static const char *const links[] = { "max_heap_bytes", "gc.wait_ns.max", NULL };

typedef struct
{
  TsFigures *figures;
  TsSummaryPlaces places;
} Result;

struct _TsSummaryPanel
{
  TsPanel parent_instance;

  GtkWidget *heading;
  GtkWidget *leading[G_N_ELEMENTS (leading)];
  GtkWidget *figures;

  /* Where the figures on show lead. */
  TsRange range;
  TsItem longest_pause;
  TsItem longest_wait;
  TsTime max_live;
  TsTime max_heap;
};

G_DEFINE_TYPE (TsSummaryPanel, ts_summary_panel, TS_TYPE_PANEL)

static gpointer
compute (const TsScope *scope, gconstpointer options, GCancellable *cancellable)
{
  TsFigures *figures = ts_figures_new ();
  Result result = { figures, ts_summary_find_places (scope) };

  ts_summary_add (figures, scope);
  if (ts_figures_find (figures, "gc.collections")->value.integer == 0)
    ts_figures_explain_absent (figures, "gc.", _ ("no GC"));
  if (ts_figures_find (figures, "gc.bytes_copied")->value.integer != TS_NULL)
    ts_figures_explain_absent (figures, "gc.work_balance", _ ("serial"));
  if (ts_snapshot_has (scope->snapshot, TS_EVENT_HEAP_LIVE))
    ts_figures_explain_absent (figures, "max_", _ ("no sample"));
  if (ts_snapshot_has (scope->snapshot, TS_EVENT_HEAP_ALLOCATED))
    ts_figures_explain_absent (figures, "bytes_allocated", _ ("no sample"));
  return g_memdup2 (&result, sizeof result);
}

static void
free_result (gpointer result)
{
  ts_figures_free (((Result *) result)->figures);
  g_free (result);
}

static char *
format_use (const TsFigure *figure, const TsFigures *all)
{
  return g_strdup_printf (_ ("%s of %u"), ts_format_capabilities_used (figure->value.real).text,
                          (guint) ts_figures_find (all, "capabilities")->table->n_rows);
}

/* The headline's three parts for GC together. The pauses alone would hide the waits for them. */
static char *
format_gc (const TsFigure *figure, const TsFigures *all)
{
  const TsTable *caps = ts_figures_find (all, "capabilities")->table;
  double total =
      (double) ts_figures_find (all, "elapsed_ns")->value.integer * (double) caps->n_rows;
  double lost = 0;

  for (gsize row = 0; row < caps->n_rows; row++)
    lost += (double) ts_table_get (caps, row, ts_table_find_column (caps, "gc_ns")).integer;
  return g_strdup (ts_format_share (lost / MAX (total, 1)).text);
}

/* A range can convert sparks that were made before it, and then has no total to compare with. */
static char *
format_sparks (const TsFigure *figure, const TsFigures *all)
{
  gint64 total = ts_figures_find (all, "sparks.total")->value.integer;

  if (total <= 0 || total < figure->value.integer)
    return ts_figure_format (figure);
  return g_strdup_printf (_ ("%s of %s"), ts_format_count (figure->value.integer).text,
                          ts_format_count (total).text);
}

/* A figure that the log did not record does not lead. One that leads leaves its section, unless it
 * is put differently here. */
static void
show_leading (GtkWidget *button, guint which, TsFigures *figures)
{
  TsFigure *figure = (TsFigure *) ts_figures_find (figures, leading[which].key);
  gboolean is_shown = figure->section != NULL && !ts_cell_is_null (figure->value, figure->unit);
  gboolean is_number = figure->unit != TS_UNIT_TEXT;
  gboolean is_own = leading[which].format != format_gc;
  g_autofree char *exact = is_own ? ts_figure_format_exactly (figure) : NULL;
  g_autofree char *hint = g_strjoin ("\n", _ (leading[which].hint), exact, NULL);
  g_autofree char *value = NULL;

  gtk_widget_set_visible (button, is_shown);
  if (!is_shown)
    return;
  value = is_number && leading[which].format != NULL ? leading[which].format (figure, figures)
                                                     : ts_figure_format (figure);
  ts_leading_figure_set_value (TS_LEADING_FIGURE (button), value);
  gtk_widget_set_sensitive (button, is_number);
  gtk_widget_set_tooltip_text (button, is_number ? hint : NULL);
  if (is_own)
    figure->section = NULL;
}

static void
follow_figure (TsSummaryPanel *self, const char *key)
{
  TsSession *session = ts_panel_get_session (TS_PANEL (self));

  if (g_str_equal (key, "gc.pause_ns.max"))
    ts_session_show_item (session, &self->longest_pause);
  else if (g_str_equal (key, "gc.wait_ns.max"))
    ts_session_show_item (session, &self->longest_wait);
  else if (g_str_equal (key, "max_live_bytes"))
    ts_session_move_cursor (session, self->max_live);
  else if (g_str_equal (key, "max_heap_bytes"))
    ts_session_move_cursor (session, self->max_heap);
  else
    ts_session_reveal (session, self->range);
}

static void
on_leading_clicked (TsSummaryPanel *self, GtkWidget *button)
{
  guint which = 0;

  while (self->leading[which] != button)
    which++;
  if (leading[which].tab != NULL)
    ts_panels_show (gtk_widget_get_parent (GTK_WIDGET (self)), leading[which].tab);
  else
    follow_figure (self, leading[which].key);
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
show (TsPanel *panel, const TsScope *scope, gpointer data)
{
  TsSummaryPanel *self = TS_SUMMARY_PANEL (panel);
  const Result *result = data;
  const TsSummaryPlaces *places = &result->places;
  g_autofree char *heading = heading_markup (scope);

  self->range = ts_scope_span (scope);
  self->longest_pause =
      places->longest_pause != NULL ? ts_item_of_pause (places->longest_pause) : (TsItem){ 0 };
  self->longest_wait =
      places->longest_wait != NULL ? ts_item_of_pause (places->longest_wait) : (TsItem){ 0 };
  self->max_live = places->max_live;
  self->max_heap = places->max_heap;
  gtk_label_set_markup (GTK_LABEL (self->heading), heading);
  for (guint i = 0; i < G_N_ELEMENTS (leading); i++)
    show_leading (self->leading[i], i, result->figures);
  ts_figures_view_set_figures (TS_FIGURES_VIEW (self->figures), result->figures);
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
  panel_class->free_result = free_result;
  panel_class->show = show;
  panel_class->clear = clear;
}

static void
ts_summary_panel_init (TsSummaryPanel *self)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  GtkWidget *row = g_object_new (TS_TYPE_FLOW, "margin-start", 3, "margin-end", 3, NULL);

  self->heading = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END,
                                "margin-start", 12, "margin-end", 12, "margin-top", 4, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (leading); i++)
    {
      self->leading[i] = ts_leading_figure_new (_ (leading[i].caption));
      g_signal_connect_swapped (self->leading[i], "clicked", G_CALLBACK (on_leading_clicked), self);
      gtk_container_add (GTK_CONTAINER (row), self->leading[i]);
    }
  self->figures = ts_figures_view_new ();
  ts_figures_view_set_header (TS_FIGURES_VIEW (self->figures), row);
  ts_figures_view_set_links (TS_FIGURES_VIEW (self->figures), links);
  g_signal_connect_swapped (self->figures, "figure-activated", G_CALLBACK (follow_figure), self);
  gtk_box_pack_start (GTK_BOX (box), self->heading, FALSE, FALSE, 0);
  gtk_box_pack_start (GTK_BOX (box), self->figures, TRUE, TRUE, 0);
  ts_panel_set_content (TS_PANEL (self), box);
}
