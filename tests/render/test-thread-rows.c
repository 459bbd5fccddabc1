/* Rows of threads and of groups, highlight, arrows and the track cache. The figures are from the
 * workloads' README. */
#include "analysis/scope/filter.h"
#include "render/tracks/cap-track.h"
#include "render/tracks/row-layout.h"
#include "render/tracks/thread-track.h"
#include "render/tracks/thread-view.h"
#include "render/tracks/track-layout.h"
#include "support/files.h"
#include "support/log.h"
#include "support/picture.h"
#include "support/run.h"

#define GUTTER 100
#define WIDTH 1000

static TsTestPicture *
picture_new (TsSnapshot *snapshot)
{
  return ts_test_picture_new (snapshot, GUTTER, WIDTH);
}

static void
prepare (TsTestPicture *self)
{
  ts_track_list_update (self->tracks, &self->view.scope);
  ts_row_layout_update (self->layout, self->tracks, self->view.fonts, 0);
  ts_row_layout_prepare (self->layout, &self->view, NULL);
}

static void
group (TsTestPicture *self, const char *rule)
{
  g_autoptr (TsThreadGroups) groups = ts_thread_groups_new (&self->view.scope, rule, NULL);

  ts_thread_view_fill (self->tracks, groups);
  prepare (self);
}

static char *
list_rows (const TsTrackList *tracks)
{
  GString *titles = g_string_new ("|");

  for (guint i = 0; i < tracks->tracks->len; i++)
    if (ts_track_is_shown (ts_track_list_at (tracks, i)))
      g_string_append_printf (titles, "%s|", ts_track_list_at (tracks, i)->title);
  return g_string_free (titles, FALSE);
}

static void
assert_rows (const TsTrackList *tracks, const char *expected)
{
  g_autofree char *rows = list_rows (tracks);

  ts_assert_contains (rows, expected);
}

static TsTrack *
row (TsTestPicture *self, const char *title)
{
  for (guint i = 0; i < self->layout->rows->len; i++)
    if (g_str_equal (ts_row_layout_at (self->layout, i)->track->title, title))
      return ts_row_layout_at (self->layout, i)->track;
  g_assert_not_reached ();
}

static void
build (TsTestPicture *self, const char *title)
{
  g_autoptr (TsFrame) frame = ts_frame_new (&self->view);

  ts_scene_clear (self->scene);
  if (title != NULL)
    row (self, title)
        ->class->build (row (self, title), frame, (TsBox){ GUTTER, 0, WIDTH, 40 }, self->scene);
  else
    ts_row_layout_build (self->layout, frame, (TsBox){ 0, 0, GUTTER + WIDTH, self->layout->height },
                         0, self->scene);
}

/* The seconds that the ink of @colour_id on a row stands for. */
static double
ink (TsTestPicture *self, const char *title, TsColourId colour_id)
{
  const TsScene *scene = self->scene;
  double sum = 0;

  build (self, title);
  for (guint i = 0; i < scene->shapes->len; i++)
    {
      const TsShape *shape = &g_array_index (scene->shapes, TsShape, i);

      for (guint k = 0; k < shape->n_columns * shape->n_layers; k++)
        if (g_array_index (scene->colours, TsColour, shape->first_colour + k % shape->n_layers)
            == self->theme.of[colour_id])
          sum += g_array_index (scene->shares, float, shape->first_share + k);
    }
  return sum / WIDTH * (double) ts_range_length (self->view.viewport.range) / 1e9;
}

static void
assert_tooltip (TsTestPicture *self, const char *title, TsTime time, const char *expected)
{
  g_auto (TsHit) hit = ts_hit_empty ();

  row (self, title)
      ->class->hit (row (self, title), &self->view, (TsBox){ GUTTER, 0, WIDTH, 40 },
                    ts_viewport_x (&self->view.viewport, time), 20, &hit);
  ts_assert_contains (hit.text->str, expected);
}

