#include "gui/panels/span-details.h"

#include <glib/gi18n.h>

#include "analysis/spans/span-table.h"
#include "gui/panels/tail-panel.h"
#include "gui/widgets/histogram-view.h"
#include "gui/widgets/table-view.h"

#define LONGEST_NAME 40

typedef struct
{
  TsRange range;
  const char *rule;
  gsize length;
  char name[];
} Options;

typedef struct
{
  TsTable *table;
  GArray *listed;
  TsHistogram histogram;
} Result;

struct _TsSpanDetails
{
  TsPanel parent_instance;

  TsHistogramView *histogram;
  TsTableView *view;
  GtkStack *pages;
  TsTailPanel *tail;
  GString *name; /* empty for none */
  const char *rule;
  TsRange range;
  TsTable *table;      /* or NULL */
  GArray *listed;      /* TsInstance, for each of its rows */
  gboolean is_current; /* those are of that name */
  gboolean owes_slowest;
};

G_DEFINE_TYPE (TsSpanDetails, ts_span_details, TS_TYPE_PANEL)

/* Selects @span on the timeline without changing the panel's tables. The cursor goes to the span's
 * middle, which lies within any wait that took most of it. */
static void
reveal (TsSpanDetails *self, TsInstance span)
{
  GtkWidget *names =
      gtk_widget_get_ancestor (gtk_widget_get_parent (GTK_WIDGET (self)), TS_TYPE_PANEL);
  GActionGroup *actions = gtk_widget_get_action_group (GTK_WIDGET (self), "timeline");
  TsSession *session = ts_panel_get_session (TS_PANEL (self));
  TsTime margin = span.duration / 4;

  if (actions != NULL)
    g_action_group_activate_action (actions, "show-track", g_variant_new_string ("spans"));
  ts_panel_select_aside (TS_PANEL (names), span.range);
  ts_session_set_thread (session, span.thread);
  ts_session_set_cursor (session, span.range.start + span.duration / 2);
  ts_session_reveal (
      session, ts_range_clamp ((TsRange){ span.range.start - margin, span.range.end + margin },
                               ts_session_get_snapshot (session)->span));
}

void
ts_span_details_reveal_slowest (TsSpanDetails *self)
{
  self->owes_slowest = !self->is_current;
  if (self->is_current && self->listed->len > 0)
    reveal (self, g_array_index (self->listed, TsInstance, 0));
}

void
ts_span_details_set_name (TsSpanDetails *self, const char *rule, TsText name, TsRange range)
{
  self->rule = rule;
  g_string_append_len (g_string_truncate (self->name, 0), name.bytes, (gssize) name.length);
  self->range = range;
  ts_tail_panel_set_name (self->tail, name, range);
  self->is_current = self->owes_slowest = FALSE;
  ts_panel_recompute (TS_PANEL (self));
}

TsText
ts_span_details_get_name (TsSpanDetails *self)
{
  return (TsText){ self->name->str, self->name->len };
}

static gpointer
copy_options (TsPanel *panel)
{
  TsSpanDetails *self = TS_SPAN_DETAILS (panel);
  Options *options = g_malloc (sizeof *options + self->name->len);

  *options = (Options){ self->range, self->rule, self->name->len };
  memcpy (options->name, self->name->str, self->name->len);
  return options;
}

static gpointer
compute (const TsScope *scope, gconstpointer data, GCancellable *cancellable)
{
  const Options *options = data;
  Result *result = g_new0 (Result, 1);
  TsScope part = *scope;

  part.range = options->range;
  result->listed = g_array_new (FALSE, FALSE, sizeof (TsInstance));
  result->table =
      ts_span_group_instances_new (&part, options->rule, (TsText){ options->name, options->length },
                                   &result->histogram, result->listed, cancellable);
  return result;
}

static void
result_free (gpointer data)
{
  Result *result = data;

  g_clear_pointer (&result->table, ts_table_unref);
  g_clear_pointer (&result->listed, g_array_unref);
  g_free (result);
}

static void
forget_rows (TsSpanDetails *self)
{
  g_clear_pointer (&self->table, ts_table_unref);
  g_clear_pointer (&self->listed, g_array_unref);
}

