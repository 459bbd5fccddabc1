/* The flame chart: its index against a naive scan, and its track against the workloads' README. */
#include "profile/flame-chart.h"
#include "render/tracks/row-layout.h"
#include "support/files.h"
#include "support/log.h"
#include "support/run.h"

#define INTERVAL 100

static gboolean
passes_through (const TsSampling *sampling, gsize sample, guint32 node)
{
  guint32 stack = g_array_index (ts_sampling_series (sampling, 0)->stacks, guint32, sample);

  while (stack > node)
    stack = ts_stacks_node (sampling->stacks, stack)->parent;
  return stack == node;
}

/* Long and short runs of stacks, with a rare gap. */
static TsSampling *
random_sampling (void)
{
  TsSampling *sampling = ts_sampling_new (TS_WEIGHT_SAMPLES);
  const TsSampleSeries *series = ts_sampling_add_series (sampling, g_strdup (""), 0);
  guint32 stack = 1;
  TsTime time = 0;

  for (int i = 0; i < 20; i++)
    ts_stacks_push (sampling->stacks, (guint32) g_test_rand_int_range (MIN (i, 1), i + 1),
                    ts_stacks_add_site (sampling->stacks, (TsText){ &"abcdefghijklmnopqrst"[i], 1 },
                                        ts_text (""), ts_text (""), TS_SITE_CODE));
  for (int i = 0; i < 5000; i++)
    {
      time += g_test_rand_int_range (0, 700) == 0 ? 10 * INTERVAL : INTERVAL;
      stack = g_test_rand_int_range (0, 40) == 0 ? (guint32) g_test_rand_int_range (1, 21) : stack;
      g_array_append_val (series->times, time);
      g_array_append_val (series->stacks, stack);
    }
  return sampling;
}

static void
test_runs (void)
{
  g_autoptr (TsSampling) sampling = random_sampling ();
  g_autoptr (TsFlameChart) chart = ts_flame_chart_new (sampling, &(TsScope){ 0 });
  const GArray *array = ts_sampling_series (sampling, 0)->times;
  const TsTime *times = &g_array_index (array, TsTime, 0);

  for (gsize sample = 0; sample < array->len; sample += 37)
    for (guint32 node = 1; node <= 20; node++)
      if (passes_through (sampling, sample, node))
        {
          TsSampleRun run = ts_flame_chart_find_run (chart, 0, sample, node);
          gsize first = sample;
          gsize end = sample + 1;

          while (first > 0 && times[first] - times[first - 1] == INTERVAL
                 && passes_through (sampling, first - 1, node))
            first--;
          while (end < array->len && times[end] - times[end - 1] == INTERVAL
                 && passes_through (sampling, end, node))
            end++;
          g_assert_cmpuint (run.first, ==, first);
          g_assert_cmpuint (run.end, ==, end);
          g_assert_cmpint (ts_flame_chart_get_range (chart, 0, run).start, ==,
                           times[first] - INTERVAL);
        }
}

static void
test_gaps (void)
{
  g_autoptr (TsSampling) sampling = random_sampling ();
  g_autoptr (TsFlameChart) chart = ts_flame_chart_new (sampling, &(TsScope){ 0 });
  const GArray *times = ts_sampling_series (sampling, 0)->times;
  gsize next = 0;

  for (TsTime time = 0; next < times->len; time += INTERVAL)
    {
      gboolean is_covered = g_array_index (times, TsTime, next) == time + INTERVAL;
      const TsTime edges[] = { time, time + INTERVAL };
      TsSampledShares shares = { 0 };
      gsize picked;

      ts_flame_chart_pick (chart, 0, edges, 1, &picked);
      ts_flame_chart_add_shares (chart, 0, edges, 1, &shares);
      g_assert_cmpuint (picked, ==, is_covered ? next : TS_NO_SAMPLE);
      g_assert_cmpfloat (shares.running, ==, is_covered);
      next += is_covered;
    }
}

/* The tooltip in the frame of @row, in a track that is @n_rows high. */
static char *
point_at (const TsSnapshot *snapshot, const char *id, TsTime time, double row, double n_rows)
{
  TsTheme theme = ts_theme_for_paper (TS_PALETTE_COLOUR);
  g_autoptr (TsFonts) fonts = ts_fonts_new_for_paper ();
  g_autoptr (TsTrackList) list = ts_track_list_new ();
  g_autoptr (TsRowLayout) row_layout = ts_row_layout_new ();
  g_autoptr (TsTrackCache) cache = ts_track_cache_new (G_MAXSIZE);
  g_auto (TsHit) hit = ts_hit_empty ();
  TsView view = { { snapshot, TS_RANGE_ALL },
                  { { 0, snapshot->span.end }, 0, 500, 1 },
                  &theme,
                  fonts,
                  .cache = cache };
  double line = ts_fonts_height (fonts) + 1;
  TsTrack *track;

  ts_track_list_update (list, &view.scope);
  ts_row_layout_update (row_layout, list, fonts, 500);
  ts_row_layout_prepare (row_layout, &view, NULL);
  track = ts_track_list_find (list, id);
  g_assert_true (ts_track_is_shown (track));
  track->class->hit (track, &view, (TsBox){ 0, 0, 500, n_rows * line + 2 },
                     ts_viewport_x (&view.viewport, time), (row + 0.5) * line, &hit);
  return g_strdup (hit.text->str);
}

static void
test_tooltips (void)
{
  static const struct
  {
    const char *id;
    TsTime time;
    double row;
    double n_rows;
    const char *parts[3];
  } cases[] = {
    { "profile-0", 500 * TS_MS, 0, 9, { "MAIN", "1,103 samples" } },
    { "profile-0", 500 * TS_MS, 4, 9, { "hot (Main)\ntime-profile.hs:", "519 samples" } },
    { "profile-0", 100 * TS_MS, 2, 9, { "setup (Main)", "244 samples" } },
    { "profile-0", 850 * TS_MS, 2, 3, { "warm (Main)\n", "175 samples", "Hidden below" } },
    { "activity", 500 * TS_MS, 0, 1, { "Running: 1" } },
  };
  g_autoptr (TsSnapshot) snapshot = ts_test_corpus_load ("ghc-9.0/time-profile.eventlog");

  for (gsize i = 0; snapshot != NULL && i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text =
          point_at (snapshot, cases[i].id, cases[i].time, cases[i].row, cases[i].n_rows);

      for (gsize k = 0; k < 3 && cases[i].parts[k] != NULL; k++)
        ts_assert_contains (text, cases[i].parts[k]);
    }
}

/* As with +RTS -l-a. */
static void
test_samples_alone (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (TsSnapshot) snapshot = NULL;
  g_autofree char *text = NULL;

  ts_test_log_block (log, TS_NO_CAP, 0);
  for (guint i = 2; i < 10; i++)
    ts_test_log_event (log, TS_EVENT_TIME_SAMPLE, TS_U64 (i / 2 * TS_MS), i % 2, TS_U64 (i / 2), 0);
  ts_test_log_end (log);
  snapshot = ts_test_log_load (log);
  text = point_at (snapshot, "profile-1", TS_MS, 0, 3);
  ts_assert_contains (text, "4 samples");
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/flame-chart/runs", test_runs);
  g_test_add_func ("/flame-chart/gaps", test_gaps);
  g_test_add_func ("/flame-chart/tooltips", test_tooltips);
  g_test_add_func ("/flame-chart/samples-alone", test_samples_alone);
  return g_test_run ();
}
