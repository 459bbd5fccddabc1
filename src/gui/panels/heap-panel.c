/* The heap profile of the selection: its graph, and a table of all its bands. */
#include <glib/gi18n.h>

#include "gui/panels/tabs.h"
#include "gui/tasks/release.h"
#include "gui/widgets/focus-order.h"
#include "gui/widgets/heap-view.h"
#include "gui/widgets/resources.h"
#include "gui/widgets/table-view.h"
#include "gui/widgets/widget-theme.h"
#include "profile/heap-table.h"
#include "render/timeline/navigation.h"

#define GRAPH_SHARE 0.52
#define SPARKLINE_SHARE 0.5 /* of the Peak column */
#define SPARKLINE_POINTS 48

/* A job's options, and its result. */
typedef struct
{
  guint max_bands;
  TsBandRanking ranking;
  TsHeapStyle style;
  TsBandGrouping grouping;
  char *search;
  gboolean graphs_found; /* the search applies to the graph too */
  GStrv hidden;

  GError *error;       /* why the bands cannot be grouped so */
  TsHeapBands *listed; /* numbered as those of the stack */
  TsHeapStack *stack;
  TsTable *table;
} Work;

struct _TsHeapPanel
{
  TsPanel parent_instance;

  GtkPaned *paned;
  GtkLabel *caption;
  GtkSpinButton *max_bands;
  GtkComboBox *ranking; /* the rows of these three are in the order of their enumerations */
  GtkComboBox *style;
  GtkComboBox *grouping;
  GtkEntry *search;
  GtkToggleButton *graphs_found;
  GtkWidget *hide;
  GtkButton *unhide;
  GtkLabel *count;
  TsHeapView *graph;
  TsTableView *view;

  Work *shown; /* or NULL */
  TsCensusRange censuses;
  GPtrArray *hidden; /* the names of bands */
  char *chosen;      /* a band's name, since its number changes while a log loads; or NULL */
};

G_DEFINE_FINAL_TYPE (TsHeapPanel, ts_heap_panel, TS_TYPE_PANEL)

static gpointer
copy_options (TsPanel *panel)
{
  TsHeapPanel *self = TS_HEAP_PANEL (panel);
  Work options = {
    .max_bands = gtk_spin_button_get_value_as_int (self->max_bands),
    .ranking = gtk_combo_box_get_active (self->ranking),
    .style = gtk_combo_box_get_active (self->style),
    .grouping = gtk_combo_box_get_active (self->grouping),
    .search = g_strdup (gtk_entry_get_text (self->search)),
    .graphs_found = gtk_toggle_button_get_active (self->graphs_found),
    .hidden = g_new0 (char *, self->hidden->len + 1),
  };

  for (guint i = 0; i < self->hidden->len; i++)
    options.hidden[i] = g_strdup (self->hidden->pdata[i]);
  return g_memdup2 (&options, sizeof options);
}

static void
work_free (gpointer data)
{
  Work *work = data;

  g_free (work->search);
  g_strfreev (work->hidden);
  g_clear_error (&work->error);
  ts_release_in_background (work->listed, (GDestroyNotify) ts_heap_bands_unref);
  ts_release_in_background (work->table, (GDestroyNotify) ts_table_unref);
  ts_release_in_background (work->stack, (GDestroyNotify) ts_heap_stack_unref);
  g_free (work);
}

static gpointer
compute (const TsScope *scope, gconstpointer data, GCancellable *cancellable)
{
  const Work *options = data;
  gboolean compares = options->style == TS_HEAP_CHANGES;
  TsBandChoice choice = { options->grouping, options->search,
                          (const char *const *) options->hidden };
  g_autoptr (TsHeapBands) listed = ts_heap_bands_new (scope->snapshot, &choice, cancellable);
  g_autoptr (TsHeapBands) drawn = NULL;
  Work result = { .ranking = compares ? TS_RANK_BY_CHANGE : options->ranking,
                  .style = options->style };

  if (listed == NULL)
    return NULL;
  choice.search = NULL;
  drawn = options->graphs_found || *options->search == '\0'
              ? ts_heap_bands_ref (listed)
              : ts_heap_bands_new (scope->snapshot, &choice, NULL);
  result.table = ts_heap_table_new (listed, scope->range,
                                    compares ? TS_LIST_CHANGES : TS_LIST_BANDS, cancellable);
  if (result.table == NULL)
    return NULL;
  ts_band_grouping_check (options->grouping, ts_heap (scope->snapshot, NULL), &result.error);
  result.stack = ts_heap_stack_new (drawn, scope->range, options->max_bands, result.ranking);
  result.listed = g_steal_pointer (&listed);
  return g_memdup2 (&result, sizeof result);
}

