#include "gui/timeline/overlays.h"

#include <glib/gi18n.h>

#include "analysis/scope/needs.h"
#include "render/tracks/graph-layer.h"
#include "render/tracks/overlay-track.h"

static GArray *
list_layers (TsTimeline *timeline)
{
  return ts_layers_list (ts_session_get_snapshot (ts_timeline_get_session (timeline)));
}

/* Returns the id of the overlay with that layer added or removed, or NULL if no layer would be
 * left. */
static char *
id_with_toggled (const TsTrack *track, const char *layer)
{
  g_auto (GStrv) layers = ts_overlay_layers_of (track);
  g_autoptr (GPtrArray) kept = g_ptr_array_new ();

  for (char **id = layers; *id != NULL; id++)
    if (!g_str_equal (*id, layer))
      g_ptr_array_add (kept, *id);
  if (kept->len == g_strv_length (layers))
    g_ptr_array_add (kept, (gpointer) layer);
  return kept->len > 0 ? ts_overlay_id (kept) : NULL;
}

/* Changing an overlay replaces it in the same place. Adding a layer to a plain graph keeps the
 * graph, and puts the new overlay beside it. */
static void
on_toggle (GSimpleAction *action, GVariant *parameter, gpointer timeline)
{
  TsTrackList *tracks = ts_timeline_get_tracks (timeline);
  TsTrack *old = ts_track_list_find (tracks, g_object_get_data (G_OBJECT (action), "track"));
  g_autofree char *id =
      old != NULL ? id_with_toggled (old, g_action_get_name (G_ACTION (action))) : NULL;
  TsTrack *track = id != NULL ? ts_track_list_obtain (tracks, id) : NULL;

  if (track == NULL)
    return;
  ts_track_list_move (tracks, track, old);
  track->is_pinned = old->is_pinned;
  if (old->is_users_own)
    {
      track->height = old->height;
      ts_timeline_act_on_track (timeline, "hide-track", old->id);
    }
  ts_timeline_act_on_track (timeline, "show-track", id);
}

static void
add_item (TsTimeline *timeline, const TsTrack *track, const TsLayer *layer, GMenu *menu,
          GActionMap *actions)
{
  g_auto (GStrv) present = ts_overlay_layers_of (track);
  g_autofree char *id = ts_layer_id (layer);
  g_autofree char *title = ts_layer_title (layer);
  g_autofree char *name = g_strconcat ("item.", id, NULL);
  gboolean is_present = g_strv_contains ((const char *const *) present, id);
  g_autoptr (GSimpleAction) action =
      g_simple_action_new_stateful (id, NULL, g_variant_new_boolean (is_present));

  g_simple_action_set_enabled (action, !is_present || present[1] != NULL);
  g_object_set_data_full (G_OBJECT (action), "track", g_strdup (track->id), g_free);
  g_signal_connect (action, "activate", G_CALLBACK (on_toggle), timeline);
  g_action_map_add_action (actions, G_ACTION (action));
  g_menu_append (menu, title, name);
}

static GMenu *
append_section (GMenu *menu)
{
  g_autoptr (GMenu) section = g_menu_new ();

  g_menu_append_section (menu, NULL, G_MENU_MODEL (section));
  return section;
}

static GMenu *
append_submenu (GMenu *menu, const char *label)
{
  g_autoptr (GMenu) submenu = g_menu_new ();

  g_menu_append_submenu (append_section (menu), label, G_MENU_MODEL (submenu));
  return submenu;
}

void
ts_overlays_extend_menu (TsTimeline *timeline, const TsTrack *track, GMenu *menu,
                         GActionMap *actions)
{
  g_auto (GStrv) present = ts_overlay_layers_of (track);
  g_autoptr (GArray) layers = list_layers (timeline);
  GMenu *graphs;
  GMenu *singles;
  GMenu *section = NULL;
  TsLayer own;

  if (present == NULL)
    return;
  menu = append_submenu (menu, _ ("Ove_rlay With"));
  graphs = append_section (menu);
  singles = append_submenu (menu, _ ("_One Series"));
  for (guint i = 0; i < layers->len; i++)
    {
      const TsLayer *layer = &g_array_index (layers, TsLayer, i);

      if (!ts_layer_is_whole (layer) && layer->first_series == 0)
        section = append_section (singles);
      add_item (timeline, track, layer, ts_layer_is_whole (layer) ? graphs : section, actions);
    }
  for (char **id = present; *id != NULL; id++)
    if (g_action_map_lookup_action (actions, *id) == NULL && ts_layer_parse (*id, &own))
      add_item (timeline, track, &own, graphs, actions);
}

