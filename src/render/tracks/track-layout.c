#include "render/tracks/track-layout.h"

#include "render/tracks/thread-view.h"

static GVariant *
save_track (const TsTrack *track)
{
  GVariantBuilder entry = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE_VARDICT);

  g_variant_builder_add (&entry, "{sv}", "id", g_variant_new_string (track->id));
  if (track->visibility != TS_TRACK_DEFAULT)
    g_variant_builder_add (&entry, "{sv}", "shown",
                           g_variant_new_boolean (track->visibility == TS_TRACK_SHOWN));
  if (track->is_pinned)
    g_variant_builder_add (&entry, "{sv}", "pinned", g_variant_new_boolean (TRUE));
  if (track->is_in_thread_view)
    g_variant_builder_add (&entry, "{sv}", "thread-view", g_variant_new_boolean (TRUE));
  if (track->height > 0)
    g_variant_builder_add (&entry, "{sv}", "height", g_variant_new_int32 (track->height));
  return g_variant_builder_end (&entry);
}

GVariant *
ts_track_list_save_layout (const TsTrackList *list)
{
  GVariantBuilder layout = G_VARIANT_BUILDER_INIT (TS_TRACK_LAYOUT_TYPE);

  if (list->grouping != NULL)
    g_variant_builder_add_parsed (&layout, "{'grouping': <%s>}", list->grouping);
  for (guint i = 0; i < list->tracks->len; i++)
    g_variant_builder_add_value (&layout, save_track (ts_track_list_at (list, i)));
  for (guint i = 0; i < list->pending->len; i++)
    if (g_ptr_array_index (list->pending, i) != NULL)
      g_variant_builder_add_value (&layout, g_ptr_array_index (list->pending, i));
  return g_variant_builder_end (&layout);
}

static void
load_track (TsTrack *track, GVariant *entry)
{
  gboolean is_shown = FALSE;
  gboolean is_chosen = g_variant_lookup (entry, "shown", "b", &is_shown);
  gint32 height = 0;

  track->visibility = !is_chosen ? TS_TRACK_DEFAULT : is_shown ? TS_TRACK_SHOWN : TS_TRACK_HIDDEN;
  track->is_pinned = FALSE;
  g_variant_lookup (entry, "pinned", "b", &track->is_pinned);
  g_variant_lookup (entry, "thread-view", "b", &track->is_in_thread_view);
  track->is_users_own = track->is_users_own && !track->is_in_thread_view;
  g_variant_lookup (entry, "height", "i", &height);
  track->height = height > 0 ? CLAMP (height, TS_LOWEST_ROW, TS_HIGHEST_ROW) : 0;
}

static int
compare_saved_places (gconstpointer a, gconstpointer b)
{
  return (int) (*(TsTrack *const *) a)->saved_place - (int) (*(TsTrack *const *) b)->saved_place;
}

/* Sorts the tracks that the saved layout lists among the places that they hold. Other tracks stay
 * where they are. */
static void
restore_order (TsTrackList *list)
{
  g_autoptr (GPtrArray) known = g_ptr_array_new ();
  guint next = 0;

  for (guint i = 0; i < list->tracks->len; i++)
    if (ts_track_list_at (list, i)->saved_place > 0)
      g_ptr_array_add (known, ts_track_list_at (list, i));
  g_ptr_array_sort (known, compare_saved_places);
  for (guint i = 0; i < list->tracks->len; i++)
    if (ts_track_list_at (list, i)->saved_place > 0)
      list->tracks->pdata[i] = known->pdata[next++];
}

void
ts_track_list_apply_pending (TsTrackList *list)
{
  gboolean is_changed = FALSE;

  for (guint i = 0; i < list->pending->len; i++)
    {
      GVariant *entry = g_ptr_array_index (list->pending, i);
      const char *id;
      TsTrack *track = entry != NULL && g_variant_lookup (entry, "id", "&s", &id)
                           ? ts_track_list_obtain (list, id)
                           : NULL;

      if (track == NULL)
        continue;
      load_track (track, entry);
      track->saved_place = i + 1;
      g_clear_pointer (&list->pending->pdata[i], g_variant_unref);
      is_changed = TRUE;
    }
  if (is_changed)
    restore_order (list);
}

void
ts_track_list_load_layout (TsTrackList *list, GVariant *layout)
{
  g_return_if_fail (g_variant_is_of_type (layout, TS_TRACK_LAYOUT_TYPE));

  ts_thread_view_set_rule (list, NULL);
  g_ptr_array_set_size (list->pending, 0);
  for (gsize i = 0; i < g_variant_n_children (layout); i++)
    {
      g_autoptr (GVariant) entry = g_variant_get_child_value (layout, i);
      const char *rule;

      if (!g_variant_lookup (entry, "grouping", "&s", &rule))
        g_ptr_array_add (list->pending, g_steal_pointer (&entry));
      else if (rule[0] != '\0' && strchr (TS_THREAD_VIEW_GROUPINGS, rule[0]) != NULL)
        ts_thread_view_set_rule (list, rule);
    }
  for (guint i = 0; i < list->tracks->len; i++)
    ts_track_list_at (list, i)->saved_place = 0;
  ts_track_list_apply_pending (list);
}
