/* The Spans tab: figures for each name or group, the spans of the selected one, and the prefixes.
 */
#include <glib/gi18n.h>

#include "analysis/scope/label-pattern.h"
#include "analysis/spans/span-hints.h"
#include "analysis/spans/span-prefixes.h"
#include "analysis/spans/span-table.h"
#include "gui/panels/span-details.h"
#include "gui/panels/tabs.h"
#include "gui/widgets/focus-order.h"
#include "gui/widgets/settings.h"
#include "gui/widgets/table-view.h"

#define PREFIXES_KEY "span-prefixes"

#define NAMES_SHARE 0.53 /* leaves the Tail page room for who ended a wait */

struct _TsSpansPanel
{
  TsPanel parent_instance;

  GtkPaned *paned;
  GtkEntry *start;
  GtkEntry *stop;
  GtkComboBox *grouping;
  GtkEntry *pattern;
  GtkLabel *status;
  GtkLabel *hint;
  GtkLabel *advice; /* in place of the table, so that the prefixes stay within reach */
  TsTableView *view;
  TsSpanDetails *details;
  TsRange range;          /* that the table is about */
  const char *rule;       /* interned, or NULL: see span-grouping.h */
  const char *shown_rule; /* of the table */
};

G_DEFINE_TYPE (TsSpansPanel, ts_spans_panel, TS_TYPE_PANEL)

typedef struct
{
  GBytes *wanted; /* the name that was selected when the work began */
  const char *rule;
  TsTable *table;
  gsize row;
  char *hint;
} Work;

/* The row of the name that was selected, or else of the largest total. */
static gsize
choose_row (const TsTable *table, TsText wanted)
{
  guint total = ts_table_find_column (table, "total_ns");
  gsize largest = 0;

  for (gsize row = 0; row < table->n_rows; row++)
    {

      if (ts_text_equal (ts_table_get (table, row, 0).text, wanted))
        return row;
      if (ts_table_get (table, row, total).integer > ts_table_get (table, largest, total).integer)
        largest = row;
    }
  return largest;
}

static gpointer
copy_options (TsPanel *panel)
{
  TsSpansPanel *self = TS_SPANS_PANEL (panel);
  TsText name = ts_span_details_get_name (self->details);

  return g_memdup2 (&(Work){ g_bytes_new (name.bytes, name.length), self->rule }, sizeof (Work));
}

static TsText
text_of (GBytes *bytes)
{
  return (TsText){ g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes) };
}

static gpointer
compute (const TsScope *scope, gconstpointer data, GCancellable *cancellable)
{
  const Work *options = data;
  TsTable *table = ts_span_table_new (scope, options->rule, cancellable);

  if (table == NULL)
    return NULL;
  return g_memdup2 (&(Work){ g_bytes_ref (options->wanted), options->rule, table,
                             choose_row (table, text_of (options->wanted)),
                             ts_spans_suggest (scope, ts_spans_get (scope, NULL)) },
                    sizeof (Work));
}

static void
work_free (gpointer data)
{
  Work *work = data;

  g_clear_pointer (&work->table, ts_table_unref);
  g_bytes_unref (work->wanted);
  g_free (work->hint);
  g_free (work);
}