static void
test_shares (void)
{
  g_autoptr (TsTestPicture) self =
      picture_new (ts_test_corpus_load ("ghc-9.0/mvar-contention.eventlog"));

  group (self, "a");
  assert_rows (self->tracks, "|worker-1|worker-2|worker-3|worker-4|");
  g_assert_cmpfloat_with_epsilon (ink (self, "worker-2", TS_COLOUR_RUNNING), 0.25, 0.01);
  g_assert_cmpfloat_with_epsilon (ink (self, "worker-2", TS_COLOUR_BLOCKED_MVAR)
                                      + ink (self, "worker-2", TS_COLOUR_RUNNABLE),
                                  0.76, 0.01);

  /* The top of the group's row stands for four threads. */
  group (self, "l");
  g_assert_cmpfloat_with_epsilon (ink (self, "worker-#", TS_COLOUR_RUNNING), 0.25, 0.01);
  assert_tooltip (self, "worker-#", 500 * TS_MS, "worker-#: 4 threads");
}

static void
test_black_hole (void)
{
  g_autoptr (TsTestPicture) self = picture_new (ts_test_corpus_load ("ghc-9.0/blackhole.eventlog"));

  group (self, "a");
  g_assert_cmpfloat_with_epsilon (ink (self, "reader-1", TS_COLOUR_BLOCKED_BLACK_HOLE), 0.81, 0.03);
  g_assert_cmpstr (g_array_index (self->scene->labels, TsLabel, 0).text, ==,
                   "Blocked on a black hole owned by owner (thread 6)");
  assert_tooltip (self, "reader-3", 400 * TS_MS, "Owned by owner (thread 6)");
}

static void
test_deadlock (void)
{
  g_autoptr (TsTestPicture) self = picture_new (ts_test_corpus_load ("ghc-9.0/deadlock.eventlog"));

  group (self, "a");
  assert_tooltip (self, "a-then-b", 400 * TS_MS, "Blocked on an MVar");
  assert_tooltip (self, "a-then-b", 400 * TS_MS, "The log cannot tell who woke it");
}

/* The rows of a thread and of a group each have an index, which a plain sum must agree with. */
static void
test_time_lost_to_gc (void)
{
  g_autoptr (TsTestPicture) self = picture_new (ts_test_corpus_load ("ghc-9.0/gc-sync.eventlog"));
  g_autoptr (TsThreadHistory) history = NULL;
  const TsStops *stops = ts_stops_get (self->snapshot);
  TsTime lost = 0;

  group (self, "a");
  ts_track_list_obtain (self->tracks, "group-^allocator$");
  prepare (self);
  history =
      ts_thread_history_new (self->threads, ts_track_get_thread (row (self, "allocator")), NULL);
  for (gsize i = 0; i < history->n_intervals; i++)
    {
      TsThreadInterval interval = ts_thread_history_interval (history, i);

      lost += ts_thread_interval_gc (&interval, stops, TS_RANGE_ALL);
    }

  /* The workload's allocator spends most of the run waiting for the spinner to stop. */
  g_assert_cmpint (lost, >, ts_range_length (self->snapshot->span) / 2);
  for (int i = 0; i < 2; i++)
    {
      const char *title = i == 0 ? "allocator" : "^allocator$";

      g_assert_cmpfloat_with_epsilon (ink (self, title, TS_COLOUR_GC_WAIT), lost / 1e9, 0.005);
      g_assert_cmpfloat (ink (self, title, TS_COLOUR_RUNNABLE), <, 0.02);
    }
  ts_track_list_find (self->tracks, "threads")->visibility = TS_TRACK_SHOWN;
  prepare (self);
  assert_tooltip (self, "Threads", 400 * TS_MS, "Stopped by GC: 1\n");
  assert_tooltip (self, "Threads", 400 * TS_MS, "Runnable: 0\n");
}