/* Belongs to the popover's content, which is made anew each time that it opens. */
typedef struct
{
  TsTimeline *timeline;
  GtkWidget *add;
  GPtrArray *ticked; /* the chosen layers' ids, in order; the check boxes own them */
} Chooser;

static void
chooser_free (gpointer data)
{
  Chooser *chooser = data;

  g_ptr_array_unref (chooser->ticked);
  g_free (chooser);
}

static void
on_ticked (GtkToggleButton *box, Chooser *chooser)
{
  char *id = g_object_get_data (G_OBJECT (box), "layer");

  if (!g_ptr_array_remove (chooser->ticked, id))
    g_ptr_array_add (chooser->ticked, id);
  gtk_widget_set_sensitive (chooser->add, chooser->ticked->len > 0);
}

static void
on_add (GtkWidget *button, Chooser *chooser)
{
  g_autofree char *id = ts_overlay_id (chooser->ticked);

  gtk_widget_hide (gtk_widget_get_ancestor (button, GTK_TYPE_POPOVER));
  ts_timeline_act_on_track (chooser->timeline, "show-track", id);
}

/* A row for each graph, with its single series to the right. */
static void
fill_grid (GtkGrid *grid, Chooser *chooser)
{
  g_autoptr (GArray) layers = list_layers (chooser->timeline);
  g_autoptr (GError) lack = NULL;
  int row = -1;

  for (guint i = 0; i < layers->len; i++)
    {
      const TsLayer *layer = &g_array_index (layers, TsLayer, i);
      g_autofree char *title = ts_layer_title (layer);
      g_autofree char *bold = g_markup_printf_escaped ("<b>%s</b>", title);
      GtkWidget *box = gtk_check_button_new_with_label (title);
      gboolean is_whole = ts_layer_is_whole (layer);

      if (is_whole)
        gtk_label_set_markup (GTK_LABEL (gtk_bin_get_child (GTK_BIN (box))), bold);
      g_object_set_data_full (G_OBJECT (box), "layer", ts_layer_id (layer), g_free);
      g_signal_connect (box, "toggled", G_CALLBACK (on_ticked), chooser);
      row += is_whole;
      gtk_grid_attach (grid, box, is_whole ? 0 : 1 + (int) layer->first_series, row, 1, 1);
    }
  if (layers->len == 0)
    {
      ts_need_fail (TS_NEEDS_ALLOCATION, &lack);
      gtk_grid_attach (grid, gtk_label_new (lack->message), 0, ++row, 1, 1);
    }
  gtk_grid_attach (grid, chooser->add, 0, row + 1, 1, 1);
}

static void
on_popover_show (GtkContainer *popover, TsTimeline *timeline)
{
  GtkWidget *old = gtk_bin_get_child (GTK_BIN (popover));
  GtkWidget *grid =
      g_object_new (GTK_TYPE_GRID, "margin", 12, "row-spacing", 6, "column-spacing", 12, NULL);
  Chooser *chooser = g_new (Chooser, 1);

  *chooser =
      (Chooser){ timeline, gtk_button_new_with_mnemonic (_ ("_Add Overlay")), g_ptr_array_new () };
  g_object_set_data_full (G_OBJECT (grid), "chooser", chooser, chooser_free);
  gtk_widget_set_sensitive (chooser->add, FALSE);
  g_signal_connect (chooser->add, "clicked", G_CALLBACK (on_add), chooser);
  fill_grid (GTK_GRID (grid), chooser);
  if (old != NULL)
    gtk_widget_destroy (old);
  gtk_container_add (popover, grid);
  gtk_widget_show_all (grid);
  gtk_widget_grab_focus (gtk_grid_get_child_at (GTK_GRID (grid), 0, 0));
}

GtkWidget *
ts_overlays_button_new (TsTimeline *timeline)
{
  GtkWidget *button =
      g_object_new (GTK_TYPE_MENU_BUTTON, "visible", TRUE, "label", _ ("Overlay Graphs…"), "margin",
                    4, "direction", GTK_ARROW_RIGHT, NULL);
  GtkWidget *popover = gtk_popover_new (button);

  atk_object_set_name (gtk_widget_get_accessible (popover), _ ("Graphs to overlay"));
  g_signal_connect (popover, "show", G_CALLBACK (on_popover_show), timeline);
  gtk_menu_button_set_popover (GTK_MENU_BUTTON (button), popover);
  return button;
}
