/* perf's rows and graphs, on built recordings, against what the test itself scheduled. */
#include "perf/load.h"
#include "render/tracks/graph.h"
#include "render/tracks/row-layout.h"
#include "render/tracks/track-layout.h"
#include "support/files.h"
#include "support/log.h"
#include "support/perf-file.h"
#include "support/run.h"

#define PID 100
#define ZERO 5000000 /* perf's first record, on its own clock */
#define LENGTH 20000
#define N_THREADS 3
#define WIDTH 200
#define MS 1000000

typedef struct
{
  TsSnapshot *snapshot;
  TsTheme theme;
  TsView view;
  TsTrackList *tracks;
  TsScene *scene;
} Picture;

static void
picture_init (Picture *picture, const TsTestPerf *perf, const TsSnapshot *log)
{
  g_autofree char *path = ts_test_perf_write (perf, "perf.data");
  g_autoptr (GError) error = NULL;
  TsSnapshot *snapshot = ts_perf_load (log, path, NULL, NULL, &error);

  g_assert_no_error (error);
  *picture = (Picture){ snapshot, ts_theme_for_paper (TS_PALETTE_COLOUR),
                        .tracks = ts_track_list_new (), ts_scene_new () };
  picture->view = (TsView){ { .snapshot = snapshot, .range = TS_RANGE_ALL },
                            { snapshot->span, 0, WIDTH, 1 },
                            &picture->theme,
                            ts_fonts_new_for_paper (),
                            .cache = ts_track_cache_new (TS_TRACK_CACHE_BUDGET) };
  g_ptr_array_unref (ts_track_cache_begin (picture->view.cache, &picture->view.scope, FALSE));
  ts_track_list_update (picture->tracks, &picture->view.scope);
}

static void
picture_clear (Picture *picture)
{
  ts_scene_free (picture->scene);
  ts_track_cache_free (picture->view.cache);
  ts_track_list_free (picture->tracks);
  ts_fonts_free (picture->view.fonts);
  ts_snapshot_unref (picture->snapshot);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Picture, picture_clear)

/* Returns the shares of the track's band, if it has one. */
static const float *
build (Picture *picture, const char *id)
{
  TsTrack *track = ts_track_list_obtain (picture->tracks, id);
  g_autoptr (TsFrame) frame = ts_frame_new (&picture->view);

  g_assert_nonnull (track);
  do
    {
      ts_scene_clear (picture->scene);
      track->class->build (track, frame, (TsBox){ 0, 0, WIDTH, 60 }, picture->scene);
    }
  while (ts_track_cache_fill (picture->view.cache, NULL));
  return (const float *) picture->scene->shares->data;
}

static void
assert_tooltip (Picture *picture, const char *id, double x, const char *expected)
{
  TsTrack *track = ts_track_list_obtain (picture->tracks, id);
  g_auto (TsHit) hit = ts_hit_empty ();

  build (picture, id);
  track->class->hit (track, &picture->view, (TsBox){ 0, 0, WIDTH, 60 }, x, 30, &hit);
  ts_assert_contains (hit.text->str, expected);
}

static TsTestPerf *
perf_new (void)
{
  TsTestPerf *perf = ts_test_perf_new (PID);

  ts_test_perf_event (perf, "cpu-clock:u");
  ts_test_perf_event (perf, "page-faults:u");
  return perf;
}

/* Threads take turns on CPU 0. @states gets each one's state in each nanosecond. */
static TsTestPerf *
schedule_at_random (guint8 states[N_THREADS][LENGTH])
{
  TsTestPerf *perf = perf_new ();

  for (int time = 0; time < LENGTH;)
    {
      guint32 thread = g_test_rand_int_range (0, N_THREADS);
      int end = time + g_test_rand_int_range (1, 300);
      gboolean is_preempted = g_test_rand_bit ();

      end = MIN (end, LENGTH);
      ts_test_perf_switch_in (perf, TS_AT (ZERO + time, PID + thread));
      ts_test_perf_switch_out (perf, TS_AT (ZERO + end, PID + thread), is_preempted);
      memset (states[thread] + time, TS_OS_ON_CPU, end - time);
      memset (states[thread] + end, is_preempted ? TS_OS_PREEMPTED : TS_OS_SLEEPING, LENGTH - end);
      time = end + g_test_rand_int_range (1, 100);
    }
  return perf;
}

static double
naive_share (const guint8 *states, const TsTime *edges, guint state)
{
  int count = 0;

  for (TsTime time = edges[0]; time < edges[1]; time++)
    count += states[time] == state;
  return count / (double) (edges[1] - edges[0]);
}

static double
at_least_a_pixel (double share)
{
  return share > 0 ? MAX (share, 1.0 / 60) : 0;
}

