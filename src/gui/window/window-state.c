/* Gives a new window the size, panes and options that the user left the last one with. */
#include "gui/widgets/settings.h"
#include "gui/window/window-private.h"

#define DEFAULT_WIDTH 1280
#define DEFAULT_HEIGHT 860
#define TIMELINE_SHARE 0.66 /* of a new window's height */

typedef struct TsWindowState
{
  TsWindow *window;
  int width; /* when it was last not maximised */
  int height;
  gboolean has_placed_panels;
  gboolean is_page_chosen;
  gboolean is_suggesting;
} State;

static const struct
{
  const char *action;
  const char *key;
} options[] = { { "labels", "event-labels" }, { "monochrome", "black-and-white" } };

/* Sizes are 0 until they have been saved. */
static int
read_size (const char *key, int otherwise)
{
  GSettings *settings = ts_settings_for (key);
  int size = settings != NULL ? g_settings_get_int (settings, key) : 0;

  return size > 0 ? size : otherwise;
}

static void
save (const char *key, GVariant *value)
{
  g_autoptr (GVariant) held = g_variant_ref_sink (value);
  GSettings *settings = ts_settings_for (key);
  g_autoptr (GVariant) old = settings != NULL ? g_settings_get_value (settings, key) : NULL;

  if (old != NULL && !g_variant_equal (old, held))
    g_settings_set_value (settings, key, held);
}

static GtkPaned *
sidebar_paned (const State *state)
{
  return GTK_PANED (gtk_widget_get_parent (state->window->sidebar));
}

static void
on_window_allocated (State *state)
{
  GdkWindow *surface = gtk_widget_get_window (GTK_WIDGET (state->window));
  GdkWindowState imposed =
      GDK_WINDOW_STATE_MAXIMIZED | GDK_WINDOW_STATE_FULLSCREEN | GDK_WINDOW_STATE_TILED;

  if (gtk_widget_get_mapped (GTK_WIDGET (state->window))
      && (gdk_window_get_state (surface) & imposed) == 0)
    gtk_window_get_size (GTK_WINDOW (state->window), &state->width, &state->height);
}

/* The panels keep their height as the window grows, but GtkPaned measures from the top. */
static void
on_views_allocated (State *state, GtkAllocation *allocation, GtkWidget *views)
{
  int height;

  if (state->has_placed_panels)
    return;
  state->has_placed_panels = TRUE;
  height = read_size ("panels-height", 0);
  if (height == 0)
    return;
  gtk_paned_set_position (state->window->views, MAX (0, allocation->height - height));
  GTK_WIDGET_GET_CLASS (views)->size_allocate (views, allocation);
}

static void
on_hidden (State *state)
{
  GtkPaned *views = state->window->views;

  save ("window-width", g_variant_new_int32 (state->width));
  save ("window-height", g_variant_new_int32 (state->height));
  save ("window-maximized",
        g_variant_new_boolean (gtk_window_is_maximized (GTK_WINDOW (state->window))));
  if (!state->has_placed_panels)
    return;
  save ("panels-height", g_variant_new_int32 (gtk_widget_get_allocated_height (GTK_WIDGET (views))
                                              - gtk_paned_get_position (views)));
  if (gtk_widget_get_visible (state->window->sidebar))
    save ("sidebar-width", g_variant_new_int32 (gtk_paned_get_position (sidebar_paned (state))));
}

static void
restore_geometry (State *state)
{
  GdkMonitor *monitor = gdk_display_get_monitor (gdk_display_get_default (), 0);
  GdkRectangle room = { 0, 0, G_MAXINT, G_MAXINT };
  GSettings *settings = ts_settings_for ("window-maximized");

  if (monitor != NULL)
    gdk_monitor_get_workarea (monitor, &room);
  state->width = MIN (read_size ("window-width", DEFAULT_WIDTH), room.width);
  state->height = MIN (read_size ("window-height", DEFAULT_HEIGHT), room.height);
  gtk_window_set_default_size (GTK_WINDOW (state->window), state->width, state->height);
  gtk_paned_set_position (state->window->views, (int) (state->height * TIMELINE_SHARE));
  gtk_paned_set_position (sidebar_paned (state), read_size ("sidebar-width", -1));
  if (settings != NULL && g_settings_get_boolean (settings, "window-maximized"))
    gtk_window_maximize (GTK_WINDOW (state->window));
}