static void
show (TsPanel *panel, const TsScope *scope, gpointer data)
{
  const Work *result = data;
  TsSpansPanel *self = TS_SPANS_PANEL (panel);
  const TsTable *table = result->table;
  const TsSpanPrefixes *prefixes = ts_span_prefixes_or_usual (scope->span_prefixes);
  g_autofree char *count =
      g_strdup_printf (result->rule != NULL ? ngettext ("%s group", "%s groups", table->n_rows)
                                            : ngettext ("%s name", "%s names", table->n_rows),
                       ts_format_count ((gint64) table->n_rows).text);
  g_autofree char *status = ts_range_equal (scope->range, TS_RANGE_ALL)
                                ? g_strdup (count)
                                : g_strdup_printf (_ ("%s in the selection"), count);
  g_autofree char *how = ts_need_advise_on_spans (prefixes->start, prefixes->stop);
  g_autofree char *advice =
      g_strdup_printf (_ ("No span starts here. %s"), result->hint != NULL ? result->hint : how);

  self->range = scope->range;
  self->shown_rule = result->rule;
  gtk_label_set_text (self->hint, result->hint != NULL ? result->hint : "");
  gtk_widget_set_visible (GTK_WIDGET (self->hint), result->hint != NULL && table->n_rows > 0);
  gtk_label_set_text (self->status, status);
  gtk_label_set_text (self->advice, advice);
  gtk_widget_set_visible (GTK_WIDGET (self->advice), table->n_rows == 0);
  gtk_widget_set_visible (GTK_WIDGET (self->view), table->n_rows > 0);
  gtk_widget_set_visible (GTK_WIDGET (self->details), table->n_rows > 0);
  ts_table_view_set_table (self->view, table);
  if (table->n_rows > 0)
    {
      TsText wanted = ts_span_details_get_name (self->details);
      gsize row = ts_text_equal (wanted, text_of (result->wanted)) ? result->row
                                                                   : choose_row (table, wanted);

      ts_table_view_select_row (self->view, row);
      ts_span_details_set_name (self->details, self->shown_rule, ts_table_get (table, row, 0).text,
                                self->range);
      ts_panel_place_divider (panel, self->paned, NAMES_SHARE);
    }
}

static void
on_row_focused (TsSpansPanel *self, guint64 place)
{
  ts_span_details_set_name (self->details, self->shown_rule,
                            ts_table_view_get_cell (self->view, place, "name").text, self->range);
}

static void
on_row_activated (TsSpansPanel *self, guint64 place)
{
  on_row_focused (self, place);
  ts_span_details_reveal_slowest (self->details);
}

/* The ids of the choices by module and by pass are their rules. */
static void
on_grouping_changed (TsSpansPanel *self)
{
  const char *rule = gtk_combo_box_get_active_id (self->grouping);
  gboolean is_pattern = g_strcmp0 (rule, "pattern") == 0;
  g_autoptr (GError) error = NULL;
  g_autoptr (GRegex) regex = NULL;

  gtk_widget_set_visible (GTK_WIDGET (self->pattern), is_pattern);
  if (g_strcmp0 (rule, "name") == 0)
    rule = NULL;
  else if (g_strcmp0 (rule, "numbers") == 0)
    rule = "";
  else if (is_pattern)
    {
      rule = gtk_entry_get_text (self->pattern);
      regex = ts_thread_pattern_compile (rule, &error);
    }
  gtk_entry_set_icon_from_icon_name (self->pattern, GTK_ENTRY_ICON_SECONDARY,
                                     error != NULL ? "dialog-warning-symbolic" : NULL);
  if (error != NULL)
    {
      gtk_entry_set_icon_tooltip_text (self->pattern, GTK_ENTRY_ICON_SECONDARY, error->message);
      gtk_label_set_text (self->status, _ ("Invalid pattern"));
      return;
    }
  self->rule = g_intern_string (rule);
  ts_panel_recompute (TS_PANEL (self));
}

static const TsSpanPrefixes *
use_prefixes (TsSpansPanel *self, const char *start, const char *stop)
{
  g_autoptr (GError) error = NULL;
  const TsSpanPrefixes *prefixes = ts_span_prefixes_get (start, stop, &error);

  if (prefixes == NULL)
    {
      gtk_label_set_text (self->status, error->message);
      return NULL;
    }
  gtk_entry_set_text (self->start, prefixes->start);
  gtk_entry_set_text (self->stop, prefixes->stop);
  ts_session_set_span_prefixes (ts_panel_get_session (TS_PANEL (self)), prefixes);
  return prefixes;
}

