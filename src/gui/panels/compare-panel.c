#include "gui/panels/compare-panel.h"

#include <glib/gi18n.h>

#include "compare/difference-table.h"
#include "compare/profile-difference.h"
#include "gui/tasks/release.h"
#include "gui/widgets/flame-view.h"
#include "gui/widgets/resources.h"
#include "gui/widgets/table-view.h"

/* The panel has a view for each part of a comparison, and then this one. */
#define FLAME_GRAPH (ts_compared_count ())

struct _TsComparePanel
{
  TsPanel parent_instance;

  GtkStack *stack;
  GtkLabel *note;
  GtkLabel *verdict;
  GtkWidget **views;

  TsSession *other;
  gboolean is_swapped;
  guint view;
};

G_DEFINE_FINAL_TYPE (TsComparePanel, ts_compare_panel, TS_TYPE_PANEL)

typedef struct
{
  TsScope *other; /* NULL until its threads are indexed */
  gboolean is_swapped;
  guint view;
} Options;

typedef struct
{
  guint view;
  char *verdict;       /* or NULL */
  const char *absence; /* why there is nothing to show, or NULL */
  const char *advice;  /* how to record it, or NULL */
  TsTable *table;
  TsCallTree *calls;
  GBytes *baseline;
} Result;

static gpointer
copy_options (TsPanel *panel)
{
  TsComparePanel *self = TS_COMPARE_PANEL (panel);
  TsScope other = self->other != NULL ? ts_session_get_scope (self->other) : (TsScope){ 0 };
  Options options = { NULL, self->is_swapped, self->view };

  other.span_prefixes = ts_session_get_scope (ts_panel_get_session (panel)).span_prefixes;
  if (ts_threads_peek (other.snapshot) != NULL)
    options.other = ts_scope_copy (&other);
  return g_memdup2 (&options, sizeof options);
}

static void
free_options (gpointer options)
{
  ts_release_in_background (((Options *) options)->other, (GDestroyNotify) ts_scope_free);
  g_free (options);
}

static void
compute_table (Result *result, const TsScope *before, const TsScope *after,
               GCancellable *cancellable)
{
  const TsTableSpec *spec = ts_compared_table (result->view);
  g_autoptr (GPtrArray) differences = ts_differences_new (result->view, before, after, cancellable);

  if (differences != NULL)
    result->table = ts_difference_table_new_titled (differences);
  if (differences == NULL || result->table->n_rows == 0)
    result->absence = _ ("Neither run has any figures of this kind here.");
  if (spec != NULL
      && (!ts_need_is_met (spec->needs, after->snapshot) || spec->needs == TS_NEEDS_SPANS))
    result->advice = ts_need_advise (spec->needs);
}

static void
compute_flames (Result *result, const TsScope *before, const TsScope *after,
                GCancellable *cancellable)
{
  g_autoptr (TsProfileDifference) difference =
      ts_profile_difference_new (before, after, cancellable);

  if (difference == NULL)
    {
      result->absence = _ ("Both runs need a time profile.");
      result->advice = ts_need_advise (TS_NEEDS_TIME_PROFILE);
      return;
    }
  result->calls = ts_call_tree_new (difference->profile);
  result->baseline = g_bytes_ref (difference->baseline);
}

static gpointer
compute (const TsScope *scope, gconstpointer data, GCancellable *cancellable)
{
  const Options *options = data;
  const TsScope *before = options->is_swapped ? options->other : scope;
  const TsScope *after = options->is_swapped ? scope : options->other;
  Result *result = g_new0 (Result, 1);

  result->view = options->view;
  if (options->other == NULL)
    result->absence = _ ("Waiting for the other run to load.");
  else if ((scope->filter == NULL) != (options->other->filter == NULL))
    result->absence = _ ("The filter has matched nothing in the other run.");
  else
    {
      result->verdict = ts_verdict_describe (before, after);
      if (options->view == FLAME_GRAPH)
        compute_flames (result, before, after, cancellable);
      else
        compute_table (result, before, after, cancellable);
    }
  return result;
}

static void
free_result (gpointer data)
{
  Result *result = data;

  ts_release_in_background (result->table, (GDestroyNotify) ts_table_unref);
  ts_release_in_background (result->calls, (GDestroyNotify) ts_call_tree_unref);
  g_bytes_unref (result->baseline);
  g_free (result->verdict);
  g_free (result);
}

static void
fill_view (TsComparePanel *self, const Result *result)
{
  if (result->view == FLAME_GRAPH)
    ts_flame_view_set (TS_FLAME_VIEW (self->views[FLAME_GRAPH]), result->calls, result->baseline);
  else
    ts_table_view_set_table (TS_TABLE_VIEW (self->views[result->view]), result->table);
}