static TsText
name_at (const TsTable *table, gsize row)
{
  return ts_table_get (table, row, ts_table_find_column (table, "name")).text;
}

/* The table may show older rows while it sorts, so this can fail. */
static guint
band_named (TsHeapPanel *self, TsText name)
{
  int band = self->shown != NULL ? ts_heap_find_band (self->shown->stack->heap, name) : -1;

  return band >= 0 ? (guint) band : TS_NO_BAND;
}

static void
show_chosen (TsHeapPanel *self)
{
  const TsTable *table = self->shown->table;
  guint band = self->chosen != NULL ? band_named (self, ts_text (self->chosen)) : TS_NO_BAND;
  guint64 row = band != TS_NO_BAND ? 0 : TS_NO_ROW;

  while (row < table->n_rows && !ts_text_equal (name_at (table, row), ts_text (self->chosen)))
    row++;
  ts_heap_view_mark (self->graph, band);
  gtk_widget_set_sensitive (self->hide, band != TS_NO_BAND);
  ts_table_view_select_row (self->view, row < table->n_rows ? row : TS_NO_ROW);
}

/* This leaves the selection alone, since changing it would recompute the table that is being
 * used. */
static void
choose_band (TsHeapPanel *self, guint number)
{
  TsSession *session = ts_panel_get_session (TS_PANEL (self));
  const TsHeap *heap;
  TsBandFigures figures;

  if (self->shown == NULL)
    return;
  heap = &self->shown->listed->heap;

  g_free (self->chosen);
  self->chosen = number != TS_NO_BAND ? g_strdup (heap->bands[number].name) : NULL;
  show_chosen (self);
  if (number == TS_NO_BAND)
    return;
  figures = ts_heap_band_figures (&heap->bands[number], self->censuses);
  if (figures.peak > 0)
    ts_session_move_cursor (session, heap->censuses[figures.peak_census].time);
  ts_session_show_source (session, heap->bands[number].location);
}

static void
on_row_focused (TsHeapPanel *self, guint64 place)
{
  choose_band (self, band_named (self, ts_table_view_get_cell (self->view, place, "name").text));
}

static void
show_hidden_count (TsHeapPanel *self)
{
  g_autofree char *label = g_strdup_printf (_ ("Unhide %u"), self->hidden->len);

  gtk_button_set_label (self->unhide, label);
  gtk_widget_set_visible (GTK_WIDGET (self->unhide), self->hidden->len > 0);
}

static void
hide_chosen (TsHeapPanel *self)
{
  if (self->chosen == NULL)
    return;
  g_ptr_array_add (self->hidden, g_steal_pointer (&self->chosen));
  show_hidden_count (self);
  ts_panel_recompute (TS_PANEL (self));
}

/* Another grouping has other names, so it does this too. */
static void
unhide (TsHeapPanel *self)
{
  g_ptr_array_set_size (self->hidden, 0);
  show_hidden_count (self);
  ts_panel_recompute (TS_PANEL (self));
}

static gboolean
on_table_key (TsHeapPanel *self, const GdkEventKey *event)
{
  if (self->chosen != NULL && event->keyval == GDK_KEY_Escape)
    choose_band (self, TS_NO_BAND);
  else if (self->chosen != NULL && event->keyval == GDK_KEY_Delete)
    hide_chosen (self);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

static void
show_caption (TsHeapPanel *self, const char *pointed)
{
  guint n = self->censuses.end - self->censuses.first;
  g_autofree char *usual = NULL;

  if (self->shown == NULL)
    return;
  usual = g_strdup_printf (ngettext ("%s census by %s", "%s censuses by %s", n),
                           ts_format_count (n).text,
                           ts_breakdown_describe (self->shown->stack->heap->breakdown));
  if (pointed == NULL && self->shown->error != NULL)
    pointed = self->shown->error->message;
  else if (pointed == NULL && self->shown->ranking == TS_RANK_BY_GROWTH
           && !ts_heap_layers_have_bands (self->shown->stack->layers))
    pointed = _ ("No band grows steadily");
  gtk_label_set_text (self->caption, pointed != NULL ? pointed : usual);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->caption), gtk_label_get_text (self->caption));
}

