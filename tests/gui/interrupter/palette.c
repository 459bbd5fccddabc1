#include "gui/interrupter/palette.h"

#include "gui/interrupter/chores.h"
#include "gui/interrupter/gate.h"
#include "gui/timeline/timeline-private.h"
#include "gui/window/commands.h"

#define COLUMN_COMMAND 3

/* What the palette lists. */
typedef struct
{
  GtkWidget *palette;
  GHashTable *actions; /* by name, without a prefix */
  GHashTable *controls;
} Reach;

static gboolean
note_command (GtkTreeModel *model, GtkTreePath *path, GtkTreeIter *row, gpointer data)
{
  const TsWindowCommand *command;
  Reach *reach = data;

  gtk_tree_model_get (model, row, COLUMN_COMMAND, &command, -1);
  if (command->action != NULL)
    g_hash_table_add (reach->actions, (gpointer) g_action_get_name (command->action));
  g_hash_table_add (reach->controls, command->control);
  return FALSE;
}

static Reach
open_palette (TsWindow *window)
{
  Reach reach = { NULL, g_hash_table_new (g_str_hash, g_str_equal), g_hash_table_new (NULL, NULL) };

  g_action_group_activate_action (G_ACTION_GROUP (window), "palette", NULL);
  reach.palette = gtk_grab_get_current ();
  gtk_tree_model_foreach (
      gtk_tree_view_get_model (ts_chores_find (reach.palette, GTK_TYPE_TREE_VIEW)), note_command,
      &reach);
  return reach;
}

static void
close_palette (Reach *reach)
{
  g_hash_table_unref (reach->actions);
  g_hash_table_unref (reach->controls);
  gtk_widget_destroy (reach->palette);
}

static void
check_action (const Reach *reach, const char *name)
{
  /* They take files, flags or a filter, from a page, a popover or a menu that the palette has. */
  static const char *const indirect[] = { "open-path",   "scale-logs",     "try-flags",
                                          "filter-caps", "filter-threads", "view",
                                          NULL };

  if (!g_hash_table_contains (reach->actions, name) && !g_strv_contains (indirect, name))
    g_error ("The palette lacks the action %s", name);
}

static void
check_group (const Reach *reach, gpointer group)
{
  g_auto (GStrv) names = g_action_group_list_actions (group);

  for (char **name = names; *name != NULL; name++)
    check_action (reach, *name);
}

/* These have commands of their own, or are the window manager's. */
static gboolean
is_exempt (GtkWidget *button)
{
  const char *parent = gtk_buildable_get_name (GTK_BUILDABLE (gtk_widget_get_parent (button)));

  return g_strcmp0 (parent, "sidebar_switcher") == 0
         || g_strcmp0 (gtk_buildable_get_name (GTK_BUILDABLE (button)), "menu_button") == 0
         || gtk_style_context_has_class (gtk_widget_get_style_context (button), "titlebutton");
}

static gboolean
is_idle_heading (GtkWidget *button)
{
  GtkWidget *tree = gtk_widget_get_parent (button);
  g_autoptr (GList) columns =
      GTK_IS_TREE_VIEW (tree) ? gtk_tree_view_get_columns (GTK_TREE_VIEW (tree)) : NULL;

  for (GList *column = columns; column != NULL; column = column->next)
    if (gtk_tree_view_column_get_button (column->data) == button)
      return !gtk_tree_view_column_get_clickable (column->data);
  return FALSE;
}

static void
check_control (GtkWidget *control, gpointer data)
{
  const Reach *reach = data;
  const char *action = GTK_IS_ACTIONABLE (control)
                           ? gtk_actionable_get_action_name (GTK_ACTIONABLE (control))
                           : NULL;
  GtkMenu *menu =
      GTK_IS_MENU_BUTTON (control) ? gtk_menu_button_get_popup (GTK_MENU_BUTTON (control)) : NULL;

  if (g_hash_table_contains (reach->controls, control) || is_exempt (control)
      || is_idle_heading (control))
    return;
  if (menu != NULL)
    gtk_container_foreach (GTK_CONTAINER (menu), check_control, data);
  else if (action != NULL)
    check_action (reach, strchr (action, '.') + 1);
  else
    g_error ("The palette lacks the %s “%s”", G_OBJECT_TYPE_NAME (control),
             atk_object_get_name (gtk_widget_get_accessible (control)));
}

static void
check_widget (GtkWidget *widget, gpointer reach)
{
  if (!gtk_widget_get_mapped (widget))
    return;
  if (GTK_IS_BUTTON (widget) || GTK_IS_COMBO_BOX (widget))
    check_control (widget, reach);
  else if (GTK_IS_CONTAINER (widget))
    gtk_container_forall (GTK_CONTAINER (widget), check_widget, reach);
}

static void
check_page (TsWindow *window)
{
  Reach reach;

  ts_gate_settle ();
  reach = open_palette (window);
  check_widget (GTK_WIDGET (window), &reach);
  close_palette (&reach);
}

void
ts_palette_check_reach (TsWindow *window)
{
  TsTimeline *timeline = ts_chores_find (window, TS_TYPE_TIMELINE);

  ts_chores_on_each_page (window, check_page);
  ts_timeline_step_focus (timeline, -G_MAXINT);
  for (guint row = 0; row < timeline->row_layout->rows->len; row++)
    {
      g_auto (TsTimelineMenu) menu = ts_timeline_menu_at_focus (timeline);
      Reach reach = open_palette (window);

      check_group (&reach, menu.actions);
      check_group (&reach, ts_timeline_get_actions (timeline));
      check_group (&reach, window);
      check_group (&reach, g_application_get_default ());
      close_palette (&reach);
      ts_timeline_step_focus (timeline, 1);
    }
}

void
ts_palette_use_menus (TsWindow *window)
{
  TsTimeline *timeline = ts_chores_find (window, TS_TYPE_TIMELINE);
  Reach reach = open_palette (window);

  close_palette (&reach);
  ts_timeline_show_menu (
      timeline, &(GdkEventButton){ GDK_BUTTON_PRESS, gtk_widget_get_window (GTK_WIDGET (timeline)),
                                   .x = 400, .y = 90, .button = 3,
                                   .device = gdk_seat_get_pointer (gdk_display_get_default_seat (
                                       gdk_display_get_default ())) });
  gtk_menu_popdown (GTK_MENU (timeline->menu));
  ts_gate_settle ();
}
