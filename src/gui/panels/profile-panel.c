/* The samples of the selection, of cost centres or from perf, as a flame graph, trees and tables.
 */
#include <glib/gi18n.h>

#include "analysis/spans/span-filter.h"
#include "analysis/spans/spans.h"
#include "gui/export/exports.h"
#include "gui/panels/sample-chooser.h"
#include "gui/panels/tabs.h"
#include "gui/tasks/release.h"
#include "gui/widgets/call-tree-view.h"
#include "gui/widgets/callers-view.h"
#include "gui/widgets/flame-view.h"
#include "gui/widgets/resources.h"
#include "gui/widgets/widget-theme.h"
#include "profile/flat.h"
#include "render/charts/flame-graph.h"

struct _TsProfilePanel
{
  TsPanel parent_instance;

  GtkStack *stack;
  GtkComboBoxText *chooser;
  GtkLabel *count;
  GtkButton *runtime;
  GtkEntry *span;
  GtkWidget *views[TS_N_PROFILE_VIEWS];

  TsProfileChoice choice;
  gboolean includes_runtime[2]; /* for cost centres, and for native samples */
};

G_DEFINE_FINAL_TYPE (TsProfilePanel, ts_profile_panel, TS_TYPE_PANEL)

static gpointer
copy_options (TsPanel *panel)
{
  TsProfilePanel *self = TS_PROFILE_PANEL (panel);

  self->choice.source = ts_session_get_samples (ts_panel_get_session (panel));
  self->choice.includes_runtime =
      self->includes_runtime[ts_sample_source_is_native (self->choice.source)];
  return ts_profile_choice_copy (&self->choice);
}

static gpointer
compute (const TsScope *scope, gconstpointer options, GCancellable *cancellable)
{
  TsProfileChoice choice = *(const TsProfileChoice *) options;
  g_autoptr (TsScope) within =
      choice.span != NULL ? ts_scope_new_in_spans (scope, choice.span, cancellable, NULL) : NULL;

  choice.span = within != NULL ? choice.span : NULL;
  return ts_profile_result_new (within != NULL ? within : scope, &choice, cancellable);
}

static void
free_result (gpointer result)
{
  ts_release_in_background (result, (GDestroyNotify) ts_profile_result_free);
}

static char *
describe_runtime (const TsProfileResult *result)
{
  static const char *const names[] = {
    [TS_SITE_RUNTIME] = N_ ("system"), [TS_SITE_GC] = N_ ("GC"), [TS_SITE_IDLE] = N_ ("idle")
  };
  g_autoptr (GString) list = g_string_new (NULL);

  for (TsSiteKind kind = TS_SITE_IDLE; kind > TS_SITE_CODE; kind--)
    if (result->by_kind[kind] > 0)
      {
        g_autofree char *amount = ts_cell_format (ts_cell_integer (result->by_kind[kind]),
                                                  ts_weight_cell_unit (result->profile->unit));

        g_string_append_printf (list, "%s%s %s", list->len > 0 ? ", " : "", amount,
                                _ (names[kind]));
      }
  return g_strdup_printf (_ ("With %s"), list->len > 0 ? list->str : _ ("0 idle, 0 GC"));
}

static void
show_counts (TsProfilePanel *self, const TsProfileResult *result)
{
  g_autofree char *count =
      ts_profile_describe_weight (result->profile, result->profile->total[TS_ROOT_NODE]);
  g_autofree char *runtime = describe_runtime (result);
  g_autofree char *hint = g_strjoin ("\n", runtime,
                                     _ ("Include the samples of idling, GC and the runtime's other "
                                        "work, which a .prof file leaves out"),
                                     NULL);

  gtk_label_set_text (self->count, count);
  gtk_button_set_label (self->runtime, runtime);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->runtime), hint); /* the label may be cut short */
  gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (self->runtime), self->choice.includes_runtime);
  gtk_label_set_ellipsize (GTK_LABEL (gtk_bin_get_child (GTK_BIN (self->runtime))),
                           PANGO_ELLIPSIZE_END);
}

