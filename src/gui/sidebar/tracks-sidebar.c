#include "gui/sidebar/pages.h"

#include <glib/gi18n-lib.h>

#include "gui/timeline/overlays.h"
#include "gui/widgets/resources.h"

#define FEW_TRACKS 8

enum
{
  COLUMN_TITLE,
  COLUMN_TRACK /* NULL for a group */
};

struct _TsTracksSidebar
{
  GtkBox parent_instance;
  TsTimeline *timeline;
  GtkTreeView *tree;
  GtkTreeViewColumn *column;
  GtkCellRenderer *toggle;
  GtkContainer *tools;  /* the last applies to all tracks */
  TsTrack *current;     /* while a tool acts on it */
  gboolean is_toggling; /* the tree needs no refill for a change of its own */
};

G_DEFINE_FINAL_TYPE (TsTracksSidebar, ts_tracks_sidebar, GTK_TYPE_BOX)

/* The track of a row, or those of its group. */
static GPtrArray *
tracks_of (GtkTreeModel *model, GtkTreeIter *row)
{
  GPtrArray *tracks = g_ptr_array_new ();
  GtkTreeIter child;
  gboolean is_group = gtk_tree_model_iter_children (model, &child, row);

  do
    {
      TsTrack *track;

      gtk_tree_model_get (model, is_group ? &child : row, COLUMN_TRACK, &track, -1);
      if (track != NULL)
        g_ptr_array_add (tracks, track);
    }
  while (is_group && gtk_tree_model_iter_next (model, &child));
  return tracks;
}

static guint
count_shown (const GPtrArray *tracks)
{
  guint count = 0;

  for (guint i = 0; i < tracks->len; i++)
    count += ts_track_is_wanted (g_ptr_array_index (tracks, i));
  return count;
}

static void
set_toggle (GtkTreeViewColumn *column, GtkCellRenderer *toggle, GtkTreeModel *model,
            GtkTreeIter *row, gpointer data)
{
  g_autoptr (GPtrArray) tracks = tracks_of (model, row);
  guint n_shown = count_shown (tracks);

  g_object_set (toggle, "active", n_shown > 0, "inconsistent", n_shown > 0 && n_shown < tracks->len,
                NULL);
}

static void
on_row_activated (TsTracksSidebar *self, GtkTreePath *path)
{
  GtkTreeModel *model = gtk_tree_view_get_model (self->tree);
  g_autoptr (GPtrArray) tracks = NULL;
  TsTrackVisibility visibility;
  GtkTreeIter row;

  gtk_tree_model_get_iter (model, &row, path);
  tracks = tracks_of (model, &row);
  visibility = count_shown (tracks) < tracks->len ? TS_TRACK_SHOWN : TS_TRACK_HIDDEN;
  for (guint i = 0; i < tracks->len; i++)
    ((TsTrack *) g_ptr_array_index (tracks, i))->visibility = visibility;
  self->is_toggling = TRUE;
  ts_timeline_tracks_changed (self->timeline);
  self->is_toggling = FALSE;
  gtk_tree_model_row_changed (model, path, &row);
  gtk_widget_queue_draw (GTK_WIDGET (self->tree));
}

static void
on_toggled (TsTracksSidebar *self, const char *place)
{
  g_autoptr (GtkTreePath) path = gtk_tree_path_new_from_string (place);

  on_row_activated (self, path);
}

static gboolean
select_track (GtkTreeModel *model, GtkTreePath *path, GtkTreeIter *row, gpointer data)
{
  TsTracksSidebar *self = data;
  TsTrack *track;

  gtk_tree_model_get (model, row, COLUMN_TRACK, &track, -1);
  if (track == NULL || track != self->current)
    return FALSE;
  gtk_tree_view_expand_to_path (self->tree, path);
  gtk_tree_view_set_cursor (self->tree, path, NULL, FALSE);
  return TRUE;
}

/* Each tool button is named after the timeline's action that it applies to the selected track. */
static void
on_tool_clicked (TsTracksSidebar *self, GtkWidget *tool)
{
  GtkTreeModel *model;
  GtkTreeIter row;

  if (!gtk_tree_selection_get_selected (gtk_tree_view_get_selection (self->tree), &model, &row))
    return;
  gtk_tree_model_get (model, &row, COLUMN_TRACK, &self->current, -1);
  if (self->current != NULL)
    ts_timeline_act_on_track (self->timeline, gtk_widget_get_name (tool), self->current->id);
  gtk_tree_model_foreach (gtk_tree_view_get_model (self->tree), select_track, self);
}