/* Findings may come to the front if the sidebar is shown, and the user has never chosen its page.
 */
static gboolean
may_turn_page (const State *state)
{
  return !state->is_page_chosen && gtk_widget_get_visible (state->window->sidebar);
}

/* The page is left alone while the user is at work in the sidebar. This turn is not saved. */
static void
on_found (State *state)
{
  if (!may_turn_page (state)
      || gtk_container_get_focus_child (GTK_CONTAINER (state->window->sidebar)) != NULL)
    return;
  state->is_suggesting = TRUE;
  gtk_stack_set_visible_child_name (state->window->sidebar_pages, "findings");
  state->is_suggesting = FALSE;
}

/* Destroying the window hides the sidebar and turns its pages, so nothing is saved once the window
 * is hidden. */
static void
save_sidebar (State *state)
{
  if (!gtk_widget_get_visible (GTK_WIDGET (state->window)))
    return;
  ts_findings_sidebar_look_ahead (state->window->findings, may_turn_page (state));
  save ("sidebar-visible", g_variant_new_boolean (gtk_widget_get_visible (state->window->sidebar)));
}

static void
save_page (State *state)
{
  if (state->is_suggesting || !gtk_widget_get_visible (GTK_WIDGET (state->window)))
    return;
  state->is_page_chosen = TRUE;
  ts_findings_sidebar_look_ahead (state->window->findings, may_turn_page (state));
  save ("sidebar-page",
        g_variant_new_string (gtk_stack_get_visible_child_name (state->window->sidebar_pages)));
}

static void
restore_sidebar (State *state)
{
  GSettings *settings = ts_settings_for ("sidebar-page");
  g_autofree char *name =
      settings != NULL ? g_settings_get_string (settings, "sidebar-page") : NULL;

  state->is_page_chosen =
      name != NULL && gtk_stack_get_child_by_name (state->window->sidebar_pages, name) != NULL;
  if (state->is_page_chosen)
    gtk_stack_set_visible_child_name (state->window->sidebar_pages, name);
  settings = ts_settings_for ("sidebar-visible");
  if (settings != NULL)
    gtk_widget_set_visible (state->window->sidebar,
                            g_settings_get_boolean (settings, "sidebar-visible"));
}

static void
on_option_changed (GActionGroup *actions, const char *action, GVariant *value)
{
  for (gsize i = 0; i < G_N_ELEMENTS (options); i++)
    if (g_str_equal (action, options[i].action))
      save (options[i].key, value);
}

static void
restore_options (GActionGroup *actions)
{
  for (gsize i = 0; i < G_N_ELEMENTS (options); i++)
    {
      GSettings *settings = ts_settings_for (options[i].key);

      if (settings != NULL && g_settings_get_boolean (settings, options[i].key))
        g_action_group_change_action_state (actions, options[i].action,
                                            g_variant_new_boolean (TRUE));
    }
}

void
ts_window_init_state (TsWindow *window)
{
  GActionGroup *timeline_actions = ts_timeline_get_actions (window->timeline);
  State *state = g_new0 (State, 1);

  state->window = window;
  window->state = state;
  restore_geometry (state);
  restore_sidebar (state);
  ts_findings_sidebar_look_ahead (state->window->findings, may_turn_page (state));
  g_signal_connect_swapped (window->findings, "found", G_CALLBACK (on_found), state);
  restore_options (timeline_actions);
  g_signal_connect_swapped (window, "size-allocate", G_CALLBACK (on_window_allocated), state);
  g_signal_connect_swapped (window, "hide", G_CALLBACK (on_hidden), state);
  g_signal_connect_swapped (window->views, "size-allocate", G_CALLBACK (on_views_allocated), state);
  g_signal_connect_swapped (window->sidebar, "notify::visible", G_CALLBACK (save_sidebar), state);
  g_signal_connect_swapped (window->sidebar_pages, "notify::visible-child", G_CALLBACK (save_page),
                            state);
  g_signal_connect (timeline_actions, "action-state-changed", G_CALLBACK (on_option_changed), NULL);
}
