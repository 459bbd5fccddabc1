#include "api/draw.h"

#include <glib/gi18n-lib.h>
#include <threadscope/error.h>

#include "render/timeline/navigation.h"
#include "render/tracks/activity-track.h"
#include "render/tracks/cap-track.h"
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
  ts_track_list_update (tracks, scope);
  for (guint i = 0; i < tracks->tracks->len; i++)
    if (ts_track_list_at (tracks, i)->is_in_thread_view
        && ts_track_list_at (tracks, i)->is_shown_by_default)
      g_ptr_array_add (rows, ts_track_list_at (tracks, i));
  for (guint i = 0; i < rows->len; i++)
    show_last (tracks, g_ptr_array_index (rows, i));
}

/* Returns whether the log has such a track. */
static gboolean
show_track (TsTrackList *tracks, const TsScope *scope, const char *id)
{
  TsTrack *track;

  if (g_ascii_strcasecmp (id, "thread-view") == 0)
    {
      show_thread_view (tracks, scope);
      return TRUE;
    }
  track = find_track (tracks, id);
  if (track != NULL)
    show_last (tracks, track);
  return track != NULL;
}

static gboolean
choose_tracks (const TsTimelineRun *runs, guint n_runs, TsTrackList **lists, const char *choice,
               GError **error)
{
  /* A comma between braces belongs to a group's regular expression. */
  g_auto (GStrv) ids = g_regex_split_simple (",(?![0-9]*})", choice, G_REGEX_RAW, 0);
  guint n_chosen = 0;

  for (guint run = 0; run < n_runs; run++)
    for (guint i = 0; i < lists[run]->tracks->len; i++)
      ts_track_list_at (lists[run], i)->visibility = TS_TRACK_HIDDEN;
  for (char **id = ids; *id != NULL; id++)
    {
      gboolean is_found = FALSE;

      if (*g_strstrip (*id) == '\0')
        continue;
      for (guint run = 0; run < n_runs; run++)
        is_found |= show_track (lists[run], &runs[run].view.scope, *id);
      if (!is_found)
        return refuse_track (lists[0], *id, error);
      n_chosen++;
    }
  return n_chosen > 0 || refuse_track (lists[0], "", error);
}

/* A log without scheduler events keeps its usual tracks. */
static void
keep_only_account (TsTrackList *tracks, const TsSnapshot *snapshot)
{
  for (guint i = 0; ts_snapshot_has (snapshot, TS_EVENT_RUN_THREAD) && i < tracks->tracks->len; i++)
    {
      TsTrack *track = ts_track_list_at (tracks, i);

      if (track->class != &ts_activity_track && !ts_track_is_capability (track))
        track->visibility = TS_TRACK_HIDDEN;
    }
}

gboolean
ts_colour_by_parse (const char *name, TsColourBy *colour_by, GError **error)
{
  for (*colour_by = TS_COLOUR_BY_STATE; ts_colour_by_names[*colour_by] != NULL; ++*colour_by)
    if (name == NULL || g_ascii_strcasecmp (name, ts_colour_by_names[*colour_by]) == 0)
      return TRUE;
  g_set_error_literal (error, TS_ERROR, TS_ERROR_BAD_VALUE,
                       _ ("An image is coloured by state, thread, label or span"));
  return FALSE;
}

static TsTimelineRun
run_of (const TsScope *scope, const TsDrawOptions *options)
{
  return (TsTimelineRun){
    .view = { .scope = *scope,
              .viewport.range =
                  ts_range_clamp (scope->range, ts_snapshot_whole_view (scope->snapshot)),
              .labels_events = options->labels_events,
              .colour_by = options->colour_by },
  };
}

/* Gives all runs the length of the longest range. If a shorter one thereby shows more of its run,
 * its headline still describes the range that was chosen. */
static gboolean
share_time_scale (TsTimelineRun *runs, guint n_runs, GError **error)
{
  TsTime length = 0;

  for (guint i = 0; i < n_runs; i++)
    length = MAX (length, ts_range_length (runs[i].view.viewport.range));
  for (TsTimelineRun *run = runs; run < runs + n_runs; run++)
    {
      TsRange *range = &run->view.viewport.range;

      if (ts_range_length (*range) <= 0)
        {
          g_set_error_literal (
              error, G_IO_ERROR, G_IO_ERROR_FAILED,
              _ ("The range holds no part of the run, so there is nothing to draw"));
          return FALSE;
        }
      if (ts_range_length (*range) < length && range->end < run->view.scope.snapshot->span.end)
        run->selection = *range;
      range->end = range->start + length;
    }
  return TRUE;
}

static TsImage *
draw_runs (TsTimelineRun *runs, guint n_runs, const TsDrawOptions *options,
           GCancellable *cancellable, GError **error)
{
  g_autoptr (TsTrackList) first = ts_track_list_new ();
  g_autoptr (TsTrackList) second = ts_track_list_new ();
  TsTrackList *lists[TS_TIMELINE_IMAGE_MAX_RUNS] = { first, second };
  TsImageLook look = options->look;

  if (look.size.width == 0)
    look.size.width = TS_TIMELINE_IMAGE_WIDTH;
  if (look.size.scale == 0)
    look.size.scale = ts_image_format_scale (options->format);
  if (!share_time_scale (runs, n_runs, error))
    return NULL;
  for (guint i = 0; i < n_runs; i++)
    {
      if (!ts_tracks_prepare (runs[i].view.scope.snapshot, cancellable))
        {
          g_cancellable_set_error_if_cancelled (cancellable, error);
          return NULL;
        }
      ts_track_list_update (lists[i], &runs[i].view.scope);
      if (n_runs > 1)
        keep_only_account (lists[i], runs[i].view.scope.snapshot);
      runs[i].tracks = lists[i];
    }
  if (options->tracks != NULL && !choose_tracks (runs, n_runs, lists, options->tracks, error))
    return NULL;
  for (guint i = 0; i < n_runs; i++)
    ts_track_list_update (lists[i], &runs[i].view.scope);
  return ts_timeline_image_new (runs, n_runs, &look, cancellable, error);
}

TsImage *
ts_draw_timeline_image (const TsScope *scope, const TsDrawOptions *options,
                        GCancellable *cancellable, GError **error)
{
  TsTimelineRun run = run_of (scope, options);

  return draw_runs (&run, 1, options, cancellable, error);
}

gboolean
ts_draw_timeline (const TsScope *scope, const TsDrawOptions *options, TsOutput *output,
                  GCancellable *cancellable, GError **error)
{
  g_autoptr (TsImage) image = ts_draw_timeline_image (scope, options, cancellable, error);

  return image != NULL && ts_image_write (image, options->format, output, error);
}

TsImage *
ts_draw_comparison (const TsScope *const scopes[2], const char *const paths[2],
                    const TsDrawOptions *options, GCancellable *cancellable, GError **error)
{
  g_autofree char *before = ts_timeline_image_name_run (paths[0], paths[1], FALSE);
  g_autofree char *after = ts_timeline_image_name_run (paths[1], paths[0], TRUE);
  TsTimelineRun runs[] = { run_of (scopes[0], options), run_of (scopes[1], options) };

  runs[0].name = before;
  runs[1].name = after;
  return draw_runs (runs, G_N_ELEMENTS (runs), options, cancellable, error);
}