/* A note replaces only the current view, so that the others can still be chosen. */
static void
show (TsPanel *panel, const TsScope *scope, gpointer data)
{
  TsComparePanel *self = TS_COMPARE_PANEL (panel);
  const Result *result = data;
  g_autofree char *note = g_strjoin ("\n", result->absence, result->advice, NULL);

  fill_view (self, result);
  gtk_label_set_text (self->note, note);
  gtk_label_set_text (self->verdict, result->verdict);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->verdict), result->verdict);
  gtk_stack_set_visible_child (self->stack, result->absence != NULL ? GTK_WIDGET (self->note)
                                                                    : self->views[result->view]);
  gtk_widget_queue_resize (GTK_WIDGET (self->stack));
}

static void
clear (TsPanel *panel)
{
  for (guint view = 0; view <= FLAME_GRAPH; view++)
    fill_view (TS_COMPARE_PANEL (panel), &(Result){ view });
}

static void
on_view_toggled (TsComparePanel *self, GtkWidget *button)
{
  if (!gtk_toggle_button_get_active (GTK_TOGGLE_BUTTON (button)))
    return;
  gtk_container_child_get (GTK_CONTAINER (gtk_widget_get_parent (button)), button, "position",
                           &self->view, NULL);
  ts_panel_recompute (TS_PANEL (self));
}

static void
on_site_chosen (TsPanel *self, const TsSite *site)
{
  ts_session_show_source (ts_panel_get_session (self), site->location);
}

/* The tint only repeats the word that is written over it. */
static void
paint_verdict (GtkWidget *view, const TsTable *table, gsize row, cairo_t *cr,
               const GdkRectangle *area)
{
  TsJudgement judgement = ts_difference_table_judge (table, row);
  GdkRGBA tint;

  if (judgement == TS_CHANGE_NEUTRAL
      || !gtk_style_context_lookup_color (
          gtk_widget_get_style_context (view),
          judgement == TS_CHANGE_BETTER ? "success_color" : "error_color", &tint))
    return;
  cairo_set_source_rgba (cr, tint.red, tint.green, tint.blue, 0.25);
  cairo_rectangle (cr, area->x, area->y, area->width, area->height);
  cairo_fill (cr);
}

static GtkWidget *
view_new (TsComparePanel *self, guint which)
{
  static const TsTableLook look = { .paint = paint_verdict,
                                    .painted_key = "verdict",
                                    .format = ts_difference_table_format };
  GtkWidget *view = which == FLAME_GRAPH ? g_object_new (TS_TYPE_FLAME_VIEW, NULL)
                                         : ts_table_view_new (_ ("Differences"));

  if (which == FLAME_GRAPH)
    g_signal_connect_swapped (view, "site-chosen", G_CALLBACK (on_site_chosen), self);
  else
    ts_table_view_set_look (TS_TABLE_VIEW (view), &look);
  return view;
}

static void
dispose (GObject *object)
{
  g_clear_object (&TS_COMPARE_PANEL (object)->other);
  G_OBJECT_CLASS (ts_compare_panel_parent_class)->dispose (object);
  g_clear_pointer (&TS_COMPARE_PANEL (object)->views, g_free);
}

static void
ts_compare_panel_class_init (TsComparePanelClass *class)
{
  TsPanelClass *panel_class = TS_PANEL_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = dispose;
  panel_class->needs_threads = TRUE;
  panel_class->copy_options = copy_options;
  panel_class->free_options = free_options;
  panel_class->compute = compute;
  panel_class->free_result = free_result;
  panel_class->show = show;
  panel_class->clear = clear;
}

/* The buttons stand beside the views, since two timelines leave little height. */
static void
ts_compare_panel_init (TsComparePanel *self)
{
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource (TS_RESOURCE ("compare-panel.ui"));
  GObject *buttons = gtk_builder_get_object (builder, "buttons");
  GtkWidget *button = NULL;

  self->views = g_new (GtkWidget *, FLAME_GRAPH + 1);
  self->stack = GTK_STACK (gtk_builder_get_object (builder, "stack"));
  self->note = GTK_LABEL (gtk_builder_get_object (builder, "note"));
  self->verdict = GTK_LABEL (gtk_builder_get_object (builder, "verdict"));
  for (guint view = 0; view <= FLAME_GRAPH; view++)
    {
      button = gtk_radio_button_new_with_label_from_widget (
          GTK_RADIO_BUTTON (button),
          view == FLAME_GRAPH ? _ ("Flame graph") : ts_compared_title (view));
      gtk_container_add (GTK_CONTAINER (buttons), button);
      g_signal_connect_swapped (button, "toggled", G_CALLBACK (on_view_toggled), self);
      self->views[view] = view_new (self, view);
      gtk_container_add (GTK_CONTAINER (self->stack), self->views[view]);
    }
  ts_panel_set_content (TS_PANEL (self), GTK_WIDGET (gtk_builder_get_object (builder, "content")));
}

void
ts_compare_panel_set_other (TsComparePanel *self, TsSession *other, gboolean is_swapped)
{
  if (self->other != NULL)
    g_signal_handlers_disconnect_by_data (self->other, self);
  g_set_object (&self->other, other);
  self->is_swapped = is_swapped;
  if (other != NULL)
    ts_session_listen (other, "scope-changed", G_CALLBACK (ts_panel_recompute), self);
  else
    clear (TS_PANEL (self));
  ts_panel_recompute (TS_PANEL (self));
}