static void
test_runtime_threads_fold_away (void)
{
  g_autoptr (TsTestPicture) self = picture_new (ts_test_corpus_load ("ghc-9.0/blackhole.eventlog"));
  g_autoptr (TsFilter) filter = ts_filter_new (self->snapshot, NULL, "Manager", NULL, NULL);

  group (self, "a");
  assert_rows (self->tracks, "|Activity|main|owner|");
  group (self, "l");
  assert_rows (self->tracks, "|main|owner|reader-#|");
  self->view.scope.filter = filter;
  group (self, "a");
  assert_rows (self->tracks, "|TimerManager|");
}

/* Ten slices of 100 ms, each but for a microsecond. */
static void
test_slices_share_a_label (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (TsTestPicture) self = NULL;
  g_auto (TsHit) hit = ts_hit_empty ();

  ts_test_log_block (log, 3, 0);
  for (TsTime time = 0; time < TS_SECOND; time += 100 * TS_MS)
    ts_test_log_run (log, 7, time + TS_US, time + 100 * TS_MS, TS_STOP_YIELD);
  ts_test_log_end (log);
  self = picture_new (ts_test_log_load (log));
  group (self, "a");
  build (self, "Thread 7");
  g_assert_cmpuint (self->scene->labels->len, ==, 1);
  g_assert_cmpstr (g_array_index (self->scene->labels, TsLabel, 0).text, ==, "HEC 3");
  row (self, "Thread 7")
      ->class->hit (row (self, "Thread 7"), &self->view, (TsBox){ GUTTER, 0, WIDTH, 40 },
                    GUTTER + 50, 20, &hit);
  g_assert_cmpint (hit.kind, ==, TS_ITEM_RUN);
  g_assert_cmpuint (hit.cap, ==, 3);
}

static void
test_groups (void)
{
  g_autoptr (TsTestPicture) self =
      picture_new (ts_test_corpus_load ("ghc-9.0/many-threads.eventlog"));
  g_autoptr (TsFilter) filter = NULL;

  group (self, "a");
  assert_tooltip (self, "job-#", 0, "job-#: 5,000 threads");
  group (self, "mJOB-(\\d)");
  assert_rows (self->tracks, "|1|2|3|4|5|6|7|8|9|Other threads|");
  assert_tooltip (self, "1", 0, "1: 1,111 threads");
  assert_tooltip (self, "Other threads", 0, ": 6 threads");
  group (self, "n");
  assert_tooltip (self, "Other threads", 0, ": 4,756 threads");
  g_assert_null (ts_track_list_obtain (self->tracks, "group-("));
  g_assert_null (ts_track_list_obtain (self->tracks, "thread-0"));
  ts_track_list_obtain (self->tracks, "group-00$");
  prepare (self);
  assert_tooltip (self, "00$", 0, ": 50 threads");

  self->view.scope.filter = filter =
      ts_filter_new (self->snapshot, NULL, "job-[12]00$", NULL, NULL);
  group (self, "a");
  assert_rows (self->tracks, "|Activity|job-100|job-200|00$|Memory|");
  assert_tooltip (self, "00$", 0, ": 2 threads");
}

static void
test_layout (void)
{
  g_autoptr (TsTestPicture) self = picture_new (ts_test_corpus_load ("ghc-9.0/blackhole.eventlog"));
  g_autoptr (TsTrackList) copy = ts_track_list_new ();
  g_autoptr (GVariant) layout = NULL;
  g_autofree char *rows = NULL;

  group (self, "l");
  row (self, "owner")->is_pinned = TRUE;
  rows = list_rows (self->tracks);
  g_assert_null (strstr (rows, "HEC"));
  layout = g_variant_ref_sink (ts_track_list_save_layout (self->tracks));
  ts_track_list_load_layout (copy, layout);
  ts_track_list_update (copy, &self->view.scope);
  assert_rows (copy, rows);
  ts_thread_view_set_rule (copy, NULL);
  assert_rows (copy, "|HEC 0|HEC 1|owner|Memory|");
}