static void
on_selection_changed (TsTracksSidebar *self, GtkTreeSelection *selection)
{
  g_autoptr (GList) tools = self->tools != NULL ? gtk_container_get_children (self->tools) : NULL;
  TsTrack *track = NULL;
  GtkTreeModel *model;
  GtkTreeIter row;

  if (gtk_tree_selection_get_selected (selection, &model, &row))
    gtk_tree_model_get (model, &row, COLUMN_TRACK, &track, -1);
  /* A tool that is in use stays as it is, or it would lose the focus while the tree is refilled. */
  for (GList *tool = tools; tool != NULL && tool->next != NULL; tool = tool->next)
    gtk_widget_set_sensitive (tool->data, track != NULL || gtk_widget_is_focus (tool->data));
}

static void
expand_small_groups (TsTracksSidebar *self, GtkTreeModel *model)
{
  GtkTreeIter row;

  for (gboolean more = gtk_tree_model_get_iter_first (model, &row); more;
       more = gtk_tree_model_iter_next (model, &row))
    {
      g_autoptr (GPtrArray) tracks = tracks_of (model, &row);
      g_autoptr (GtkTreePath) path = gtk_tree_model_get_path (model, &row);

      if (tracks->len <= FEW_TRACKS && count_shown (tracks) > 0)
        gtk_tree_view_expand_row (self->tree, path, FALSE);
    }
}

static void
refill (TsTracksSidebar *self)
{
  const TsTrackList *tracks = ts_timeline_get_tracks (self->timeline);
  g_autoptr (GHashTable) groups = NULL;
  g_autoptr (GtkTreeStore) store = NULL;

  if (self->is_toggling || self->tree == NULL)
    return;
  groups = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);
  store = gtk_tree_store_new (2, G_TYPE_STRING, G_TYPE_POINTER);
  for (guint i = 0; i < tracks->tracks->len; i++)
    {
      TsTrack *track = ts_track_list_at (tracks, i);
      GtkTreeIter *group = track->group != NULL ? g_hash_table_lookup (groups, track->group) : NULL;

      if (track->group != NULL && group == NULL)
        {
          group = g_new (GtkTreeIter, 1);
          gtk_tree_store_insert_with_values (store, group, NULL, -1, COLUMN_TITLE, _ (track->group),
                                             -1);
          g_hash_table_insert (groups, (gpointer) track->group, group);
        }
      gtk_tree_store_insert_with_values (store, NULL, group, -1, COLUMN_TITLE, track->title,
                                         COLUMN_TRACK, track, -1);
    }
  gtk_tree_view_set_model (self->tree, GTK_TREE_MODEL (store));
  expand_small_groups (self, GTK_TREE_MODEL (store));
}

static void
ts_tracks_sidebar_class_init (TsTracksSidebarClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  gtk_widget_class_set_template_from_resource (widget_class, TS_RESOURCE ("tracks-sidebar.ui"));
  gtk_widget_class_bind_template_child (widget_class, TsTracksSidebar, tree);
  gtk_widget_class_bind_template_child (widget_class, TsTracksSidebar, column);
  gtk_widget_class_bind_template_child (widget_class, TsTracksSidebar, toggle);
  gtk_widget_class_bind_template_callback (widget_class, on_row_activated);
  gtk_widget_class_bind_template_child (widget_class, TsTracksSidebar, tools);
  gtk_widget_class_bind_template_callback (widget_class, on_toggled);
  gtk_widget_class_bind_template_callback (widget_class, on_tool_clicked);
}

static void
ts_tracks_sidebar_init (TsTracksSidebar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_tree_view_column_set_cell_data_func (self->column, self->toggle, set_toggle, NULL, NULL);
  g_signal_connect_swapped (gtk_tree_view_get_selection (self->tree), "changed",
                            G_CALLBACK (on_selection_changed), self);
  on_selection_changed (self, gtk_tree_view_get_selection (self->tree));
}

GtkWidget *
ts_tracks_sidebar_new (TsTimeline *timeline)
{
  TsTracksSidebar *self = g_object_new (TS_TYPE_TRACKS_SIDEBAR, NULL);

  self->timeline = timeline;
  gtk_container_add (GTK_CONTAINER (self), ts_overlays_button_new (timeline));
  g_signal_connect_object (timeline, "tracks-changed", G_CALLBACK (refill), self,
                           G_CONNECT_SWAPPED);
  refill (self);
  return GTK_WIDGET (self);
}