static void
check_columns (Picture *picture, guint8 states[N_THREADS][LENGTH])
{
  g_autoptr (TsFrame) frame = ts_frame_new (&picture->view);
  double expected[WIDTH][3] = { { 0 } };
  double use[WIDTH][2] = { { 0 } };
  const float *shares;

  for (guint thread = 0; thread < N_THREADS; thread++)
    {
      g_autofree char *id = g_strdup_printf ("os-thread-%u", PID + thread);

      shares = build (picture, id);
      for (guint i = 0; i < frame->n_columns * 3; i++)
        {
          double share = naive_share (states[thread], &frame->edges[i / 3], TS_OS_ON_CPU + i % 3);

          g_assert_cmpfloat_with_epsilon (shares[i], i % 3 == 0 ? at_least_a_pixel (share) : share,
                                          1e-6);
          expected[i / 3][i % 3] += share;
        }
    }
  shares = build (picture, "cpu-0");
  ts_graph_sample (ts_track_list_find (picture->tracks, "cpu-use")->data, frame, TS_NO_CAP,
                   (double *) use);
  for (gsize i = 0; i < frame->n_columns; i++)
    {
      g_assert_cmpfloat_with_epsilon (shares[i * 3], at_least_a_pixel (expected[i][0]), 1e-6);
      g_assert_cmpfloat_with_epsilon (use[i][0], expected[i][0], 1e-9);
      g_assert_cmpfloat_with_epsilon (use[i][1], expected[i][1], 1e-9);
    }
}

static void
test_shares_are_exact (void)
{
  static guint8 states[N_THREADS][LENGTH];
  g_autoptr (TsTestPerf) perf = schedule_at_random (states);
  g_auto (Picture) picture;

  picture_init (&picture, perf, NULL);
  for (int i = 0; i < 30; i++)
    {
      int end = (int) picture.snapshot->span.end;
      int start = g_test_rand_int_range (0, end - 1);

      check_columns (&picture, states);
      picture.view.viewport.range =
          (TsRange){ start, start + 1 + (g_test_rand_int_range (0, end - start) >> i % 8) };
    }
}

/* For 100 ms the first thread runs, and for 100 more the second has taken its CPU. */
static TsTestPerf *
take_turns (void)
{
  TsTestPerf *perf = perf_new ();

  ts_test_perf_comm (perf, TS_AT (ZERO, PID, 1), "prog", FALSE);
  ts_test_perf_switch_in (perf, TS_AT (ZERO, PID, 1));
  ts_test_perf_switch_out (perf, TS_AT (ZERO + 100 * MS, PID, 1), TRUE);
  ts_test_perf_switch_in (perf, TS_AT (ZERO + 100 * MS, PID + 1, 1));
  ts_test_perf_comm (perf, TS_AT (ZERO + 100 * MS, PID + 1, 1), "100%s\nw", FALSE);
  ts_test_perf_switch_out (perf, TS_AT (ZERO + 200 * MS, PID + 1, 1), FALSE);
  return perf;
}

static void
test_tooltips (void)
{
  g_autoptr (TsTestPerf) perf = take_turns ();
  g_auto (Picture) picture;

  picture_init (&picture, perf, NULL);
  assert_tooltip (&picture, "os-thread-100", 50, "OS thread 100 prog\nOn CPU 1\nFor 100 ms");
  assert_tooltip (&picture, "os-thread-100", 150, "Preempted\nFor 100 ms");
  assert_tooltip (&picture, "os-thread-101", 50, "Not alive");
  assert_tooltip (&picture, "cpu-1", 50, "CPU 1\n100 prog\nFor 100 ms");
  assert_tooltip (&picture, "cpu-1", 150, "CPU 1\n101 100%s");
  assert_tooltip (&picture, "cpu-use", 150, "Preempted: 1\nOn a CPU: 1");
  g_assert_null (ts_track_list_find (picture.tracks, "perf-gaps"));
}

static void
test_counters (void)
{
  g_autoptr (TsTestPerf) perf = perf_new ();
  g_auto (Picture) picture;

  /* Two threads run throughout, sampled almost together, and one faults 5 times a millisecond. */
  for (guint64 time = ZERO; time <= ZERO + 200 * MS; time += MS)
    {
      ts_test_perf_sample (perf, TS_AT (time, PID), MS, (guint64[]){ 1 }, 1);
      ts_test_perf_sample (perf, TS_AT (time, PID, .event = 1), 5, (guint64[]){ 1 }, 1);
      ts_test_perf_sample (perf, TS_AT (time + 10, PID + 1, 1), MS, (guint64[]){ 1 }, 1);
    }
  picture_init (&picture, perf, NULL);
  g_assert_true (ts_track_is_shown (ts_track_list_find (picture.tracks, "counter-page-faults")));
  picture.view.viewport.range = (TsRange){ 50 * MS + 5, 50 * MS + 5 + WIDTH };
  assert_tooltip (&picture, "counter-page-faults", 0, "page-faults: 5 k/s");
  assert_tooltip (&picture, "overlay-counter-cpu-clock+counter-page-faults", 0,
                  "cpu-clock: 2\npage-faults: 5 k/s");
  assert_tooltip (&picture, "overlay-counter-cycles+cpu-use.on-cpu", 0, "Incomplete");
}

