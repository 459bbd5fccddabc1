/* In black and white, what is drawn together has different dots. */
#include "render/heap-graph.h"
#include "render/raster.h"
#include "support/files.h"

static void
assert_new_pattern (guint32 *seen, TsColour grey)
{
  guint n_dots = 0;

  for (int i = 0; i < 16; i++)
    n_dots += ts_raster_is_inked (grey, i % 4, i / 4);
  g_assert_cmpuint (n_dots, >, 0);
  g_assert_cmphex (*seen & 1U << n_dots, ==, 0);
  *seen |= 1U << n_dots;
}

static void
test_usual_tracks (void)
{
  static const TsRole roles[] = { TS_ROLE_RUNNING,   TS_ROLE_GC_WORKING, TS_ROLE_GC_WAITING,
                                  TS_ROLE_GC_IDLE,   TS_ROLE_GC_DONE,    TS_ROLE_RUNNABLE,
                                  TS_ROLE_FOREIGN,   TS_ROLE_BLOCKED,    TS_ROLE_HEAP_LIVE,
                                  TS_ROLE_HEAP_SIZE, TS_ROLE_ALLOCATION, TS_ROLE_SPARK_OVERFLOWED };
  TsTheme theme = ts_theme_for_paper (TS_PALETTE_BLACK_AND_WHITE);
  guint32 seen = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (roles); i++)
    assert_new_pattern (&seen, theme.of[roles[i]]);
}

static void
test_heap_layers (void)
{
  TsTheme theme = ts_theme_for_paper (TS_PALETTE_BLACK_AND_WHITE);
  guint32 seen = 0;

  for (guint layer = 0; layer < 15; layer++)
    assert_new_pattern (&seen, ts_heap_graph_fill (&theme, 0xff306fc4, layer));
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/patterns/usual-tracks", test_usual_tracks);
  g_test_add_func ("/patterns/heap-layers", test_heap_layers);
  return g_test_run ();
}