/* NULL @result empties the view. */
static void
fill_view (TsProfilePanel *self, TsProfileView which, const TsProfileResult *result)
{
  GtkWidget *view = self->views[which];
  const TsCallTree *calls = result != NULL ? result->calls : NULL;

  if (which == TS_PROFILE_FLAME_GRAPH)
    ts_flame_view_set (TS_FLAME_VIEW (view), calls, NULL);
  else if (which == TS_PROFILE_CALLERS)
    ts_callers_view_set (TS_CALLERS_VIEW (view), result);
  else if (which == TS_PROFILE_FLAT)
    ts_table_view_set_table (TS_TABLE_VIEW (view), result != NULL ? result->flat : NULL);
  else
    ts_call_tree_view_set (TS_CALL_TREE_VIEW (view), calls);
  if (which == TS_PROFILE_FLAT && result != NULL && result->chosen_row >= 0)
    ts_table_view_select_row (TS_TABLE_VIEW (view), result->chosen_row);
}

static void
explain_absence (TsPanel *panel, const TsSnapshot *snapshot)
{
  if (snapshot->perf != NULL)
    ts_panel_show_advice (panel, _ ("perf took no samples of the program"),
                          _ ("Record it with “threadscope-cli record --perf”, and let it run long "
                             "enough to be sampled."));
  else
    ts_panel_show_lack (panel, TS_NEEDS_TIME_PROFILE);
}

/* The chosen view is raised only once it has been filled, so that it never shows the figures of an
 * earlier selection. */
static void
show (TsPanel *panel, const TsScope *scope, gpointer data)
{
  TsProfilePanel *self = TS_PROFILE_PANEL (panel);
  const TsProfileResult *result = data;

  if (result->profile == NULL)
    {
      explain_absence (panel, scope->snapshot);
      return;
    }
  ts_sample_chooser_update (self->chooser, ts_panel_get_session (panel));
  show_counts (self, result);
  gtk_widget_set_visible (GTK_WIDGET (self->span),
                          self->choice.span != NULL || ts_spans_are_likely (scope));
  ts_widget_set_class (self->span, GTK_STYLE_CLASS_ERROR, self->choice.span != result->choice.span);
  if (self->choice.span != result->choice.span)
    gtk_label_set_text (self->count, _ ("No span has that name"));
  fill_view (self, result->choice.view, result);
  gtk_stack_set_visible_child (self->stack, self->views[result->choice.view]);
  gtk_widget_queue_resize (GTK_WIDGET (self->stack));
}

static void
forget_site (TsProfilePanel *self)
{
  g_clear_pointer (&self->choice.stacks, ts_stacks_unref);
  self->choice.site = 0;
}

static void
clear (TsPanel *panel)
{
  forget_site (TS_PROFILE_PANEL (panel));
  for (TsProfileView view = 0; view < TS_N_PROFILE_VIEWS; view++)
    fill_view (TS_PROFILE_PANEL (panel), view, NULL);
}

static void
show_source (TsProfilePanel *self, const TsSite *site)
{
  ts_session_show_source (ts_panel_get_session (TS_PANEL (self)), site->location);
}

/* The site is copied, since each view has it from a tree of its own. */
static void
on_site_chosen (TsProfilePanel *self, const TsSite *site)
{
  forget_site (self);
  self->choice.stacks = ts_stacks_new ();
  self->choice.site = ts_stacks_copy_site (self->choice.stacks, site);
  show_source (self, site);
  if (self->choice.view == TS_PROFILE_CALLERS)
    ts_panel_recompute (TS_PANEL (self));
}

static void
on_flat_row_focused (TsProfilePanel *self, guint64 place)
{
  gsize row;
  const TsTable *flat =
      ts_table_view_get_row (TS_TABLE_VIEW (self->views[TS_PROFILE_FLAT]), place, &row);

  on_site_chosen (self, ts_flat_get_site (flat, row));
}

static void
on_view_toggled (TsProfilePanel *self, GtkWidget *button)
{
  int position;

  if (!gtk_toggle_button_get_active (GTK_TOGGLE_BUTTON (button)))
    return;
  gtk_container_child_get (GTK_CONTAINER (gtk_widget_get_parent (button)), button, "position",
                           &position, NULL);
  self->choice.view = position;
  ts_panel_recompute (TS_PANEL (self));
}

static void
on_runtime_toggled (TsProfilePanel *self, GtkToggleButton *button)
{
  gboolean is_active = gtk_toggle_button_get_active (button);

  if (is_active == self->choice.includes_runtime)
    return;
  self->choice.includes_runtime = is_active;
  self->includes_runtime[ts_sample_source_is_native (self->choice.source)] = is_active;
  ts_panel_recompute (TS_PANEL (self));
}

static void
on_span_entered (TsProfilePanel *self)
{
  const char *name = gtk_entry_get_text (self->span);

  self->choice.span = *name != '\0' ? g_intern_string (name) : NULL;
  ts_panel_recompute (TS_PANEL (self));
}