static void
on_prefix_entered (TsSpansPanel *self)
{
  const TsSpanPrefixes *prefixes =
      use_prefixes (self, gtk_entry_get_text (self->start), gtk_entry_get_text (self->stop));
  GSettings *settings = ts_settings_for (PREFIXES_KEY);

  if (prefixes != NULL && settings != NULL)
    g_settings_set (settings, PREFIXES_KEY, "(ss)", prefixes->start, prefixes->stop);
}

static void
ts_spans_panel_constructed (GObject *object)
{
  TsSpansPanel *self = TS_SPANS_PANEL (object);
  GSettings *settings = ts_settings_for (PREFIXES_KEY);
  g_autofree char *start = NULL;
  g_autofree char *stop = NULL;

  G_OBJECT_CLASS (ts_spans_panel_parent_class)->constructed (object);
  self->details =
      g_object_new (TS_TYPE_SPAN_DETAILS, "session", ts_panel_get_session (TS_PANEL (self)), NULL);
  gtk_paned_pack2 (self->paned, GTK_WIDGET (self->details), TRUE, FALSE);
  if (settings != NULL)
    g_settings_get (settings, PREFIXES_KEY, "(ss)", &start, &stop);
  use_prefixes (self, start, stop);
}

static void
ts_spans_panel_class_init (TsSpansPanelClass *class)
{
  TsPanelClass *panel_class = TS_PANEL_CLASS (class);

  G_OBJECT_CLASS (class)->constructed = ts_spans_panel_constructed;
  panel_class->needs_threads = TRUE;
  panel_class->compute = compute;
  panel_class->free_result = work_free;
  panel_class->copy_options = copy_options;
  panel_class->free_options = work_free;
  panel_class->show = show;
}

static void
ts_spans_panel_init (TsSpansPanel *self)
{
  static const TsTableLook look = {
    .keys = { "name", "count", "total_ns", "bytes_allocated", "mean_ns", "max_ns", "self_ns", "*" },
    .first_order = "total_ns",
  };
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource ("/org/haskell/ThreadScope/spans-panel.ui");
  TsListView *list;

  self->paned = GTK_PANED (gtk_builder_get_object (builder, "paned"));
  ts_focus_in_order (self->paned);
  self->start = GTK_ENTRY (gtk_builder_get_object (builder, "start"));
  self->stop = GTK_ENTRY (gtk_builder_get_object (builder, "stop"));
  self->grouping = GTK_COMBO_BOX (gtk_builder_get_object (builder, "grouping"));
  self->pattern = GTK_ENTRY (gtk_builder_get_object (builder, "pattern"));
  self->hint = GTK_LABEL (gtk_builder_get_object (builder, "hint"));
  self->status = GTK_LABEL (gtk_builder_get_object (builder, "status"));
  self->advice = GTK_LABEL (gtk_builder_get_object (builder, "advice"));
  self->view = TS_TABLE_VIEW (ts_table_view_new (_ ("Spans by name")));
  ts_table_view_set_look (self->view, &look);
  list = ts_table_view_get_list (self->view);
  gtk_box_pack_start (GTK_BOX (gtk_paned_get_child1 (self->paned)), GTK_WIDGET (self->view), TRUE,
                      TRUE, 0);
  g_signal_connect_swapped (self->start, "activate", G_CALLBACK (on_prefix_entered), self);
  g_signal_connect_swapped (self->stop, "activate", G_CALLBACK (on_prefix_entered), self);
  g_signal_connect_swapped (self->grouping, "changed", G_CALLBACK (on_grouping_changed), self);
  g_signal_connect_swapped (self->pattern, "activate", G_CALLBACK (on_grouping_changed), self);
  g_signal_connect_swapped (list, "row-focused", G_CALLBACK (on_row_focused), self);
  g_signal_connect_swapped (list, "row-activated", G_CALLBACK (on_row_activated), self);
  ts_panel_set_content (TS_PANEL (self), GTK_WIDGET (self->paned));
}
