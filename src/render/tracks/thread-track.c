#include "render/tracks/thread-track.h"

#include <glib/gi18n-lib.h>

#include "analysis/scope/filter.h"
#include "analysis/threads/gc-losses.h"
#include "render/timeline/thread-colours.h"
#include "render/timeline/thread-words.h"
#include "render/timeline/wide-intervals.h"
#include "render/tracks/span-track.h"

#define PREFIX "thread-"
#define LABELLED_SHARE 0.9
#define WIDEST_GAP 4 /* in pixels, between intervals that share a label */

typedef struct
{
  guint32 thread;
  guint states; /* for the legend */
  gboolean is_manager;
  const TsTrackList *list;
} ThreadData;

/* An entry of the track cache. */
typedef struct
{
  TsThreadHistory *history;
  TsArena *arena;
  TsCountSeries losses;
} Life;

static void
life_free (gpointer data)
{
  Life *life = data;

  ts_thread_history_unref (life->history);
  ts_arena_unref (life->arena);
  g_free (life);
}

static void
make_lives (const TsScope *scope, TsCacheEntry *entries, guint n_entries, GCancellable *cancellable)
{
  g_autofree guint32 *ids = g_new (guint32, n_entries);
  g_autofree TsThreadHistory **histories = g_new (TsThreadHistory *, n_entries);

  for (guint i = 0; i < n_entries; i++)
    ids[i] = g_ascii_strtoull (entries[i].key, NULL, 10);
  if (!ts_thread_histories_new (ts_threads_peek (scope->snapshot), ids, n_entries, histories,
                                cancellable))
    return;
  for (guint i = 0; i < n_entries; i++)
    {
      Life *life = g_new (Life, 1);

      *life = (Life){ histories[i], ts_arena_new () };
      life->losses =
          ts_gc_losses_of_thread (life->history, ts_stops_get (scope->snapshot), life->arena);
      entries[i].value = life;
      entries[i].size = ts_arena_get_size (life->history->arena) + ts_arena_get_size (life->arena);
    }
}

static const Life *
get_life (const TsView *view, guint32 thread)
{
  static const TsProducer producer = { make_lives, life_free };
  char key[16];

  g_snprintf (key, sizeof key, "%u", thread);
  return ts_threads_peek (ts_view_indexed (view)) != NULL
             ? ts_track_cache_get (view->cache, &producer, key)
             : NULL;
}

const TsThreadHistory *
ts_view_get_history (const TsView *view, guint32 thread)
{
  const Life *life = get_life (view, thread);

  return life != NULL ? life->history : NULL;
}

static void
read_columns (const Life *life, const TsTime *edges, guint n_columns, TsThreadTimes *times)
{
  ts_thread_history_columns (life->history, edges, n_columns, times);
  ts_gc_losses_apply (&life->losses, edges, n_columns, times);
}

/* Returns the part of the account that all but fills a column, or TS_N_THREAD_PARTS for none. */
static guint
find_main_part (const TsFrame *frame, const TsThreadTimes *times, guint column)
{
  guint64 least = (guint64) ceil (LABELLED_SHARE * (double) ts_frame_column_length (frame, column));
  guint part = 0;

  while (part < TS_N_THREAD_PARTS && times[column].ns[part] < least)
    part++;
  return part;
}

/* Columns that look alike, and share a label. */
typedef struct
{
  guint first;
  guint end;
  guint part;
  TsThreadInterval interval; /* the last one that was looked up */
} Stretch;

static void
label_stretch (const TsFrame *frame, const Stretch *stretch, gboolean is_manager, TsBox box,
               TsScene *scene)
{
  TsBox bar = ts_frame_box (frame, stretch->first, stretch->end, box);

  for (int is_brief = FALSE; is_brief <= TRUE && bar.width >= frame->line_height; is_brief++)
    {
      g_autofree char *text =
          stretch->part == TS_THREAD_STOPPED_BY_GC
              ? g_strdup (is_brief ? _ ("GC") : ts_thread_part_title (stretch->part))
              : ts_thread_interval_label (ts_threads_peek (ts_view_indexed (&frame->view)),
                                          &stretch->interval, is_manager, is_brief);

      if (ts_frame_label_fits (frame, bar, text))
        {
          ts_frame_label_fill (frame, scene, bar,
                               frame->colours[ts_thread_state_colour (stretch->part, is_manager)],
                               text);
          return;
        }
    }
}