/* Thread 1 runs for 1 µs of a second on each capability. It wakes thread 2, and then migrates. */
static TsSnapshot *
load_brief_runs (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();

  ts_test_log_block (log, 0, 0);
  ts_test_log_event (log, TS_EVENT_RUN_THREAD, 100 * TS_MS, 1);
  ts_test_log_event (log, TS_EVENT_WAKE_THREAD, 100 * TS_MS + 500, 2, 1);
  ts_test_log_event (log, TS_EVENT_STOP_THREAD, 100 * TS_MS + TS_US, 1, TS_STOP_YIELD, 0);
  ts_test_log_event (log, TS_EVENT_MIGRATE_THREAD, 200 * TS_MS, 1, 1);
  ts_test_log_block (log, 1, 0);
  ts_test_log_run (log, 2, 0, TS_MS, TS_STOP_MVAR);
  ts_test_log_run (log, 1, 300 * TS_MS, 300 * TS_MS + TS_US, TS_STOP_FINISHED);
  ts_test_log_run (log, 2, 500 * TS_MS, TS_SECOND, TS_STOP_FINISHED);
  ts_test_log_end (log);
  return ts_test_log_load (log);
}

static gboolean
shows_selected (TsTestPicture *self, const char *id)
{
  g_autoptr (TsFrame) frame = ts_frame_new (&self->view);
  g_autoptr (TsScene) scene = ts_scene_new ();
  TsTrack *track = ts_track_list_find (self->tracks, id);

  track->class->build (track, frame, (TsBox){ GUTTER, 0, WIDTH, 40 }, scene);
  return ts_scene_shows (scene, self->theme.of[TS_COLOUR_SELECTED]);
}

static void
test_highlight (void)
{
  g_autoptr (TsTestPicture) self = picture_new (load_brief_runs ());

  /* Thread 1 runs for a microsecond on each capability, and thread 2 only on the second. */
  self->view.thread = 1;
  prepare (self);
  g_assert_true (shows_selected (self, "hec-0"));
  g_assert_true (shows_selected (self, "hec-1"));
  self->view.thread = 2;
  prepare (self);
  g_assert_false (shows_selected (self, "hec-0"));
  g_assert_true (shows_selected (self, "hec-1"));
}

static void
assert_one_arrow (TsTestPicture *self, TsColourId colour_id, double x)
{
  guint count = 0;

  build (self, NULL);
  for (guint i = 0; i < self->scene->lines->len; i++)
    {
      const TsLine *line = &g_array_index (self->scene->lines, TsLine, i);
      const TsPoint *points = &g_array_index (self->scene->points, TsPoint, line->first_point);

      if (line->pen.colour != self->theme.of[colour_id])
        continue;
      g_assert_cmpfloat_with_epsilon (points[0].x, GUTTER + x, 1);
      g_assert_true ((points[0].y < points[1].y) == (self->tracks->grouping == NULL));
      count++;
    }
  g_assert_cmpuint (count, ==, 1);
}

static void
test_arrows (void)
{
  g_autoptr (TsTestPicture) self = picture_new (load_brief_runs ());

  prepare (self);
  assert_one_arrow (self, TS_COLOUR_TICK_WAKE, 100);
  assert_one_arrow (self, TS_COLOUR_TICK_MIGRATE, 200);
  group (self, "a");
  assert_rows (self->tracks, "|Thread 2|Thread 1|");
  assert_one_arrow (self, TS_COLOUR_TICK_WAKE, 100);
  assert_tooltip (self, "Thread 2", 50 * TS_MS, "Woken by thread 1, on HEC 0");
}

static void
make_copies (const TsScope *scope, TsCacheEntry *entries, guint n_entries,
             GCancellable *cancellable)
{
  for (guint i = 0; i < n_entries; i++)
    entries[i] = (TsCacheEntry){ entries[i].key, g_strdup (entries[i].key), 100 };
}

