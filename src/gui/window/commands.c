#include "gui/window/commands.h"

#include "gui/widgets/list-view.h"
#include "gui/widgets/menus.h"
#include "gui/window/controls.h"

#include "gui/window/window-private.h"
#include <glib/gi18n.h>

#define MOST_CHANGEABLE 100 /* tracks, each with several commands */

typedef struct
{
  TsWindow *window;
  GPtrArray *commands;
  GObject *owner; /* for the commands that are being added */
} Listing;

static void
command_free (gpointer data)
{
  TsWindowCommand *command = data;

  g_free (command->title);
  g_free (command->keys);
  g_clear_object (&command->action);
  g_clear_pointer (&command->target, g_variant_unref);
  g_clear_object (&command->page);
  g_clear_object (&command->control);
  g_clear_object (&command->owner);
  g_free (command);
}

/* Takes @title. */
static TsWindowCommand *
add (Listing *listing, char *title)
{
  TsWindowCommand *command = g_new0 (TsWindowCommand, 1);

  command->title = title;
  g_set_object (&command->owner, listing->owner);
  g_ptr_array_add (listing->commands, command);
  return command;
}

static GActionGroup *
group_of (Listing *listing, const char *name)
{
  if (g_str_has_prefix (name, "timeline."))
    return ts_timeline_get_actions (listing->window->timeline);
  if (g_str_has_prefix (name, "item."))
    return G_ACTION_GROUP (listing->owner);
  if (g_str_has_prefix (name, "app."))
    return G_ACTION_GROUP (g_application_get_default ());
  return G_ACTION_GROUP (listing->window);
}

static GAction *
find_action (Listing *listing, const char *name)
{
  return g_action_map_lookup_action (G_ACTION_MAP (group_of (listing, name)),
                                     strchr (name, '.') + 1);
}

static char *
keys_of (const char *name)
{
  g_auto (GStrv) accelerators =
      gtk_application_get_accels_for_action (GTK_APPLICATION (g_application_get_default ()), name);
  GdkModifierType modifiers = 0;
  guint key = 0;

  if (accelerators[0] != NULL)
    gtk_accelerator_parse (accelerators[0], &key, &modifiers);
  else if (g_str_has_prefix (name, "timeline."))
    key = ts_timeline_key_of (strchr (name, '.') + 1);
  return key != 0 ? gtk_accelerator_get_label (key, modifiers) : NULL;
}

static gboolean
has_log (TsTimeline *timeline)
{
  return ts_session_get_snapshot (ts_timeline_get_session (timeline)) != NULL;
}

/* Takes @title. */
static void
add_action (Listing *listing, char *title, const char *name, GVariant *target)
{
  TsWindowCommand *command = add (listing, title);
  GAction *action = find_action (listing, name);

  command->keys = keys_of (name);
  command->target = target != NULL ? g_variant_ref_sink (target) : NULL;
  g_set_object (&command->action, action);
  command->is_enabled =
      action != NULL && g_action_get_enabled (action)
      && (has_log (listing->window->timeline) || !g_str_has_prefix (name, "timeline."));
}

/* Returns the item's label without its mnemonic, or NULL. */
static char *
label_of (GMenuModel *menu, int item)
{
  g_autofree char *label = NULL;
  g_auto (GStrv) parts = NULL;

  if (!g_menu_model_get_item_attribute (menu, item, "label", "s", &label))
    return NULL;
  parts = g_strsplit (label, "_", 2);
  return g_strjoinv ("", parts);
}

/* The rest of a context menu is listed already, as the window's and the timeline's own actions. */
static gboolean
is_only_in_context (Listing *listing, const char *name)
{
  return g_str_has_prefix (name, "item.")
         && !g_action_group_has_action (group_of (listing, "timeline."), strchr (name, '.') + 1);
}

/* For a context menu, @place is what it is about. Otherwise it is NULL. */
static void
add_menu (Listing *listing, GMenuModel *menu, const char *place)
{
  for (int i = 0; i < g_menu_model_get_n_items (menu); i++)
    {
      g_autoptr (GMenuLinkIter) links = g_menu_model_iterate_item_links (menu, i);
      g_autoptr (GVariant) target = g_menu_model_get_item_attribute_value (menu, i, "target", NULL);
      g_autoptr (GMenuModel) inner = NULL;
      g_autofree char *label = label_of (menu, i);
      g_autofree char *title = label != NULL ? ts_title_in_place (place, g_strdup (label)) : NULL;
      g_autofree char *name = NULL;

      if (g_menu_link_iter_get_next (links, NULL, &inner))
        add_menu (listing, inner, place != NULL && title != NULL ? title : place);
      else if (g_menu_model_get_item_attribute (menu, i, "action", "s", &name)
               && (place == NULL || is_only_in_context (listing, name)))
        add_action (listing, g_steal_pointer (&title), name, target);
    }
}