static void
add_views (TsProfilePanel *self, GtkContainer *buttons)
{
  static const char *const titles[] = {
    [TS_PROFILE_FLAME_GRAPH] = N_ ("Flame Graph"), [TS_PROFILE_CALL_TREE] = N_ ("Call Tree"),
    [TS_PROFILE_INVERTED] = N_ ("Inverted"),       [TS_PROFILE_FLAT] = N_ ("Flat"),
    [TS_PROFILE_CALLERS] = N_ ("Callers"),
  };
  static const TsTableLook flat_look = { .keys = { "name", "*", "module", "location" } };
  GtkWidget *button = NULL;

  self->views[TS_PROFILE_FLAME_GRAPH] = g_object_new (TS_TYPE_FLAME_VIEW, NULL);
  self->views[TS_PROFILE_CALL_TREE] = ts_call_tree_view_new (_ ("Calls from the top"), FALSE);
  self->views[TS_PROFILE_INVERTED] = ts_call_tree_view_new (_ ("Calls from the bottom"), TRUE);
  self->views[TS_PROFILE_FLAT] = ts_table_view_new (_ ("Flat profile"));
  ts_table_view_set_look (TS_TABLE_VIEW (self->views[TS_PROFILE_FLAT]), &flat_look);
  self->views[TS_PROFILE_CALLERS] = g_object_new (TS_TYPE_CALLERS_VIEW, NULL);
  for (TsProfileView view = 0; view < TS_N_PROFILE_VIEWS; view++)
    {
      button =
          gtk_radio_button_new_with_label_from_widget (GTK_RADIO_BUTTON (button), _ (titles[view]));
      gtk_toggle_button_set_mode (GTK_TOGGLE_BUTTON (button), FALSE);
      gtk_container_add (buttons, button);
      gtk_container_add (GTK_CONTAINER (self->stack), self->views[view]);
      g_signal_connect_swapped (button, "toggled", G_CALLBACK (on_view_toggled), self);
      if (view != TS_PROFILE_FLAT)
        g_signal_connect_swapped (self->views[view], "site-chosen", G_CALLBACK (on_site_chosen),
                                  self);
    }
  g_signal_connect_swapped (ts_table_view_get_list (TS_TABLE_VIEW (self->views[TS_PROFILE_FLAT])),
                            "row-focused", G_CALLBACK (on_flat_row_focused), self);
  g_signal_connect_swapped (self->views[TS_PROFILE_CALLERS], "site-focused",
                            G_CALLBACK (show_source), self);
}

static void
build (TsPanel *panel)
{
  TsProfilePanel *self = TS_PROFILE_PANEL (panel);
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource (TS_RESOURCE ("profile-panel.ui"));

  self->includes_runtime[TRUE] = TRUE;
  self->chooser = GTK_COMBO_BOX_TEXT (gtk_builder_get_object (builder, "chooser"));
  self->stack = GTK_STACK (gtk_builder_get_object (builder, "stack"));
  self->count = GTK_LABEL (gtk_builder_get_object (builder, "count"));
  self->runtime = GTK_BUTTON (gtk_builder_get_object (builder, "runtime"));
  self->span = GTK_ENTRY (gtk_builder_get_object (builder, "span"));
  g_signal_connect_swapped (self->span, "activate", G_CALLBACK (on_span_entered), self);
  add_views (self, GTK_CONTAINER (gtk_builder_get_object (builder, "buttons")));
  g_signal_connect_swapped (self->runtime, "toggled", G_CALLBACK (on_runtime_toggled), self);
  ts_profile_export_attach (GTK_MENU_BUTTON (gtk_builder_get_object (builder, "export")),
                            &self->choice);
  ts_panel_set_content (panel, GTK_WIDGET (gtk_builder_get_object (builder, "content")));
  ts_session_listen (ts_panel_get_session (panel), "samples-changed",
                     G_CALLBACK (ts_panel_recompute), panel);
}

static void
ts_profile_panel_class_init (TsProfilePanelClass *class)
{
  TsPanelClass *panel_class = TS_PANEL_CLASS (class);

  panel_class->copy_options = copy_options;
  panel_class->free_options = (GDestroyNotify) ts_profile_choice_free;
  panel_class->reads_perf = TRUE;
  panel_class->build = build;
  panel_class->compute = compute;
  panel_class->free_result = free_result;
  panel_class->show = show;
  panel_class->clear = clear;
}

static void
ts_profile_panel_init (TsProfilePanel *self)
{
}
