#include "render/tracks/track-list.h"

#include <glib/gi18n-lib.h>

#include "analysis/run/idle-time.h"
#include "analysis/spans/spans.h"
#include "render/tracks/cap-track.h"
#include "render/tracks/graphs.h"
#include "render/tracks/group-track.h"
#include "render/tracks/heap-track.h"
#include "render/tracks/nonmoving-tracks.h"
#include "render/tracks/os-tracks.h"
#include "render/tracks/overlay-track.h"
#include "render/tracks/path-track.h"
#include "render/tracks/perf-gaps.h"
#include "render/tracks/profile-track.h"
#include "render/tracks/span-track.h"
#include "render/tracks/spark-track.h"
#include "render/tracks/thread-track.h"
#include "render/tracks/track-layout.h"

static void (*const kinds_of_track[]) (TsTrackList *list, const TsScope *scope) = {
  ts_cap_tracks_register, ts_nonmoving_tracks_register, ts_span_track_register,
  ts_graphs_register,     ts_heap_track_register,       ts_perf_gaps_register,
  ts_os_tracks_register,  ts_profile_tracks_register,   ts_spark_track_register,
  ts_path_track_register,
};

/* Each returns NULL for an id that is not of its kind. */
static TsTrack *(*const makers[]) (TsTrackList *list, const char *id) = {
  ts_overlay_track_make,
  ts_thread_track_make,
  ts_group_track_make,
  NULL,
};

static void
free_pending (gpointer entry)
{
  if (entry != NULL)
    g_variant_unref (entry);
}

static void
track_free (gpointer data)
{
  TsTrack *track = data;

  if (track->data != NULL && track->class->free_data != NULL)
    track->class->free_data (track->data);
  g_free (track->id);
  g_free (track->title);
  g_free (track);
}

gboolean
ts_tracks_prepare (const TsSnapshot *snapshot, GCancellable *cancellable)
{
  TsScope whole = { snapshot, TS_RANGE_ALL };

  ts_cap_account_prepare (snapshot);
  return ts_idle_time_get (snapshot, cancellable) != NULL
         && ts_threads_get (snapshot, cancellable) != NULL
         && (ts_spans_are_likely (&whole) || ts_spans_get_pairs (&whole, cancellable) != NULL)
         && ts_spark_tracks_prepare (snapshot, cancellable);
}

TsTrackList *
ts_track_list_new (void)
{
  TsTrackList *list = g_new0 (TsTrackList, 1);

  list->tracks = g_ptr_array_new_with_free_func (track_free);
  list->by_id = g_hash_table_new (g_str_hash, g_str_equal);
  list->pending = g_ptr_array_new_with_free_func (free_pending);
  return list;
}

void
ts_track_list_free (TsTrackList *list)
{
  g_ptr_array_unref (list->pending);
  g_free (list->grouping);
  g_hash_table_unref (list->by_id);
  g_ptr_array_unref (list->tracks);
  g_free (list);
}

static guint
count_shown (const TsTrackList *list)
{
  guint count = 0;

  for (guint i = 0; i < list->tracks->len; i++)
    count += ts_track_is_shown (ts_track_list_at (list, i));
  return count;
}

gboolean
ts_track_list_update (TsTrackList *list, const TsScope *scope)
{
  guint n_tracks = list->tracks->len;
  guint n_shown = count_shown (list);

  list->is_renamed = FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS (kinds_of_track); i++)
    kinds_of_track[i](list, scope);
  if (list->tracks->len != n_tracks)
    ts_track_list_apply_pending (list);
  ts_thread_tracks_update (list, scope);
  ts_group_tracks_update (list, scope);
  for (guint i = 0; i < list->tracks->len; i++)
    if (ts_track_list_at (list, i)->cap != TS_NO_CAP)
      ts_track_list_at (list, i)->is_filtered_out =
          !ts_filter_has_cap (scope->filter, ts_track_list_at (list, i)->cap);
  return list->tracks->len != n_tracks || count_shown (list) != n_shown || list->is_renamed;
}

TsTrack *
ts_track_list_find (const TsTrackList *list, const char *id)
{
  return g_hash_table_lookup (list->by_id, id);
}

TsTrack *
ts_track_list_obtain (TsTrackList *list, const char *id)
{
  TsTrack *track = ts_track_list_find (list, id);

  for (gsize i = 0; track == NULL && makers[i] != NULL; i++)
    if ((track = makers[i](list, id)) != NULL)
      track->is_users_own = TRUE;
  return track;
}

void
ts_track_list_rename (TsTrackList *list, TsTrack *track, char *title)
{
  list->is_renamed |= !g_str_equal (track->title, title);
  g_free (track->title);
  track->title = title;
}

void
ts_track_list_remove (TsTrackList *list, TsTrack *track)
{
  g_hash_table_remove (list->by_id, track->id);
  g_ptr_array_remove (list->tracks, track);
}

void
ts_track_list_move (TsTrackList *list, TsTrack *track, const TsTrack *other)
{
  guint from;
  guint to;

  if (g_ptr_array_find (list->tracks, track, &from) && g_ptr_array_find (list->tracks, other, &to))
    g_ptr_array_insert (list->tracks, (int) to, g_ptr_array_steal_index (list->tracks, from));
}

GArray *
ts_track_list_legend (const TsTrackList *list, const TsTheme *theme)
{
  GArray *legend = g_array_new (FALSE, FALSE, sizeof (TsLegendEntry));
  g_autoptr (GArray) own = g_array_new (FALSE, FALSE, sizeof (TsLegendEntry));

  for (guint i = 0; i < list->tracks->len; i++)
    {
      TsTrack *track = ts_track_list_at (list, i);

      g_array_set_size (own, 0);
      if (ts_track_is_shown (track))
        track->class->list_legend (track, theme, own);
      for (guint k = 0; k < own->len; k++)
        {
          TsLegendEntry entry = g_array_index (own, TsLegendEntry, k);

          entry.is_in_header = track->shows_legend && entry.swatch != TS_SWATCH_TICK;
          ts_legend_add_entry (legend, entry);
        }
    }
  return legend;
}

TsTrack *
ts_track_list_register (TsTrackList *list, TsTrackSpec spec)
{
  gboolean is_total = spec.cap == TS_NO_CAP;
  g_autofree char *id =
      is_total ? g_strdup (spec.id) : g_strdup_printf ("%s-%u", spec.id, spec.cap);
  TsTrack *track = ts_track_list_find (list, id);

  if (track == NULL)
    {
      guint position = list->tracks->len;

      track = g_new (TsTrack, 1);
      *track = (TsTrack){
        .class = spec.class,
        .id = g_steal_pointer (&id),
        .title = is_total ? g_strdup (_ (spec.title)) : g_strdup_printf (_ (spec.title), spec.cap),
        .group = spec.group,
        .rank = (guint64) spec.place << 32 | (is_total ? 0 : spec.cap + 1),
        .cap = spec.cap,
      };
      while (position > 0 && ts_track_list_at (list, position - 1)->rank > track->rank)
        position--;
      g_ptr_array_insert (list->tracks, (int) position, track);
      g_hash_table_insert (list->by_id, track->id, track);
    }
  track->is_shown_by_default = spec.is_shown;
  return track;
}
