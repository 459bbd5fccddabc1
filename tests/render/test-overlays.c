/* The ids of overlays, and the curves that they are drawn with. */
#include "render/canvas/curve.h"
#include "render/tracks/overlay-track.h"
#include "support/files.h"
#include "support/log.h"
#include "support/run.h"

static void
test_ids (void)
{
  static const char *const wrong[] = {
    "overlay-",       "overlay-heap+",        "overlay-heap+heap",     "overlay-heap.nothing",
    "overlay-heap-0", "overlay-allocation-x", "overlay-allocation-00", "overlay-allocation-4096",
  };
  g_autoptr (TsTrackList) list = ts_track_list_new ();
  TsTrack *track = ts_track_list_obtain (list, "overlay-heap+threads.blocked+allocation-3");

  g_assert_cmpstr (track->title, ==, "Memory + Blocked + Allocation 3");
  for (gsize i = 0; i < G_N_ELEMENTS (wrong); i++)
    g_assert_null (ts_track_list_obtain (list, wrong[i]));
}

/* With sixteen series at once, and no colour, no two curves look the same. */
static void
test_curves_differ (void)
{
  TsTheme theme = ts_theme_for_paper (TS_PALETTE_BLACK_AND_WHITE);
  g_autoptr (TsTrackList) list = ts_track_list_new ();
  g_autoptr (GHashTable) looks = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GArray) legend = NULL;

  ts_track_list_obtain (list, "overlay-threads+heap+allocation+spark-creation+spark-conversion");
  legend = ts_track_list_legend (list, &theme);
  g_assert_cmpuint (legend->len, ==, 16);
  for (guint i = 0; i < legend->len; i++)
    {
      const TsLegendEntry *key = &g_array_index (legend, TsLegendEntry, i);
      g_autoptr (TsScene) scene = ts_scene_new ();
      GString *look = g_string_new (NULL);

      g_assert_cmphex (key->colour, ==, 0xff000000);
      ts_curve_build_swatch ((TsBox){ 0, 0, 26, 10 }, key->colour, key->style, scene);
      for (guint k = 0; k < scene->shapes->len; k++)
        {
          TsBox box = g_array_index (scene->shapes, TsShape, k).box;

          g_string_append_printf (look, "%g %g %g,", box.x, box.width, box.height);
        }
      g_assert_true (g_hash_table_add (looks, g_string_free (look, FALSE)));
    }
}

static void
test_tooltip (void)
{
  TsTheme theme = ts_theme_for_paper (TS_PALETTE_COLOUR);
  g_autoptr (TsFonts) fonts = ts_fonts_new_for_paper ();
  g_autoptr (TsTrackList) list = ts_track_list_new ();
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (TsSnapshot) snapshot = NULL;
  g_auto (TsHit) hit = ts_hit_empty ();
  TsTrack *track = ts_track_list_obtain (list, "overlay-activity+heap.size");

  ts_test_log_block (log, 0, 0);
  ts_test_log_event (log, TS_EVENT_HEAP_SIZE, 10, 0, TS_U64 (1230000));
  ts_test_log_run (log, 1, 100, 1000, TS_STOP_FINISHED);
  ts_test_log_end (log);
  snapshot = ts_test_log_load (log);
  track->class->hit (track,
                     &(TsView){ .scope = { snapshot, TS_RANGE_ALL },
                                .viewport = { { 0, 1000 }, 0, 100, 1 },
                                .theme = &theme,
                                .fonts = fonts },
                     (TsBox){ 0, 0, 100, 50 }, 50, 25, &hit);
  ts_assert_contains (hit.text->str, "\nRunning: 1\nGC work: 0\nHeap size: 1.23");
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/overlays/ids", test_ids);
  g_test_add_func ("/overlays/curves-differ", test_curves_differ);
  g_test_add_func ("/overlays/tooltip", test_tooltip);
  return g_test_run ();
}