static GtkWidget *
get_focus (Listing *listing)
{
  return gtk_window_get_focus (GTK_WINDOW (listing->window));
}

/* Lists the timeline's context menu; that of the second run's timeline, if it has the focus. */
static void
add_timeline_menu (Listing *listing)
{
  GtkWidget *focus = get_focus (listing);
  TsTimeline *timeline = TS_IS_TIMELINE (focus) && has_log (TS_TIMELINE (focus))
                             ? TS_TIMELINE (focus)
                             : listing->window->timeline;
  g_auto (TsTimelineMenu) menu = ts_timeline_menu_at_focus (timeline);

  listing->owner = G_OBJECT (menu.actions);
  add_menu (listing, menu.items, menu.track != NULL ? menu.track->title : _ ("Timeline"));
  listing->owner = NULL;
}

static gboolean
does_the_same (gconstpointer data, gconstpointer control)
{
  const TsWindowCommand *command = data;
  GtkActionable *actionable = (GtkActionable *) control;
  GVariant *target = gtk_actionable_get_action_target_value (actionable);
  g_auto (GStrv) parts = g_strsplit (gtk_actionable_get_action_name (actionable), ".", 2);
  GActionGroup *group = gtk_widget_get_action_group (GTK_WIDGET (actionable), parts[0]);

  return command->action != NULL && G_IS_ACTION_MAP (group)
         && command->action == g_action_map_lookup_action (G_ACTION_MAP (group), parts[1])
         && (target == NULL || g_variant_equal (target, command->target));
}

static gboolean
is_listed (Listing *listing, GtkWidget *control)
{
  GtkWidget *parent = gtk_widget_get_parent (control);

  if (GTK_IS_STACK_SWITCHER (parent))
    return gtk_stack_switcher_get_stack (GTK_STACK_SWITCHER (parent))
           == listing->window->sidebar_pages;
  if (GTK_IS_MENU_BUTTON (control)
      && gtk_menu_button_get_menu_model (GTK_MENU_BUTTON (control)) == ts_menu_get ("menu"))
    return TRUE;
  return GTK_IS_ACTIONABLE (control)
         && gtk_actionable_get_action_name (GTK_ACTIONABLE (control)) != NULL
         && g_ptr_array_find_with_equal_func (listing->commands, control, does_the_same, NULL);
}

static void
add_control (GtkWidget *control, char *title, gpointer listing)
{
  TsWindowCommand *command;

  if (is_listed (listing, control))
    {
      g_free (title);
      return;
    }
  command = add (listing, title);
  command->control = g_object_ref (control);
  command->is_enabled = gtk_widget_is_sensitive (control);
}

static void
drop_list_menu (gpointer menu)
{
  GtkWidget *list = gtk_menu_get_attach_widget (menu);

  gtk_widget_destroy (menu);
  g_object_unref (list);
}

/* Lists the context menu of the list that has the focus. */
static void
add_list_menu (Listing *listing)
{
  GtkWidget *focus = get_focus (listing);
  GtkWidget *list = focus != NULL ? gtk_widget_get_ancestor (focus, TS_TYPE_LIST_VIEW) : NULL;
  GtkMenu *menu = list != NULL ? ts_list_view_menu_new (TS_LIST_VIEW (list)) : NULL;

  if (menu == NULL)
    return;
  g_object_ref (list);
  listing->owner = g_object_new (G_TYPE_OBJECT, NULL);
  g_object_set_data_full (listing->owner, "menu", menu, drop_list_menu);
  ts_controls_foreach (GTK_WIDGET (menu), _ ("List"), add_control, listing);
  g_clear_object (&listing->owner);
}

static gboolean
has_action (gconstpointer command, gconstpointer action)
{
  return ((const TsWindowCommand *) command)->action == action;
}

