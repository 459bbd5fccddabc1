#include "render/tracks/path-track.h"

#include <glib/gi18n-lib.h>

#include "analysis/scope/needs.h"
#include "base/order.h"
#include "base/units.h"
#include "render/timeline/thread-colours.h"
#include "render/timeline/wide-intervals.h"

/* A key is the start and the end of the range, and the thread that ends the path. */
static void
make (const TsScope *scope, TsCacheEntry *entries, guint n_entries, GCancellable *cancellable)
{
  for (guint i = 0; i < n_entries; i++)
    {
      TsScope part = *scope;
      char *rest;

      part.range.start = g_ascii_strtoll (entries[i].key, &rest, 10);
      part.range.end = g_ascii_strtoll (rest, &rest, 10);
      entries[i].value = ts_path_new (&part, g_ascii_strtoull (rest, NULL, 10), cancellable);
      entries[i].size = entries[i].value != NULL ? ts_path_get_size (entries[i].value) : 0;
    }
}

/* NULL until the cache has it. */
static const TsPath *
get_path (const TsView *view)
{
  static const TsProducer producer = { make, (GDestroyNotify) ts_path_free, TRUE };
  gboolean is_selected = ts_range_length (view->selection) > 0;
  TsRange range =
      ts_snapshot_narrow (view->scope.snapshot, is_selected ? view->selection : TS_RANGE_ALL);
  g_autofree char *key = g_strdup_printf ("%" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %u",
                                          range.start, range.end, is_selected ? view->thread : 0);

  return ts_snapshot_is_settled (ts_view_indexed (view))
             ? ts_track_cache_get (view->cache, &producer, key)
             : NULL;
}

/* 0 if the leg has no thread. */
static guint32
thread_of (const TsView *view, const TsPath *path, guint leg)
{
  const TsThreads *threads = ts_threads_peek (ts_view_indexed (view));
  guint32 number = g_array_index (path->dependencies.legs, TsPathLeg, leg).number;

  return threads != NULL && number > 0 && number <= threads->table.length
             ? ts_threads_at (threads, number)->id
             : 0;
}

/* The colour of the state that fills most of @bar behind @name. */
static TsColour
find_backdrop (const TsFrame *frame, const TsThreadTimes *times, TsBox bar, const char *name)
{
  TsRange covered = ts_viewport_times (
      frame->viewport, bar.x, bar.x + MIN (bar.width, ts_fonts_width (frame->view.fonts, name)));
  guint64 sums[TS_N_THREAD_PARTS] = { 0 };
  guint most = TS_THREAD_RUNNING;

  for (gsize i = ts_count_earlier (frame->edges, frame->n_columns, sizeof (TsTime), covered.start);
       i < frame->n_columns && frame->edges[i] < covered.end; i++)
    for (guint state = 0; state < TS_N_THREAD_PARTS; state++)
      if ((sums[state] += times[i].ns[state]) > sums[most])
        most = state;
  return frame->colours[ts_thread_state_colour (most, FALSE)];
}

static void
build_names (const TsFrame *frame, const TsPath *path, const TsThreadTimes *times, TsBox box,
             TsScene *scene)
{
  TsWideIntervals wide = ts_wide_intervals_begin (frame, box);

  while (ts_wide_intervals_next (&wide))
    {
      TsTime time = frame->edges[wide.column];
      guint leg = ts_path_find_leg (path, time);
      guint32 thread = thread_of (&frame->view, path, leg);
      g_autofree char *name = NULL;

      if (!ts_range_contains (path->range, time)
          || !ts_wide_intervals_add (&wide, ts_path_leg_range (path, leg), scene) || thread == 0)
        continue;
      name = ts_threads_short_name (ts_threads_peek (ts_view_indexed (&frame->view)), thread);
      if (ts_frame_label_fits (frame, wide.bar, name))
        ts_frame_label_fill (frame, scene, wide.bar, find_backdrop (frame, times, wide.bar, name),
                             name);
    }
}

/* The track's data is a bit for each state that its last frame showed. */
static void
build (TsTrack *track, TsFrame *frame, TsBox box, TsScene *scene)
{
  const TsPath *path = get_path (&frame->view);
  g_autofree TsThreadTimes *times = g_new (TsThreadTimes, frame->n_columns);
  guint states = 0;

  if (path == NULL)
    {
      ts_scene_hatch (scene, box, frame->colours[TS_COLOUR_UNKNOWN]);
      return;
    }
  for (TsSpent spent = 0; spent < TS_N_SPENT; spent++)
    states |= (guint) (path->spent[spent] > 0 && spent != TS_SPENT_OTHER)
              << ts_spent_to_part (spent);
  track->data = GUINT_TO_POINTER (states);
  ts_path_columns (path, frame->edges, frame->n_columns, times);
  ts_thread_states_build (frame, times, 1, FALSE, box, scene);
  build_names (frame, path, times, box, scene);
}

void
ts_path_describe_leg (const TsView *view, const TsPath *path, guint leg, TsHit *found)
{
  g_autofree char *name = NULL;
  TsThreadTimes times;
  TsRange range;

  if ((found->thread = thread_of (view, path, leg)) == 0)
    return;
  found->kind = TS_ITEM_THREAD;
  range = ts_path_leg_range (path, leg);
  name = ts_threads_full_name (ts_threads_peek (ts_view_indexed (view)), found->thread);
  ts_hit_say (found, _ ("On the critical path: %s"), name);
  ts_hit_set_range (found, range);
  ts_path_columns (path, (TsTime[]){ range.start, range.end }, 1, &times);
  for (guint part = 0; part < TS_N_THREAD_PARTS; part++)
    if (times.ns[part] > 0)
      ts_hit_say (found, "%s: %s", ts_spent_title (ts_spent_of_part (part)),
                  ts_format_duration ((TsTime) times.ns[part]).text);
}

static void
hit (TsTrack *track, const TsView *view, TsBox box, double x, double y, TsHit *found)
{
  const TsPath *path = get_path (view);
  TsTime time = ts_viewport_times (&view->viewport, x, x + 1).start;

  if (path != NULL && ts_range_contains (path->range, time))
    ts_path_describe_leg (view, path, ts_path_find_leg (path, time), found);
}

static void
list_legend (TsTrack *track, const TsTheme *theme, GArray *legend)
{
  ts_thread_states_list_legend (GPOINTER_TO_UINT (track->data), FALSE, theme, legend);
}

void
ts_path_track_register (TsTrackList *list, const TsScope *scope)
{
  static const TsTrackClass class = {
    { 1.3, 1.8, 2.4 }, build, hit, list_legend, .has_header = TRUE
  };

  if (ts_need_is_met (TS_NEEDS_SCHEDULER_EVENTS, scope->snapshot))
    ts_track_list_register (list, (TsTrackSpec){ &class, TS_PATH_TRACK, N_ ("Critical path"), NULL,
                                                 TS_PLACE_PATH, TS_NO_CAP, FALSE });
}
