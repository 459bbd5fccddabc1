#include "api/draw.h"

#include <glib/gi18n-lib.h>
#include <threadscope/error.h>

#include "render/timeline/navigation.h"
#include "render/tracks/thread-view.h"

static gboolean
refuse_track (const TsTrackList *tracks, const char *id, GError **error)
{
  g_autofree char *name = g_utf8_make_valid (id, -1);
  g_autoptr (GString) ids = g_string_new (NULL);

  for (guint i = 0; i < tracks->tracks->len; i++)
    g_string_append_printf (ids, "%s, ", ts_track_list_at (tracks, i)->id);
  g_set_error (error, TS_ERROR, TS_ERROR_BAD_VALUE,
               _ ("There is no track “%s”. This log has %sthread-view, thread-NUMBER, group-REGEX "
                  "and overlay-ID+ID"),
               name, ids->str);
  return FALSE;
}

static TsTrack *
find_track (TsTrackList *tracks, const char *id)
{
  g_autofree char *lower = g_ascii_strdown (id, -1);
  TsTrack *track = g_utf8_validate (id, -1, NULL) ? ts_track_list_obtain (tracks, id) : NULL;

  return track != NULL ? track : ts_track_list_find (tracks, g_strdelimit (lower, " _", '-'));
}

static void
show_last (TsTrackList *tracks, TsTrack *track)
{
  track->visibility = TS_TRACK_SHOWN;
  ts_track_list_move (tracks, track, ts_track_list_at (tracks, tracks->tracks->len - 1));
}

static void
show_thread_view (TsTrackList *tracks, const TsScope *scope)
{
  g_autoptr (TsThreadGroups) groups =
      ts_thread_groups_new (scope, (char[]){ TS_GROUP_IF_MANY, '\0' }, NULL);
  g_autoptr (GPtrArray) rows = g_ptr_array_new ();

  ts_thread_view_fill (tracks, groups);
  for (guint i = 0; i < tracks->tracks->len; i++)
    if (ts_track_list_at (tracks, i)->is_in_thread_view)
      g_ptr_array_add (rows, ts_track_list_at (tracks, i));
  for (guint i = 0; i < rows->len; i++)
    show_last (tracks, g_ptr_array_index (rows, i));
}

static gboolean
choose_tracks (TsTrackList *tracks, const TsScope *scope, const char *list, GError **error)
{
  /* A comma between braces belongs to a group's regular expression. */
  g_auto (GStrv) ids = g_regex_split_simple (",(?![0-9]*})", list, G_REGEX_RAW, 0);
  guint n_chosen = 0;

  for (guint i = 0; i < tracks->tracks->len; i++)
    ts_track_list_at (tracks, i)->visibility = TS_TRACK_HIDDEN;
  for (char **id = ids; *id != NULL; id++)
    if (g_ascii_strcasecmp (g_strstrip (*id), "thread-view") == 0)
      {
        show_thread_view (tracks, scope);
        n_chosen++;
      }
    else if (**id != '\0')
      {
        TsTrack *track = find_track (tracks, *id);

        if (track == NULL)
          return refuse_track (tracks, *id, error);
        show_last (tracks, track);
        n_chosen++;
      }
  return n_chosen > 0 || refuse_track (tracks, "", error);
}

gboolean
ts_draw_timeline (const TsScope *scope, const TsDrawOptions *options, TsOutput *output,
                  GCancellable *cancellable, GError **error)
{
  g_autoptr (TsTrackList) tracks = ts_track_list_new ();
  g_autoptr (TsImage) image = NULL;
  TsView view = { .scope = *scope,
                  .labels_events = options->labels_events,
                  .colour_by = options->colour_by };
  TsTimelineLook look = options->look;

  if (look.size.width == 0)
    look.size.width = TS_TIMELINE_IMAGE_WIDTH;
  if (look.size.scale == 0)
    look.size.scale = ts_image_format_scale (options->format);
  if (ts_range_length (look.range) == 0)
    look.range = ts_range_clamp (scope->range, ts_snapshot_whole_view (scope->snapshot));
  if (ts_range_length (look.range) <= 0)
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED,
                           _ ("The range holds no part of the run, so there is nothing to draw"));
      return FALSE;
    }
  if (!ts_tracks_prepare (scope->snapshot, cancellable))
    return !g_cancellable_set_error_if_cancelled (cancellable, error);
  ts_track_list_update (tracks, scope);
  if (options->tracks != NULL && !choose_tracks (tracks, scope, options->tracks, error))
    return FALSE;
  ts_track_list_update (tracks, scope);
  image = ts_timeline_image_new (&view, tracks, &look, cancellable, error);
  return image != NULL && ts_image_write (image, options->format, output, error);
}