static void
show (TsPanel *panel, const TsScope *scope, gpointer data)
{
  TsSpanDetails *self = TS_SPAN_DETAILS (panel);
  Result *result = data;
  gint64 count = result->histogram.all.count;
  g_autofree char *name = ts_text_to_line (ts_span_details_get_name (self), LONGEST_NAME);
  g_autofree char *caption = g_strdup_printf (ngettext ("%s: %s span", "%s: %s spans", count), name,
                                              ts_format_count (count).text);

  ts_table_view_set_table (self->view, result->table);
  ts_histogram_view_set (self->histogram, &result->histogram, caption);
  if (result->table == NULL || result->table->n_rows == 0)
    ts_panel_show_advice (panel, _ ("Select a name to see its spans"), "");
  forget_rows (self);
  self->table = g_steal_pointer (&result->table);
  self->listed = g_steal_pointer (&result->listed);
  self->is_current = TRUE;
  if (self->owes_slowest)
    ts_span_details_reveal_slowest (self);
}

static void
on_row_activated (TsSpanDetails *self, guint64 place)
{
  gsize row = 0;

  /* The view may show older rows while it sorts. */
  if (self->table != NULL && ts_table_view_get_row (self->view, place, &row) == self->table)
    reveal (self, g_array_index (self->listed, TsInstance, row));
}

static void
on_bar_chosen (TsSpanDetails *self)
{
  reveal (self, ts_histogram_view_get_chosen (self->histogram));
}

static void
ts_span_details_constructed (GObject *object)
{
  TsSpanDetails *self = TS_SPAN_DETAILS (object);

  G_OBJECT_CLASS (ts_span_details_parent_class)->constructed (object);
  self->tail =
      g_object_new (TS_TYPE_TAIL_PANEL, "session", ts_panel_get_session (TS_PANEL (self)), NULL);
  gtk_stack_add_titled (self->pages, GTK_WIDGET (self->tail), "tail", _ ("Tail"));
}

static void
ts_span_details_finalize (GObject *object)
{
  forget_rows (TS_SPAN_DETAILS (object));
  g_string_free (TS_SPAN_DETAILS (object)->name, TRUE);
  G_OBJECT_CLASS (ts_span_details_parent_class)->finalize (object);
}

static void
ts_span_details_class_init (TsSpanDetailsClass *class)
{
  TsPanelClass *panel_class = TS_PANEL_CLASS (class);

  G_OBJECT_CLASS (class)->constructed = ts_span_details_constructed;
  G_OBJECT_CLASS (class)->finalize = ts_span_details_finalize;
  panel_class->needs_threads = TRUE;
  panel_class->ignores_selection = TRUE;
  panel_class->copy_options = copy_options;
  panel_class->free_options = g_free;
  panel_class->compute = compute;
  panel_class->free_result = result_free;
  panel_class->show = show;
}

static void
ts_span_details_init (TsSpanDetails *self)
{
  static const TsTableLook look = { .keys = { "duration_ns", "number", "blocked_ns", "running_ns",
                                              "name", "tags", "*" } };
  GtkStack *pages = g_object_new (GTK_TYPE_STACK, "vexpand", TRUE, NULL);
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  self->pages = pages;
  self->name = g_string_new (NULL);
  self->histogram =
      TS_HISTOGRAM_VIEW (ts_histogram_view_new (_ ("Lengths of spans"), TS_COLOUR_HEAP_LIVE));
  self->view = TS_TABLE_VIEW (ts_table_view_new (_ ("Slowest spans")));
  ts_table_view_set_look (self->view, &look);
  gtk_stack_add_titled (pages, GTK_WIDGET (self->histogram), "histogram", _ ("Histogram"));
  gtk_stack_add_titled (pages, GTK_WIDGET (self->view), "slowest", _ ("Slowest"));
  gtk_container_add (GTK_CONTAINER (box),
                     g_object_new (GTK_TYPE_STACK_SWITCHER, "stack", pages, "margin", 3, "halign",
                                   GTK_ALIGN_CENTER, NULL));
  gtk_container_add (GTK_CONTAINER (box), GTK_WIDGET (pages));
  g_signal_connect_swapped (ts_table_view_get_list (self->view), "row-activated",
                            G_CALLBACK (on_row_activated), self);
  g_signal_connect_swapped (self->histogram, "bar-chosen", G_CALLBACK (on_bar_chosen), self);
  ts_panel_set_content (TS_PANEL (self), box);
}