static void
paint_sparkline (GtkWidget *view, const TsTable *table, gsize row, cairo_t *cr,
                 const GdkRectangle *area)
{
  TsHeapPanel *self = TS_HEAP_PANEL (gtk_widget_get_ancestor (view, TS_TYPE_PANEL));
  guint band = band_named (self, name_at (table, row));
  double foot = area->y + area->height - 2;
  double step = area->width * SPARKLINE_SHARE / (SPARKLINE_POINTS - 1);
  double points[SPARKLINE_POINTS];
  double peak = 1;
  const TsHeapStack *stack;
  const TsHeap *heap;
  int layer;

  if (band == TS_NO_BAND || self->shown->stack->layers->n_layers == 0)
    return;
  stack = self->shown->stack;
  heap = &self->shown->listed->heap;
  layer = ts_heap_stack_find (stack, band);
  ts_heap_band_sparkline (heap, &heap->bands[band], self->censuses, points, SPARKLINE_POINTS);
  for (guint i = 0; i < SPARKLINE_POINTS; i++)
    peak = MAX (peak, points[i]);
  cairo_move_to (cr, area->x, foot);
  for (guint i = 0; i < SPARKLINE_POINTS; i++)
    cairo_line_to (cr, area->x + step * i, foot - (area->height - 5) * points[i] / peak);
  cairo_line_to (cr, area->x + area->width * SPARKLINE_SHARE, foot);
  ts_colour_set_source (stack->colours[layer >= 0 ? (guint) layer : stack->layers->n_layers - 1],
                        cr);
  cairo_fill_preserve (cr);
  ts_colour_set_source (
      ts_colour_with_alpha (ts_widget_read_theme (view, TS_PALETTE_COLOUR).of[TS_COLOUR_TEXT], 0.6),
      cr);
  cairo_set_line_width (cr, 0.7);
  cairo_stroke (cr);
}

static void
show (TsPanel *panel, const TsScope *scope, gpointer data)
{
  TsHeapPanel *self = TS_HEAP_PANEL (panel);
  Work *result = data;
  gsize n_rows = result->table->n_rows;
  g_autofree char *count = g_strdup_printf (ngettext ("%s band", "%s bands", n_rows),
                                            ts_format_count ((gint64) n_rows).text);

  g_clear_pointer (&self->shown, work_free);
  self->shown = g_memdup2 (result, sizeof (Work));
  *result = (Work){ 0 };
  self->censuses = ts_heap_censuses_in (self->shown->stack->heap, scope->range);
  ts_heap_view_set (self->graph, self->shown->stack,
                    ts_range_clamp (scope->range, ts_snapshot_whole_view (scope->snapshot)),
                    self->shown->style);
  gtk_widget_set_sensitive (GTK_WIDGET (self->ranking), self->shown->style != TS_HEAP_CHANGES);
  ts_table_view_set_table (self->view, self->shown->table);
  gtk_label_set_text (self->count, count);
  show_caption (self, NULL);
  show_chosen (self);
  ts_panel_place_divider (panel, self->paned, GRAPH_SHARE);
  if (self->shown->stack->heap->n_bands == 0)
    ts_panel_show_lack (panel, TS_NEEDS_HEAP_PROFILE);
  else if (self->censuses.first == self->censuses.end)
    ts_panel_show_advice (panel, _ ("No census lies in the selection"),
                          _ ("Select a range that includes a mark under the heap profile."));
}

static void
clear (TsPanel *panel)
{
  TsHeapPanel *self = TS_HEAP_PANEL (panel);

  ts_table_view_set_table (self->view, NULL);
  ts_heap_view_set (self->graph, NULL, (TsRange){ 0 }, TS_HEAP_STACKED);
  g_clear_pointer (&self->shown, work_free);
  g_clear_pointer (&self->chosen, g_free);
  g_ptr_array_set_size (self->hidden, 0);
  show_hidden_count (self);
}

