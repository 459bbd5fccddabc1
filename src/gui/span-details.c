#include "gui/span-details.h"

#include <glib/gi18n.h>

#include "analysis/span-table.h"
#include "gui/histogram-view.h"
#include "gui/table-view.h"

#define LONGEST_NAME 40

typedef struct
{
  TsTable *table;
  TsHistogram histogram;
} Result;

struct _TsSpanDetails
{
  TsPanel parent_instance;

  TsHistogramView *histogram;
  TsTableView *view;
  GString *name; /* empty for none */
};

G_DEFINE_TYPE (TsSpanDetails, ts_span_details, TS_TYPE_PANEL)

void
ts_panel_reveal_span (TsPanel *panel, TsTime start, TsTime duration)
{
  GActionGroup *actions = gtk_widget_get_action_group (GTK_WIDGET (panel), "timeline");
  TsSession *session = ts_panel_get_session (panel);
  TsTime length = MAX (0, duration);

  if (actions != NULL)
    g_action_group_activate_action (actions, "show-track", g_variant_new_string ("spans"));
  ts_session_set_cursor (session, start);
  ts_session_reveal (session,
                     ts_range_clamp ((TsRange){ start - length / 4, start + length + length / 4 },
                                     ts_session_get_snapshot (session)->span));
}

void
ts_span_details_set_name (TsSpanDetails *self, TsText name)
{
  g_string_append_len (g_string_truncate (self->name, 0), name.bytes, (gssize) name.length);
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
  const GString *name = TS_SPAN_DETAILS (panel)->name;

  return g_bytes_new (name->str, name->len);
}

static gpointer
compute (const TsScope *scope, gconstpointer options, GCancellable *cancellable)
{
  Result *result = g_new0 (Result, 1);
  TsText name;

  name.bytes = g_bytes_get_data ((GBytes *) options, &name.length);
  result->table = ts_span_instances_new (scope, name, &result->histogram, cancellable);
  return result;
}

static void
result_free (gpointer data)
{
  Result *result = data;

  g_clear_pointer (&result->table, ts_table_unref);
  g_free (result);
}

static void
show (TsPanel *panel, const TsScope *scope, gpointer data)
{
  TsSpanDetails *self = TS_SPAN_DETAILS (panel);
  const Result *result = data;
  gint64 count = result->histogram.all.count;
  g_autofree char *name = ts_text_to_line (ts_span_details_get_name (self), LONGEST_NAME);
  g_autofree char *caption = g_strdup_printf (ngettext ("%s: %s span", "%s: %s spans", count), name,
                                              ts_format_count (count).text);

  ts_table_view_set_table (self->view, result->table);
  ts_histogram_view_set (self->histogram, &result->histogram, caption);
  if (result->table == NULL || result->table->n_rows == 0)
    ts_panel_show_empty (panel, _ ("Select a name to see its spans"), NULL);
}

static void
on_row_activated (TsSpanDetails *self, guint64 place)
{
  ts_panel_reveal_span (TS_PANEL (self),
                        ts_table_view_get_cell (self->view, place, "start_ns").integer,
                        ts_table_view_get_cell (self->view, place, "duration_ns").integer);
}

static void
ts_span_details_constructed (GObject *object)
{
  TsSpanDetails *self = TS_SPAN_DETAILS (object);
  GtkStack *pages = g_object_new (GTK_TYPE_STACK, "vexpand", TRUE, NULL);
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  G_OBJECT_CLASS (ts_span_details_parent_class)->constructed (object);
  self->histogram = TS_HISTOGRAM_VIEW (ts_histogram_view_new (
      ts_panel_get_session (TS_PANEL (self)), _ ("Lengths of spans"), TS_ROLE_HEAP_LIVE));
  self->view = TS_TABLE_VIEW (ts_table_view_new (_ ("Slowest spans")));
  gtk_stack_add_titled (pages, GTK_WIDGET (self->histogram), "histogram", _ ("Histogram"));
  gtk_stack_add_titled (pages, GTK_WIDGET (self->view), "slowest", _ ("Slowest"));
  gtk_container_add (GTK_CONTAINER (box),
                     g_object_new (GTK_TYPE_STACK_SWITCHER, "stack", pages, "margin", 3, "halign",
                                   GTK_ALIGN_CENTER, NULL));
  gtk_container_add (GTK_CONTAINER (box), GTK_WIDGET (pages));
  g_signal_connect_swapped (ts_table_view_get_list (self->view), "row-activated",
                            G_CALLBACK (on_row_activated), self);
  ts_panel_set_content (TS_PANEL (self), box);
}

static void
ts_span_details_finalize (GObject *object)
{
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
  panel_class->copy_options = copy_options;
  panel_class->free_options = (GDestroyNotify) g_bytes_unref;
  panel_class->compute = compute;
  panel_class->free_result = result_free;
  panel_class->show = show;
}

static void
ts_span_details_init (TsSpanDetails *self)
{
  self->name = g_string_new (NULL);
}
