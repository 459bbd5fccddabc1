/* The timeline's commands for bookmarks. They act on the selection, or else the cursor. */
#include <glib/gi18n-lib.h>

#include "base/text.h"
#include "gui/timeline/timeline-private.h"
#include "gui/widgets/actions.h"
#include "gui/widgets/resources.h"
#include "render/timeline/bookmark-strip.h"

static TsRange
chosen_range (TsTimeline *self)
{
  TsRange selection = ts_session_get_selection (self->session);
  TsTime cursor = ts_session_get_cursor (self->session);

  return ts_range_length (selection) > 0 ? selection : (TsRange){ cursor, cursor };
}

static const TsBookmark *
find_by_range (TsTimeline *self, TsRange range)
{
  const GArray *bookmarks = ts_bookmark_store_get_bookmarks (self->store);
  const TsBookmark *visited = ts_bookmarks_find (bookmarks, self->bookmark_id);

  /* Two windows may have bookmarked the same range. */
  if (visited != NULL && ts_range_equal (visited->range, range))
    return visited;
  for (guint i = 0; i < bookmarks->len; i++)
    if (ts_range_equal (ts_bookmarks_at (bookmarks, i)->range, range))
      return ts_bookmarks_at (bookmarks, i);
  return NULL;
}

const TsBookmark *
ts_timeline_get_bookmark (TsTimeline *self)
{
  return find_by_range (self, chosen_range (self));
}

void
ts_timeline_visit (TsTimeline *self, TsRange range)
{
  ts_session_set_cursor (self->session, range.start);
  ts_session_set_selection (self->session, range);
  if (!ts_range_equal (ts_range_clamp (range, self->navigation.range), range))
    ts_session_reveal (self->session, range);
}

void
ts_timeline_visit_bookmark (TsTimeline *self, const TsBookmark *bookmark)
{
  g_free (self->bookmark_id);
  self->bookmark_id = g_strdup (bookmark->id);
  ts_timeline_visit (self, bookmark->range);
}

static void
on_name_entered (GtkEntry *entry, TsTimeline *self)
{
  const TsBookmark *bookmark =
      ts_bookmarks_find (ts_bookmark_store_get_bookmarks (self->store), self->bookmark_id);
  g_autofree char *typed = g_strdup (gtk_entry_get_text (entry));
  g_autofree char *name = ts_text_to_line (ts_text (g_strstrip (typed)), TS_MAX_BOOKMARK_NAME);

  if (bookmark != NULL && name[0] != '\0' && !g_str_equal (name, bookmark->name))
    ts_bookmark_store_put (self->store, &(TsBookmark){ bookmark->id, bookmark->range, name });
  gtk_widget_hide (self->naming);
}

static void
ask_for_name (TsTimeline *self, const TsBookmark *bookmark)
{
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource (TS_RESOURCE ("bookmark-name.ui"));
  GtkEntry *entry = GTK_ENTRY (gtk_builder_get_object (builder, "entry"));
  TsViewport viewport;
  TsBox ruler = ts_timeline_areas (self).ruler;
  double x;

  ts_timeline_visit_bookmark (self, bookmark);
  viewport = ts_timeline_view (self).viewport;
  x = CLAMP (ts_viewport_x (&viewport, bookmark->range.start), ruler.x, ruler.x + ruler.width - 1);
  gtk_entry_set_max_length (entry, TS_MAX_BOOKMARK_NAME);
  gtk_entry_set_text (entry, bookmark->name);
  g_signal_connect (entry, "activate", G_CALLBACK (on_name_entered), self);
  ts_timeline_pop_up (self, &self->naming, gtk_builder_get_object (builder, "popover"),
                      (TsBox){ x, ruler.y, 1, ruler.height });
}

/* The bookmark is saved before its name is asked for, so that closing the popover loses nothing. */
static void
add_at (TsTimeline *self, TsRange range)
{
  if (find_by_range (self, range) == NULL)
    {
      g_autofree char *id = g_uuid_string_random ();
      g_autofree char *name =
          ts_bookmarks_suggest_name (ts_bookmark_store_get_bookmarks (self->store), range);

      ts_bookmark_store_put (self->store, &(TsBookmark){ id, range, name });
    }
  ask_for_name (self, find_by_range (self, range));
}

static void
add (TsTimeline *self)
{
  TsRange range = chosen_range (self);
  TsTime middle = self->navigation.range.start + ts_range_length (self->navigation.range) / 2;

  add_at (self, range.start != TS_TIME_NONE ? range : (TsRange){ middle, middle });
}

static void
rename_chosen (TsTimeline *self)
{
  ask_for_name (self, ts_timeline_get_bookmark (self));
}

static void
delete_chosen (TsTimeline *self)
{
  ts_bookmark_store_delete (self->store, ts_timeline_get_bookmark (self));
}

static void
undo_deletion (TsTimeline *self)
{
  ts_timeline_visit_bookmark (self, ts_bookmark_store_undelete (self->store));
}

