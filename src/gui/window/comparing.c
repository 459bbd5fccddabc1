#include "gui/window/comparing.h"

#include <glib/gi18n.h>

#include "gui/panels/compare-panel.h"
#include "gui/tasks/timer.h"
#include "gui/widgets/actions.h"
#include "gui/widgets/paths.h"
#include "gui/window/opening.h"
#include "gui/window/second-run.h"
#include "gui/window/window-private.h"

typedef struct TsComparing
{
  TsWindow *window;
  GtkWidget *panel; /* made for the first comparison, and hidden between them */

  /* NULL unless two runs are shown. */
  TsSession *other;
  GtkWidget *second_run;
  GtkLabel *second_heading;
  gboolean is_swapped;
  guint closing_idle;
} Comparing;

/* Returns the markup, without the folder. */
static char *
name_run (GtkLabel *heading, TsSession *session, gboolean is_after)
{
  const char *path = ts_session_get_path (session) != NULL ? ts_session_get_path (session)
                                                           : ts_session_get_loading_path (session);
  g_autofree char *name = path != NULL ? ts_path_display_name (path) : g_strdup ("");
  g_autofree char *folder =
      path != NULL && !g_str_equal (path, "-") ? ts_path_display_folder (path) : g_strdup ("");
  char *title =
      g_markup_printf_escaped ("<b>%s</b> %s", is_after ? _ ("After:") : _ ("Before:"), name);
  g_autofree char *place = g_markup_printf_escaped ("  <span alpha='60%%'>%s</span>", folder);
  g_autofree char *markup = g_strconcat (title, place, NULL);

  gtk_label_set_markup (heading, markup);
  return title;
}

static void
update (Comparing *self)
{
  TsSession *session = self->window->session;
  g_autofree char *title = self->other != NULL
                               ? name_run (self->window->first_heading, session, self->is_swapped)
                               : NULL;

  ts_findings_sidebar_name_run (self->window->findings, title);
  ts_action_enable (self->window, "compare", ts_session_get_path (session) != NULL);
  ts_action_enable (self->window, "swap-runs", self->other != NULL);
  ts_action_enable (self->window, "close-comparison", self->other != NULL);
  gtk_widget_set_visible (self->window->first_bar, self->other != NULL);
  if (self->other == NULL)
    return;
  g_free (name_run (self->second_heading, self->other, !self->is_swapped));
  gtk_box_reorder_child (self->window->runs, self->second_run, self->is_swapped ? 0 : 1);
}

static void
drop_other (Comparing *self)
{
  if (self->other == NULL)
    return;
  g_clear_handle_id (&self->closing_idle, g_source_remove);
  g_signal_handlers_disconnect_by_data (self->other, self);
  if (self->window->details != NULL)
    ts_details_pane_set_other (self->window->details, NULL);
  gtk_widget_hide (self->panel);
  ts_compare_panel_set_other (TS_COMPARE_PANEL (self->panel), NULL, FALSE);
  g_clear_pointer (&self->second_run, gtk_widget_destroy);
  ts_session_set_compared (self->window->session, NULL);
  g_clear_object (&self->other);
}

static void
close_comparison (Comparing *self)
{
  gboolean is_in_front = gtk_widget_get_mapped (self->panel);

  drop_other (self);
  update (self);
  if (is_in_front)
    gtk_notebook_set_current_page (self->window->panels, 0);
  gtk_widget_grab_focus (GTK_WIDGET (self->window->timeline));
}

/* The load failed or was cancelled. The session is still in use until its signal returns. */
static void
on_loading_changed (Comparing *self)
{
  if (ts_session_get_path (self->other) == NULL
      && ts_session_get_loading_path (self->other) == NULL)
    ts_idle_start (&self->closing_idle, G_PRIORITY_DEFAULT_IDLE, G_CALLBACK (close_comparison),
                   self);
}

static void
on_failed (Comparing *self, const char *path, const char *cause)
{
  g_autofree char *name = ts_path_display_name (path);
  g_autofree char *title = g_strdup_printf (_ ("Could not compare with “%s”"), name);

  if (ts_session_get_path (self->other) == NULL)
    ts_session_report_error (self->window->session, title, cause);
}

static void
show_panel (Comparing *self)
{
  if (self->panel == NULL)
    {
      self->panel = g_object_new (TS_TYPE_COMPARE_PANEL, "session", self->window->session, NULL);
      gtk_notebook_append_page (self->window->panels, self->panel, gtk_label_new (_ ("Compare")));
    }
  ts_compare_panel_set_other (TS_COMPARE_PANEL (self->panel), self->other, self->is_swapped);
  gtk_widget_show (self->panel);
  gtk_notebook_set_current_page (self->window->panels,
                                 gtk_notebook_page_num (self->window->panels, self->panel));
}

void
ts_comparing_open (TsWindow *window, const char *path)
{
  Comparing *self = TS_WINDOW (window)->comparing;

  drop_other (self);
  self->other = ts_session_new ();
  ts_session_set_compared (window->session, self->other);
  self->is_swapped = FALSE;
  ts_session_open (self->other, path);
  g_signal_connect_swapped (self->other, "failed", G_CALLBACK (on_failed), self);
  g_signal_connect_swapped (self->other, "loading-changed", G_CALLBACK (on_loading_changed), self);
  g_signal_connect_swapped (self->other, "opened", G_CALLBACK (update), self);
  self->second_heading = g_object_new (GTK_TYPE_LABEL, "visible", TRUE, "xalign", 0.0, "hexpand",
                                       TRUE, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  self->second_run =
      ts_second_run_new (window->timeline, self->other, GTK_WIDGET (self->second_heading));
  gtk_container_add (GTK_CONTAINER (window->runs), self->second_run);
  ts_details_pane_set_other (window->details, self->other);
  show_panel (self);
  update (self);
}

gboolean
ts_comparing_is_swapped (TsWindow *window)
{
  return window->comparing->is_swapped;
}

static void
on_chosen (GtkFileChooser *chooser, int response, TsWindow *window)
{
  g_autofree char *path =
      response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_filename (chooser) : NULL;

  if (path != NULL)
    ts_comparing_open (window, path);
}

static void
on_compare (TsWindow *window)
{
  ts_opening_choose (window, _ ("Compare With"), ts_log_filter_new (), FALSE,
                     G_CALLBACK (on_chosen));
}

static void
on_swap (Comparing *self)
{

  self->is_swapped = !self->is_swapped;
  ts_compare_panel_set_other (TS_COMPARE_PANEL (self->panel), self->other, self->is_swapped);
  update (self);
}

void
ts_window_init_comparing (TsWindow *window)
{
  Comparing *self = g_new (Comparing, 1);

  *self = (Comparing){ window };
  window->comparing = self;
  ts_action_add (window, "compare", NULL, G_CALLBACK (on_compare), window);
  ts_action_add (window, "swap-runs", NULL, G_CALLBACK (on_swap), self);
  ts_action_add (window, "close-comparison", NULL, G_CALLBACK (close_comparison), self);
  g_signal_connect_swapped (ts_window_get_session (window), "opened", G_CALLBACK (update), self);
  g_signal_connect_swapped (window, "destroy", G_CALLBACK (drop_other), self);
  update (self);
}