/* A thread that ran on several capabilities, or waited for several owners, gets several labels. */
static gboolean
has_same_label (const TsThreadInterval *a, const TsThreadInterval *b)
{
  return a->state == TS_THREAD_RUNNING ? a->cap == b->cap : a->owner == b->owner;
}

/* Whether @stretch goes on within @reach columns of its end, but after @column. */
static gboolean
resumes (const TsFrame *frame, const TsThreadTimes *times, const Stretch *stretch, guint column,
         guint reach)
{
  while (stretch->end > 0 && ++column < MIN (stretch->end + reach + 1, frame->n_columns))
    if (find_main_part (frame, times, column) == stretch->part)
      return TRUE;
  return FALSE;
}

/* A look-up in the middle of a column tells the capability or the owner. */
static void
build_labels (const TsFrame *frame, const TsThreadHistory *history, const TsThreadTimes *times,
              gboolean is_manager, TsBox box, TsScene *scene)
{
  guint reach = (guint) (WIDEST_GAP * frame->n_columns / box.width);
  TsThreadInterval interval = { 0 };
  Stretch stretch = { 0 };

  for (guint i = 0; i < frame->n_columns; i++)
    {
      guint part = find_main_part (frame, times, i);
      TsTime middle = frame->edges[i] + ts_frame_column_length (frame, i) / 2;

      if (part == TS_N_THREAD_PARTS || middle >= history->life.end
          || (part != stretch.part && resumes (frame, times, &stretch, i, reach)))
        continue;
      if (middle >= interval.range.end)
        interval = ts_thread_history_interval (history, ts_thread_history_find (history, middle));
      if (part != TS_THREAD_STOPPED_BY_GC && part != interval.state)
        continue;
      if (stretch.end == 0 || i - stretch.end > reach || part != stretch.part
          || (part != TS_THREAD_STOPPED_BY_GC && !has_same_label (&interval, &stretch.interval)))
        {
          label_stretch (frame, &stretch, is_manager, box, scene);
          stretch = (Stretch){ .first = i, .part = part };
        }
      stretch.end = i + 1;
      stretch.interval = interval;
    }
  label_stretch (frame, &stretch, is_manager, box, scene);
}

/* Marks a thread whose whole life is narrower than a pixel, which would otherwise not be seen. */
static void
build_brief_life (const TsFrame *frame, const TsThreadHistory *history, TsBox box, TsScene *scene)
{
  TsBox life = ts_viewport_box (frame->viewport, history->life, box);

  if (life.width < 2)
    ts_scene_fill (scene, life, frame->colours[TS_COLOUR_UNKNOWN]);
}

static void
build_migrations (const TsFrame *frame, const TsArray *migrations, TsBox box, TsScene *scene)
{
  gsize first = ts_array_count_before (migrations, frame->viewport->range.start, 0);
  gsize end = ts_array_count_before (migrations, frame->viewport->range.end, first);

  for (gsize i = first; (double) (end - first) * 2 * TS_NARROWEST_INTERVAL <= box.width && i < end;
       i++)
    ts_scene_fill (
        scene,
        (TsBox){ floor (ts_viewport_x (frame->viewport, ts_array_time_at (migrations, i))), box.y,
                 2, MIN (box.height, 5) },
        frame->colours[TS_COLOUR_TICK_MIGRATE]);
}