/* An action that no menu gives a title is still within reach, under its own name. */
static void
add_untitled (Listing *listing, const char *prefix)
{
  g_auto (GStrv) names = g_action_group_list_actions (group_of (listing, prefix));

  for (guint i = 0; names[i] != NULL; i++)
    {
      g_autofree char *name = g_strconcat (prefix, names[i], NULL);
      GAction *action = find_action (listing, name);

      if (g_action_get_parameter_type (action) == NULL
          && !g_ptr_array_find_with_equal_func (listing->commands, action, has_action, NULL))
        add_action (listing, g_strdup (name), name, NULL);
    }
}

static void
add_pages (Listing *listing, GtkContainer *container)
{
  g_autoptr (GList) pages = gtk_container_get_children (container);
  gboolean are_panels = GTK_IS_NOTEBOOK (container);

  for (GList *page = pages; page != NULL; page = page->next)
    {
      g_autofree char *name = ts_page_dup_title (page->data);
      TsWindowCommand *command =
          add (listing, g_strdup_printf (are_panels ? _ ("Panel: %s") : _ ("Sidebar: %s"), name));

      command->page = g_object_ref (page->data);
      command->is_enabled =
          has_log (listing->window->timeline) && gtk_widget_get_visible (page->data);
    }
}

static void
add_row_commands (Listing *listing, const TsTrack *track)
{
  const struct
  {
    const char *title;
    const char *action;
  } changes[] = {
    { track->is_pinned ? _ ("Unpin Track") : _ ("Pin Track"), "timeline.pin-track" },
    { _ ("Move Track Up"), "timeline.raise-track" },
    { _ ("Move Track Down"), "timeline.lower-track" },
    { _ ("Make Track Taller"), "timeline.grow-track" },
    { _ ("Make Track Shorter"), "timeline.shrink-track" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (changes); i++)
    add_action (listing, g_strdup_printf ("%s: %s", changes[i].title, track->title),
                changes[i].action, g_variant_new_string (track->id));
}

static void
add_tracks (Listing *listing)
{
  const TsTrackList *list = ts_timeline_get_tracks (listing->window->timeline);
  guint n_shown = 0;

  for (guint i = 0; i < list->tracks->len; i++)
    {
      const TsTrack *track = ts_track_list_at (list, i);
      gboolean hides = ts_track_is_wanted (track);

      add_action (
          listing,
          g_strdup_printf (hides ? _ ("Hide Track: %s") : _ ("Show Track: %s"), track->title),
          hides ? "timeline.hide-track" : "timeline.show-track", g_variant_new_string (track->id));
      if (hides && n_shown++ < MOST_CHANGEABLE)
        add_row_commands (listing, track);
    }
}

GPtrArray *
ts_commands_list (TsWindow *window)
{
  Listing listing = { window, g_ptr_array_new_with_free_func (command_free) };

  add_menu (&listing, ts_menu_get ("commands"), NULL);
  add_menu (&listing, ts_menu_get ("menu"), NULL);
  add_pages (&listing, GTK_CONTAINER (window->panels));
  add_pages (&listing, GTK_CONTAINER (window->sidebar_pages));
  if (has_log (window->timeline))
    {
      add_tracks (&listing);
      add_timeline_menu (&listing);
    }
  add_untitled (&listing, "app.");
  add_untitled (&listing, "win.");
  add_untitled (&listing, "timeline.");
  add_list_menu (&listing);
  ts_controls_foreach (gtk_window_get_titlebar (GTK_WINDOW (window)), NULL, add_control, &listing);
  ts_controls_foreach (gtk_bin_get_child (GTK_BIN (window)), NULL, add_control, &listing);
  return listing.commands;
}

static void
show_page (GtkWidget *page)
{
  GtkWidget *parent = gtk_widget_get_parent (page);

  if (GTK_IS_NOTEBOOK (parent))
    {
      gtk_notebook_set_current_page (GTK_NOTEBOOK (parent),
                                     gtk_notebook_page_num (GTK_NOTEBOOK (parent), page));
      gtk_widget_grab_focus (parent);
    }
  else if (GTK_IS_STACK (parent))
    {
      g_action_group_change_action_state (G_ACTION_GROUP (gtk_widget_get_toplevel (page)),
                                          "sidebar", g_variant_new_boolean (TRUE));
      gtk_stack_set_visible_child (GTK_STACK (parent), page);
      gtk_widget_child_focus (page, GTK_DIR_TAB_FORWARD);
    }
}

void
ts_window_command_activate (const TsWindowCommand *command)
{
  if (command->page != NULL)
    show_page (command->page);
  else if (command->control != NULL)
    ts_control_use (command->control);
  else
    g_action_activate (command->action, command->target);
}