static void
build (TsPanel *panel)
{
  static const TsTableLook look = {
    .keys = { "peak_bytes", "name", "bytes_per_minute", "before_bytes", "after_bytes",
              "growth_bytes", "*" },
    .first_order = "peak_bytes",
    .paint = paint_sparkline,
    .painted_key = "peak_bytes",
    .painted_sample = "00.0 MB 000.0 MB",
  };
  TsHeapPanel *self = TS_HEAP_PANEL (panel);
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource (TS_RESOURCE ("heap-panel.ui"));
  TsListView *list;

  self->paned = GTK_PANED (gtk_builder_get_object (builder, "paned"));
  ts_focus_in_order (self->paned);
  self->caption = GTK_LABEL (gtk_builder_get_object (builder, "caption"));
  self->max_bands = GTK_SPIN_BUTTON (gtk_builder_get_object (builder, "max_bands"));
  self->search = GTK_ENTRY (gtk_builder_get_object (builder, "search"));
  self->ranking = GTK_COMBO_BOX (gtk_builder_get_object (builder, "ranking"));
  self->style = GTK_COMBO_BOX (gtk_builder_get_object (builder, "style"));
  self->grouping = GTK_COMBO_BOX (gtk_builder_get_object (builder, "grouping"));
  self->graphs_found = GTK_TOGGLE_BUTTON (gtk_builder_get_object (builder, "graphs_found"));
  self->hide = GTK_WIDGET (gtk_builder_get_object (builder, "hide"));
  self->unhide = GTK_BUTTON (gtk_builder_get_object (builder, "unhide"));
  self->count = GTK_LABEL (gtk_builder_get_object (builder, "count"));
  self->graph = g_object_new (TS_TYPE_HEAP_VIEW, "width-request", 200, NULL);
  self->view = TS_TABLE_VIEW (ts_table_view_new (_ ("Heap bands")));
  list = ts_table_view_get_list (self->view);
  gtk_spin_button_set_adjustment (self->max_bands,
                                  gtk_adjustment_new (TS_USUAL_BANDS, 1, TS_MOST_BANDS, 1, 5, 0));
  ts_table_view_set_look (self->view, &look);
  gtk_box_pack_start (GTK_BOX (gtk_paned_get_child1 (self->paned)), GTK_WIDGET (self->graph), TRUE,
                      TRUE, 0);
  gtk_box_pack_start (GTK_BOX (gtk_paned_get_child2 (self->paned)), GTK_WIDGET (self->view), TRUE,
                      TRUE, 0);
  g_signal_connect_swapped (self->search, "changed", G_CALLBACK (ts_panel_recompute), self);
  g_signal_connect_swapped (self->max_bands, "value-changed", G_CALLBACK (ts_panel_recompute),
                            self);
  g_signal_connect_swapped (self->ranking, "changed", G_CALLBACK (ts_panel_recompute), self);
  g_signal_connect_swapped (self->style, "changed", G_CALLBACK (ts_panel_recompute), self);
  g_signal_connect_swapped (self->graphs_found, "toggled", G_CALLBACK (ts_panel_recompute), self);
  g_signal_connect_swapped (self->grouping, "changed", G_CALLBACK (unhide), self);
  g_signal_connect_swapped (self->hide, "clicked", G_CALLBACK (hide_chosen), self);
  g_signal_connect_swapped (self->unhide, "clicked", G_CALLBACK (unhide), self);
  g_signal_connect_swapped (self->graph, "pointed", G_CALLBACK (show_caption), self);
  g_signal_connect_swapped (self->graph, "band-clicked", G_CALLBACK (choose_band), self);
  g_signal_connect_swapped (list, "row-focused", G_CALLBACK (on_row_focused), self);
  g_signal_connect_swapped (list, "row-activated", G_CALLBACK (on_row_focused), self);
  g_signal_connect_swapped (list, "key-press-event", G_CALLBACK (on_table_key), self);
  ts_panel_set_content (panel, GTK_WIDGET (self->paned));
}

static void
ts_heap_panel_finalize (GObject *object)
{
  g_ptr_array_unref (TS_HEAP_PANEL (object)->hidden);
  G_OBJECT_CLASS (ts_heap_panel_parent_class)->finalize (object);
}

static void
ts_heap_panel_class_init (TsHeapPanelClass *class)
{
  TsPanelClass *panel_class = TS_PANEL_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = ts_heap_panel_finalize;
  panel_class->copy_options = copy_options;
  panel_class->free_options = work_free;
  panel_class->build = build;
  panel_class->compute = compute;
  panel_class->free_result = work_free;
  panel_class->show = show;
  panel_class->clear = clear;
}

static void
ts_heap_panel_init (TsHeapPanel *self)
{
  self->hidden = g_ptr_array_new_with_free_func (g_free);
}