static void
build (TsTrack *track, TsFrame *frame, TsBox box, TsScene *scene)
{
  guint32 thread = ts_track_get_thread (track);
  const Life *life = get_life (&frame->view, thread);
  gboolean is_manager = ((const ThreadData *) track->data)->is_manager;
  g_autofree TsThreadTimes *times = NULL;

  if (thread == frame->view.thread)
    ts_scene_fill (scene, (TsBox){ 0, box.y, box.x - 1, box.height },
                   ts_colour_with_alpha (frame->colours[TS_COLOUR_ACCENT], 0.3));
  box = ts_span_track_build_under (((const ThreadData *) track->data)->list, track, frame, box,
                                   scene);
  if (life == NULL)
    {
      ts_scene_hatch (scene, box, frame->colours[TS_COLOUR_UNKNOWN]);
      return;
    }
  if (ts_threads_find (ts_threads_peek (ts_view_indexed (&frame->view)), thread) == NULL)
    ts_frame_label (frame, scene, box, frame->colours[TS_COLOUR_FAINT_TEXT],
                    _ ("The log has no such thread."));
  times = g_new (TsThreadTimes, frame->n_columns);
  read_columns (life, frame->edges, frame->n_columns, times);
  build_brief_life (frame, life->history, box, scene);
  ts_thread_states_build (frame, times, 1, is_manager, box, scene);
  build_labels (frame, life->history, times, is_manager, box, scene);
  build_migrations (frame, &life->history->migrations, box, scene);
}

static void
hit (TsTrack *track, const TsView *view, TsBox box, double x, double y, TsHit *found)
{
  const TsThreadHistory *history = ts_view_get_history (view, ts_track_get_thread (track));
  g_autofree char *name =
      ts_threads_full_name (ts_threads_peek (ts_view_indexed (view)), ts_track_get_thread (track));
  TsRange pixel = ts_viewport_times (&view->viewport, x, x + 1);
  TsRange alive;
  TsThreadInterval interval;
  TsThreadTimes times;

  found->thread = ts_track_get_thread (track);
  if (ts_span_track_hit_under (((const ThreadData *) track->data)->list, track, view, box, x, y,
                               found))
    return;
  ts_hit_say (found, "%s", name);
  if (history == NULL)
    {
      ts_hit_say (found, "%s", _ ("Its events are being read"));
      return;
    }
  alive = ts_range_clamp (pixel, history->life);
  if (ts_range_length (alive) == 0)
    {
      ts_hit_say (found, "%s",
                  pixel.start < history->life.start || history->n_intervals == 0
                      ? ts_thread_state_title (TS_THREAD_UNSEEN)
                      : ts_thread_state_title (TS_THREAD_FINISHED));
      return;
    }
  interval = ts_thread_history_interval (
      history, ts_thread_history_find (history, alive.start + ts_range_length (alive) / 2));
  if (ts_viewport_box (&view->viewport, interval.range, box).width >= 1)
    ts_thread_describe_interval (ts_threads_peek (ts_view_indexed (view)), &interval, found);
  else
    {
      read_columns (get_life (view, found->thread), (TsTime[]){ pixel.start, pixel.end }, 1,
                    &times);
      ts_thread_describe_shares (&times, pixel, found);
    }
  if (((const ThreadData *) track->data)->is_manager)
    ts_hit_say (found, "%s",
                _ ("The runtime's own thread: its foreign calls wait for I/O or timers"));
}

static void
list_legend (TsTrack *track, const TsTheme *theme, GArray *legend)
{
  const ThreadData *data = track->data;

  ts_thread_states_list_legend (data->states, data->is_manager, theme, legend);
  ts_legend_add (legend, N_ ("Woken"), theme->of[TS_COLOUR_TICK_WAKE], TS_SWATCH_TICK);
  ts_legend_add (legend, N_ ("Migrated"), theme->of[TS_COLOUR_TICK_MIGRATE], TS_SWATCH_TICK);
}

static const TsTrackClass thread_track = { { 1.3, 1.7, 2.6 }, build,  hit,
                                           list_legend,       g_free, .has_header = TRUE };

guint32
ts_track_get_thread (const TsTrack *track)
{
  return track->class == &thread_track ? ((const ThreadData *) track->data)->thread : 0;
}

char *
ts_thread_track_id (guint32 thread)
{
  return g_strdup_printf (PREFIX "%u", thread);
}

