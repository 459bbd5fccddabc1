/* Without colour, each series has a pattern or a grey of its own. */
#include "render/canvas/pattern.h"
#include "render/charts/heap-graph.h"
#include "support/files.h"

#define N_LAYERS 26

/* The same wherever the tile begins, since the eye cannot tell that. */
static guint
shape_of (TsColour grey)
{
  guint least = G_MAXUINT;

  for (int shift = 0; shift < TS_PATTERN_DOTS; shift++)
    {
      guint dots = 0;

      for (int i = 0; i < TS_PATTERN_DOTS; i++)
        dots =
            dots << 1
            | ts_pattern_is_inked (grey, i + shift, i / TS_PATTERN_SIDE + shift / TS_PATTERN_SIDE);
      least = MIN (least, dots);
    }
  return least;
}

static void
assert_new_pattern (GHashTable *seen, TsColour grey)
{
  g_assert_true (g_hash_table_add (seen, GUINT_TO_POINTER (shape_of (grey))));
}

static void
assert_all_differ (TsTheme theme)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);

  assert_new_pattern (seen, theme.of[TS_COLOUR_BACKGROUND]);
  for (TsColourId colour_id = TS_COLOUR_RUNNING; colour_id <= TS_COLOUR_COUNTER; colour_id++)
    if (colour_id != TS_COLOUR_SPARK_USED) /* which is solid, as running is */
      assert_new_pattern (seen, theme.of[colour_id]);
  for (guint layer = 0; layer < N_LAYERS; layer++)
    assert_new_pattern (seen, ts_heap_graph_fill (&theme, 0xff306fc4, layer));
}

static void
test_on_paper (void)
{
  assert_all_differ (ts_theme_for_paper (TS_PALETTE_BLACK_AND_WHITE));
}

static void
test_on_black (void)
{
  assert_all_differ (ts_theme_new (TS_PALETTE_BLACK_AND_WHITE, 0xffffffff, 0xff000000, 0xffffffff));
}

static void
test_grey_heap_layers (void)
{
  TsTheme theme = ts_theme_for_paper (TS_PALETTE_GREY);

  for (guint layer = 1; layer < 13; layer++)
    for (guint other = 0; other < layer; other++)
      g_assert_cmpint (abs ((int) (ts_heap_graph_fill (&theme, 0xff306fc4, layer) & 0xff)
                            - (int) (ts_heap_graph_fill (&theme, 0xff306fc4, other) & 0xff)),
                       >=, other + 1 == layer ? 64 : 16);
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/patterns/on-paper", test_on_paper);
  g_test_add_func ("/patterns/on-black", test_on_black);
  g_test_add_func ("/patterns/grey-heap-layers", test_grey_heap_layers);
  return g_test_run ();
}