static void
step_to_bookmark (TsTimeline *self, gboolean is_forward)
{
  const GArray *bookmarks = ts_bookmark_store_get_bookmarks (self->store);
  const TsBookmark *chosen = ts_timeline_get_bookmark (self);
  TsTime from = chosen_range (self).start;

  for (guint n = 0; n < bookmarks->len; n++)
    {
      const TsBookmark *each = ts_bookmarks_at (bookmarks, is_forward ? n : bookmarks->len - 1 - n);
      gboolean is_later = chosen != NULL ? each > chosen : each->range.start >= from;

      if (from == TS_TIME_NONE || (each != chosen && is_later == is_forward))
        {
          ts_timeline_visit_bookmark (self, each);
          return;
        }
    }
  gtk_widget_error_bell (GTK_WIDGET (self));
}

static void
next_bookmark (TsTimeline *self)
{
  step_to_bookmark (self, TRUE);
}

static void
previous_bookmark (TsTimeline *self)
{
  step_to_bookmark (self, FALSE);
}

static void
update_actions (TsTimeline *self)
{
  const TsSnapshot *snapshot = ts_session_get_snapshot (self->session);
  gboolean has_bookmarks = ts_bookmark_store_get_bookmarks (self->store)->len > 0;
  gboolean has_chosen = ts_timeline_get_bookmark (self) != NULL;

  ts_action_enable (self->actions, "add-bookmark", snapshot != NULL && snapshot->n_events > 0);
  ts_action_enable (self->actions, "rename-bookmark", has_chosen);
  ts_action_enable (self->actions, "delete-bookmark", has_chosen);
  ts_action_enable (self->actions, "undelete-bookmark",
                    ts_bookmark_store_can_undelete (self->store));
  ts_action_enable (self->actions, "next-bookmark", has_bookmarks);
  ts_action_enable (self->actions, "previous-bookmark", has_bookmarks);
}

static void
on_bookmarks_changed (TsTimeline *self)
{
  update_actions (self);
  /* The first bookmark makes the ruler taller. */
  gtk_widget_queue_resize (GTK_WIDGET (self));
  ts_timeline_restyle (self);
}

void
ts_timeline_init_bookmarks (TsTimeline *self)
{
  ts_action_add (self->actions, "add-bookmark", NULL, G_CALLBACK (add), self);
  ts_action_add (self->actions, "rename-bookmark", NULL, G_CALLBACK (rename_chosen), self);
  ts_action_add (self->actions, "delete-bookmark", NULL, G_CALLBACK (delete_chosen), self);
  ts_action_add (self->actions, "undelete-bookmark", NULL, G_CALLBACK (undo_deletion), self);
  ts_action_add (self->actions, "next-bookmark", NULL, G_CALLBACK (next_bookmark), self);
  ts_action_add (self->actions, "previous-bookmark", NULL, G_CALLBACK (previous_bookmark), self);
  g_signal_connect_swapped (self->store, "bookmarks-changed", G_CALLBACK (on_bookmarks_changed),
                            self);
  g_signal_connect_swapped (self->session, "scope-changed", G_CALLBACK (update_actions), self);
  g_signal_connect_swapped (self->session, "cursor-changed", G_CALLBACK (update_actions), self);
  update_actions (self);
}

TsBookmarkStore *
ts_timeline_get_bookmark_store (TsTimeline *self)
{
  return self->store;
}

static void
add_from_menu (TsTimeline *self)
{
  add_at (self, self->menu_range);
}

static void
delete_from_menu (TsTimeline *self)
{
  const TsBookmark *bookmark = find_by_range (self, self->menu_range);

  if (bookmark != NULL)
    ts_bookmark_store_delete (self->store, bookmark);
}

void
ts_timeline_add_bookmark_items (TsTimeline *self, GActionMap *items, double x, double y)
{
  TsView view = ts_timeline_view (self);
  TsBox ruler = ts_timeline_areas (self).ruler;
  TsRange chosen = chosen_range (self);
  TsTime time = ts_viewport_time (&view.viewport, x);
  gboolean is_on_chosen = ts_range_contains (chosen, time)
                          || (chosen.start != TS_TIME_NONE
                              && fabs (ts_viewport_x (&view.viewport, chosen.start) - x) <= 1);
  const TsBookmark *pointed =
      y < ruler.y + ts_bookmark_strip_height (&view) ? ts_bookmark_strip_find (&view, x) : NULL;

  if (x < ruler.x || y < ruler.y || view.scope.snapshot->n_events == 0)
    return;
  self->menu_range = pointed != NULL ? pointed->range
                     : is_on_chosen  ? chosen
                                     : (TsRange){ time, time };
  if (find_by_range (self, self->menu_range) != NULL)
    {
      ts_action_add (items, "rename-bookmark", NULL, G_CALLBACK (add_from_menu), self);
      ts_action_add (items, "delete-bookmark", NULL, G_CALLBACK (delete_from_menu), self);
    }
  else
    ts_action_add (items, "add-bookmark", NULL, G_CALLBACK (add_from_menu), self);
}