char *
ts_thread_track_title (const TsThreads *threads, guint32 id)
{
  const TsThread *thread = threads != NULL ? ts_threads_find (threads, id) : NULL;

  return thread != NULL && (thread->label_length > 0 || id == threads->main_id)
             ? ts_threads_short_name (threads, id)
             : g_strdup_printf (_ ("Thread %u"), id);
}

TsTrack *
ts_thread_track_make (TsTrackList *list, const char *id)
{
  guint64 thread;
  TsTrack *track;

  if (!g_str_has_prefix (id, PREFIX)
      || !g_ascii_string_to_unsigned (id + strlen (PREFIX), 10, 1, G_MAXUINT32, &thread, NULL))
    return NULL;
  track = ts_track_list_register (list, (TsTrackSpec){ &thread_track, id, N_ ("Thread rows"),
                                                       N_ ("Thread rows"), TS_PLACE_THREADS,
                                                       TS_NO_CAP, TRUE });
  track->data = g_memdup2 (&(ThreadData){ thread, .list = list }, sizeof (ThreadData));
  ts_track_list_rename (list, track, ts_thread_track_title (NULL, thread));
  return track;
}

/* A thread before the main one starts the managers, and one after it flushes the output. */
static gboolean
is_runtimes (const TsThreads *threads, const TsThread *thread)
{
  const TsThread *main_thread = ts_threads_find (threads, threads->main_id);

  if (ts_thread_role_is_manager (thread->role))
    return TRUE;
  return main_thread != NULL && thread != main_thread && thread->label_length == 0
         && (thread->id < main_thread->id
             || (main_thread->state == TS_THREAD_FINISHED
                 && thread->first_time >= main_thread->last_time));
}

/* Rows whose threads have the same label are told apart by number. */
static void
rename_rows (TsTrackList *list, const TsThreads *threads)
{
  g_autoptr (GHashTable) uses = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < list->tracks->len; i++)
    {
      guint32 thread = ts_track_get_thread (ts_track_list_at (list, i));
      char *title = thread != 0 ? ts_thread_track_title (threads, thread) : NULL;

      if (title != NULL)
        g_hash_table_insert (uses, title, GINT_TO_POINTER (g_hash_table_contains (uses, title)));
    }
  for (guint i = 0; i < list->tracks->len; i++)
    {
      guint32 thread = ts_track_get_thread (ts_track_list_at (list, i));
      g_autofree char *title = thread != 0 ? ts_thread_track_title (threads, thread) : NULL;

      if (title != NULL)
        ts_track_list_rename (list, ts_track_list_at (list, i),
                              g_hash_table_lookup (uses, title) != NULL
                                  ? g_strdup_printf ("%s (%u)", title, thread)
                                  : g_strdup (title));
    }
}

void
ts_track_set_runtime (TsTrack *track, const TsScope *scope, gboolean is_runtime)
{
  gboolean is_folded = is_runtime && track->is_in_thread_view;

  track->group = is_folded ? N_ ("Runtime threads") : N_ ("Thread rows");
  track->is_shown_by_default = !is_folded || ts_filter_limits_threads (scope->filter);
}

void
ts_thread_tracks_update (TsTrackList *list, const TsScope *scope)
{
  const TsThreads *threads = ts_threads_peek (scope->snapshot);
  guint states = ts_thread_states_in (scope);

  for (guint i = 0; i < list->tracks->len; i++)
    {
      TsTrack *track = ts_track_list_at (list, i);
      guint32 thread = ts_track_get_thread (track);
      const TsThread *known = ts_threads_find (threads, thread);

      if (thread == 0)
        continue;
      *(ThreadData *) track->data =
          (ThreadData){ thread, states, known != NULL && ts_thread_role_is_manager (known->role),
                        list };
      ts_track_set_runtime (track, scope, known != NULL && is_runtimes (threads, known));
      track->is_filtered_out = !ts_filter_has_thread (scope->filter, thread);
    }
  rename_rows (list, threads);
}
