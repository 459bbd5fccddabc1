#include "gui/commands.h"

#include <glib/gi18n.h>

#include "gui/application.h"

#define MOST_CHANGEABLE 100 /* tracks, each with several commands */

typedef struct
{
  const TsCommandSources *sources;
  GPtrArray *commands;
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
  g_free (command);
}

/* Takes @title. */
static TsWindowCommand *
add (Listing *listing, char *title)
{
  TsWindowCommand *command = g_new0 (TsWindowCommand, 1);

  command->title = title;
  g_ptr_array_add (listing->commands, command);
  return command;
}

static GActionGroup *
group_of (Listing *listing, const char *name)
{
  if (g_str_has_prefix (name, "timeline."))
    return ts_timeline_get_actions (listing->sources->timeline);
  if (g_str_has_prefix (name, "app."))
    return G_ACTION_GROUP (g_application_get_default ());
  return G_ACTION_GROUP (listing->sources->window);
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
has_log (Listing *listing)
{
  return ts_session_get_snapshot (ts_timeline_get_session (listing->sources->timeline)) != NULL;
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
  command->is_enabled = action != NULL && g_action_get_enabled (action)
                        && (has_log (listing) || !g_str_has_prefix (name, "timeline."));
}

static void
add_menu (Listing *listing, GMenuModel *menu)
{
  for (int i = 0; i < g_menu_model_get_n_items (menu); i++)
    {
      g_autoptr (GMenuLinkIter) links = g_menu_model_iterate_item_links (menu, i);
      g_autoptr (GMenuModel) inner = NULL;
      g_autofree char *label = NULL;
      g_autofree char *name = NULL;

      if (g_menu_link_iter_get_next (links, NULL, &inner))
        add_menu (listing, inner);
      else if (g_menu_model_get_item_attribute (menu, i, "label", "s", &label)
               && g_menu_model_get_item_attribute (menu, i, "action", "s", &name))
        {
          g_auto (GStrv) parts = g_strsplit (label, "_", 2);
          g_autoptr (GVariant) target =
              g_menu_model_get_item_attribute_value (menu, i, "target", NULL);

          add_action (listing, g_strjoinv ("", parts), name, target);
        }
    }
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
      g_autofree char *name = NULL;
      TsWindowCommand *command;

      gtk_container_child_get (container, page->data, are_panels ? "tab-label" : "title", &name,
                               NULL);
      command =
          add (listing, g_strdup_printf (are_panels ? _ ("Panel: %s") : _ ("Sidebar: %s"), name));
      command->page = g_object_ref (page->data);
      command->is_enabled = has_log (listing) && gtk_widget_get_visible (page->data);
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
  const TsTrackList *list = ts_timeline_get_tracks (listing->sources->timeline);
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
ts_commands_list (const TsCommandSources *sources)
{
  g_autoptr (GtkBuilder) menus = gtk_builder_new_from_resource (TS_RESOURCE ("menu.ui"));
  Listing listing = { sources, g_ptr_array_new_with_free_func (command_free) };

  gtk_builder_add_from_resource (menus, TS_RESOURCE ("commands.ui"), NULL);
  add_menu (&listing, G_MENU_MODEL (gtk_builder_get_object (menus, "commands")));
  add_menu (&listing, G_MENU_MODEL (gtk_builder_get_object (menus, "menu")));
  add_pages (&listing, GTK_CONTAINER (sources->panels));
  add_pages (&listing, GTK_CONTAINER (sources->sidebar_pages));
  if (has_log (&listing))
    add_tracks (&listing);
  add_untitled (&listing, "app.");
  add_untitled (&listing, "win.");
  add_untitled (&listing, "timeline.");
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
ts_window_command_run (const TsWindowCommand *command)
{
  if (command->page != NULL)
    show_page (command->page);
  else
    g_action_activate (command->action, command->target);
}
