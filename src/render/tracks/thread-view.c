#include "render/tracks/thread-view.h"

#include "render/tracks/cap-track.h"
#include "render/tracks/group-track.h"
#include "render/tracks/thread-track.h"

/* Removes the thread view's rows, except those whose ids are in @kept, which may be NULL. */
static void
remove_rows (TsTrackList *list, GPtrArray *kept)
{
  for (guint i = list->tracks->len; i > 0; i--)
    {
      TsTrack *track = ts_track_list_at (list, i - 1);

      if (!track->is_in_thread_view
          || (kept != NULL
              && g_ptr_array_find_with_equal_func (kept, track->id, g_str_equal, NULL)))
        continue;
      track->is_in_thread_view = FALSE;
      track->is_users_own = TRUE;
      if (!track->is_pinned)
        ts_track_list_remove (list, track);
    }
}

void
ts_thread_view_set_rule (TsTrackList *list, const char *rule)
{
  g_autofree char *old = list->grouping;

  list->grouping = g_strdup (rule);
  for (guint i = 0; i < list->tracks->len; i++)
    if (ts_track_is_capability (ts_track_list_at (list, i)))
      ts_track_list_at (list, i)->is_set_aside = rule != NULL;
  if (rule == NULL)
    remove_rows (list, NULL);
}

void
ts_thread_view_fill (TsTrackList *list, const TsThreadGroups *groups)
{
  g_autoptr (GPtrArray) ids = g_ptr_array_new_with_free_func (g_free);
  gboolean has_all = TRUE;

  ts_thread_view_set_rule (list, groups->rule);
  for (guint i = 0; i < groups->groups->len; i++)
    {
      const TsThreadGroup *group = &g_array_index (groups->groups, TsThreadGroup, i);

      g_ptr_array_add (ids, group->n_threads == 1 ? ts_thread_track_id (group->first_thread)
                                                  : ts_group_track_id (groups->rule, group->name));
      has_all = has_all && ts_track_list_find (list, g_ptr_array_index (ids, i)) != NULL;
    }
  /* If every group already has a row, keep the user's arrangement. Otherwise start afresh, since
   * new rows would have no place in it. */
  remove_rows (list, has_all ? ids : NULL);
  for (guint i = 0; i < ids->len; i++)
    {
      const char *id = g_ptr_array_index (ids, i);
      TsTrack *track =
          ts_track_list_find (list, id) == NULL ? ts_track_list_obtain (list, id) : NULL;

      if (track == NULL)
        continue;
      track->is_in_thread_view = TRUE;
      track->is_users_own = FALSE;
    }
}