static void
test_cache (void)
{
  static const TsProducer producer = { make_copies, g_free };
  static const char *const legend[] = { "a", "b", "c" };
  g_autoptr (TsTestPicture) self = picture_new (load_brief_runs ());
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (TsSnapshot) other = ts_test_log_load (log);
  g_autoptr (TsTrackCache) cache = ts_track_cache_new (200);

  for (gsize i = 0; i < G_N_ELEMENTS (legend); i++)
    {
      g_ptr_array_unref (ts_track_cache_begin (cache, &self->view.scope, FALSE));
      g_assert_null (ts_track_cache_get (cache, &producer, legend[i]));
      g_assert_true (ts_track_cache_fill (cache, NULL));
    }
  g_ptr_array_unref (ts_track_cache_begin (cache, &self->view.scope, FALSE));
  g_assert_null (ts_track_cache_get (cache, &producer, "a"));
  g_assert_cmpstr (ts_track_cache_get (cache, &producer, "b"), ==, "b");
  self->view.scope.snapshot = other;
  g_ptr_array_unref (ts_track_cache_begin (cache, &self->view.scope, FALSE));
  g_assert_false (ts_track_cache_fill (cache, NULL));
  g_assert_null (ts_track_cache_get (cache, &producer, "b"));
}

static void
test_few_capabilities_keep_their_names (void)
{
  g_autoptr (TsTestPicture) self = picture_new (ts_test_corpus_load ("ghc-9.0/spans.eventlog"));

  ts_row_layout_update (self->layout, self->tracks, self->view.fonts, 50);
  assert_rows (self->tracks, "|HEC 0|HEC 1|");
  for (guint i = 0; i < self->layout->rows->len; i++)
    if (ts_track_is_capability (ts_row_layout_at (self->layout, i)->track))
      g_assert_cmpfloat (ts_row_layout_at (self->layout, i)->height, >=,
                         self->layout->line_height - 1);
}

static gboolean
has_flush_key (TsTestPicture *self)
{
  g_autoptr (GArray) legend = NULL;

  prepare (self);
  legend = ts_track_list_legend (self->tracks, &self->theme);
  for (guint i = 0; i < legend->len; i++)
    if (g_str_equal (g_array_index (legend, TsLegendEntry, i).title, "Log flushed"))
      return TRUE;
  return FALSE;
}

static void
test_flush_key (void)
{
  g_autoptr (TsTestPicture) flushed =
      picture_new (ts_test_corpus_load ("ghc-9.6/flushed.eventlog"));
  g_autoptr (TsTestPicture) plain = NULL;

  plain = picture_new (ts_test_corpus_load ("ghc-9.0/spans.eventlog"));
  g_assert_true (has_flush_key (flushed));
  g_assert_false (has_flush_key (plain));
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/thread-rows/shares", test_shares);
  g_test_add_func ("/thread-rows/black-hole", test_black_hole);
  g_test_add_func ("/thread-rows/deadlock", test_deadlock);
  g_test_add_func ("/thread-rows/time-lost-to-gc", test_time_lost_to_gc);
  g_test_add_func ("/thread-rows/runtime-threads-fold-away", test_runtime_threads_fold_away);
  g_test_add_func ("/thread-rows/slices-share-a-label", test_slices_share_a_label);
  g_test_add_func ("/thread-rows/groups", test_groups);
  g_test_add_func ("/thread-rows/layout", test_layout);
  g_test_add_func ("/thread-rows/highlight", test_highlight);
  g_test_add_func ("/thread-rows/arrows", test_arrows);
  g_test_add_func ("/thread-rows/cache", test_cache);
  g_test_add_func ("/thread-rows/few-capabilities", test_few_capabilities_keep_their_names);
  g_test_add_func ("/thread-rows/flush-key", test_flush_key);
  return g_test_run ();
}