static void
test_gaps (void)
{
  g_autoptr (TsTestPerf) perf = perf_new ();
  g_auto (Picture) picture;
  const TsShape *mark;

  ts_test_perf_switch_in (perf, TS_AT (ZERO, PID));
  ts_test_perf_lost (perf, TS_AT (ZERO + 50 * MS, PID), 7);
  ts_test_perf_lost (perf, TS_AT (ZERO + 50 * MS + 1, PID), 5);
  ts_test_perf_throttle (perf, TS_AT (ZERO + 100 * MS, PID), TRUE);
  ts_test_perf_throttle (perf, TS_AT (ZERO + 130 * MS, PID), FALSE);
  ts_test_perf_switch_out (perf, TS_AT (ZERO + 200 * MS, PID), FALSE);
  picture_init (&picture, perf, NULL);
  assert_tooltip (&picture, "perf-gaps", 50, "lost 12 records");
  assert_tooltip (&picture, "perf-gaps", 115, "throttled sampling here, for 30.0 ms");
  for (guint i = 0; i < WIDTH; i++)
    g_assert_cmpint (g_array_index (picture.scene->colours, TsColour, i) != 0, ==,
                     i >= 100 && i < 130);
  assert_tooltip (&picture, "os-thread-100", 50, "lost 12 records");
  mark = &g_array_index (picture.scene->shapes, TsShape, picture.scene->shapes->len - 1);
  g_assert_cmphex (mark->colour, ==, picture.theme.of[TS_COLOUR_LOST]);
  g_assert_true (ts_box_contains (mark->box, 50, 0));
}

static void
test_thousands_of_threads (void)
{
  g_autoptr (TsTestPerf) perf = perf_new ();
  g_autoptr (TsRowLayout) row_layout = ts_row_layout_new ();
  g_autoptr (TsFrame) frame = NULL;
  g_auto (Picture) picture;

  for (guint32 i = 0; i < 3000; i++)
    {
      ts_test_perf_switch_in (perf, TS_AT (ZERO + i * 4000, PID + i));
      ts_test_perf_switch_out (perf, TS_AT (ZERO + i * 4001 + 1, PID + i), FALSE);
    }
  picture_init (&picture, perf, NULL);
  g_assert_true (ts_track_is_shown (ts_track_list_find (picture.tracks, "os-thread-3068")));
  g_assert_false (ts_track_is_shown (ts_track_list_find (picture.tracks, "os-thread-3067")));

  /* With all of them shown, only those in view are built. */
  for (guint i = 0; i < picture.tracks->tracks->len; i++)
    ts_track_list_at (picture.tracks, i)->visibility = TS_TRACK_SHOWN;
  frame = ts_frame_new (&picture.view);
  ts_row_layout_update (row_layout, picture.tracks, picture.view.fonts, 300);
  ts_row_layout_build (row_layout, frame, (TsBox){ 0, 0, WIDTH, 300 }, 20000, picture.scene);
  g_assert_cmpuint (row_layout->rows->len, >, 3000);
  g_assert_cmpuint (picture.scene->shares->len, <=, 40 * 3 * WIDTH);
}

/* A layout from before the recording was added keeps its choices, and hides nothing new. */
static void
test_old_layout (void)
{
  g_autoptr (GVariant) layout = g_variant_ref_sink (g_variant_new_parsed (
      "[{'id': <'hec-0'>, 'height': <50>}, {'id': <'activity'>, 'shown': <false>}]"));
  g_autoptr (TsTestPerf) perf = take_turns ();
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (TsSnapshot) bare = NULL;
  g_autoptr (GString) shown = g_string_new (NULL);
  g_auto (Picture) picture;

  ts_test_log_block (log, 0, 0);
  ts_test_log_run (log, 1, 0, TS_U64 (200) * MS, 3);
  ts_test_log_end (log);
  bare = ts_test_log_load (log);
  picture_init (&picture, perf, bare);
  ts_track_list_load_layout (picture.tracks, layout);
  for (guint i = 0; i < picture.tracks->tracks->len; i++)
    if (ts_track_is_shown (ts_track_list_at (picture.tracks, i)))
      g_string_append_printf (shown, "%s ", ts_track_list_at (picture.tracks, i)->id);
  g_assert_cmpstr (shown->str, ==, "hec-0 cpu-use cpu-1 os-thread-100 os-thread-101 ");
  g_assert_cmpint (ts_track_list_find (picture.tracks, "hec-0")->height, ==, 50);
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/perf-tracks/shares-are-exact", test_shares_are_exact);
  g_test_add_func ("/perf-tracks/tooltips", test_tooltips);
  g_test_add_func ("/perf-tracks/counters", test_counters);
  g_test_add_func ("/perf-tracks/gaps", test_gaps);
  g_test_add_func ("/perf-tracks/thousands-of-threads", test_thousands_of_threads);
  g_test_add_func ("/perf-tracks/old-layout", test_old_layout);
  return g_test_run ();
}
