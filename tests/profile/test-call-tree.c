#include "base/units.h"
#include "profile/call-tree.h"
#include "profile/flat.h"
#include "render/charts/flame-graph.h"
#include "support/files.h"

/* Each stack is a word with a letter for each frame, and weighs 1. */
static TsCallTree *
calls_of (const char *words)
{
  g_autoptr (TsStacks) stacks = ts_stacks_new ();
  g_autoptr (TsProfile) profile = ts_profile_new (stacks, TS_WEIGHT_SAMPLES, TS_RANGE_ALL);
  guint32 node = TS_ROOT_NODE;

  for (const char *at = words; *at != '\0'; at++)
    {
      if (*at == ' ')
        {
          node = TS_ROOT_NODE;
          continue;
        }
      node = ts_stacks_push (stacks, node,
                             ts_stacks_add_site (stacks, (TsText){ at, 1 }, ts_text ("M"),
                                                 ts_text (""), TS_SITE_CODE));
      ts_profile_add (profile, node, at[1] == ' ' || at[1] == '\0');
    }
  ts_profile_sum (profile);
  return ts_call_tree_new (profile);
}

static guint32
node_at (const TsOutline *outline, guint row)
{
  return g_array_index (outline->rows, guint32, row);
}

static void
assert_rows (const TsOutline *outline, const char *expected)
{
  g_autoptr (GString) names = g_string_new (NULL);

  for (guint row = 0; row < outline->rows->len; row++)
    g_string_append (
        names, ts_stacks_site_of (outline->calls->profile->stacks, node_at (outline, row))->name);
  g_assert_cmpstr (names->str, ==, expected);
}

static void
test_outline (void)
{
  g_autoptr (TsCallTree) calls = calls_of ("xyz abc abc ade");
  g_autoptr (TsCallTree) later = calls_of ("ade ade ab xy q");
  g_autoptr (TsOutline) outline = ts_outline_new (calls, NULL);
  g_autoptr (TsOutline) kept = NULL;

  assert_rows (outline, "abcdx");
  ts_outline_set_open (outline, node_at (outline, 3), TRUE);
  assert_rows (outline, "abcdex");
  ts_outline_set_open (outline, node_at (outline, 0), FALSE);
  ts_outline_open_hot_path (outline, node_at (outline, 1));
  assert_rows (outline, "axyz");
  ts_outline_set_open (outline, node_at (outline, 0), TRUE);
  assert_rows (outline, "abcdexyz");

  kept = ts_outline_new (later, outline);
  assert_rows (kept, "adebqxy");
  g_assert_cmpint (ts_outline_find (kept, ts_call_tree_follow (later, calls->profile->stacks,
                                                               node_at (outline, 2))),
                   ==, 3);
}

static void
test_a_million_nodes (void)
{
  const guint side = 1000;
  g_autoptr (TsStacks) stacks = ts_stacks_new ();
  g_autoptr (TsProfile) profile = ts_profile_new (stacks, TS_WEIGHT_BYTES, TS_RANGE_ALL);
  g_autoptr (TsCallTree) calls = NULL;
  g_autoptr (TsOutline) outline = NULL;
  guint32 node = TS_ROOT_NODE;

  for (guint i = 0; i < side; i++)
    ts_stacks_add_site (stacks, ts_text (ts_format_count (i).text), ts_text (""), ts_text (""),
                        TS_SITE_CODE);
  for (guint level = 0; level < side; level++)
    {
      for (guint32 site = 2; site <= side; site++)
        ts_profile_add (profile, ts_stacks_push (stacks, node, site), site);
      node = ts_stacks_push (stacks, node, 1);
    }
  ts_profile_add (profile, node, 2 * (gint64) side);
  ts_profile_sum (profile);
  calls = ts_call_tree_new (profile);
  outline = ts_outline_new (calls, NULL);
  g_assert_cmpuint (outline->rows->len, ==, 1000000);
  g_assert_cmpint (ts_outline_find (outline, node), ==, side - 1);
  ts_outline_set_open (outline, node_at (outline, 1), FALSE);
  g_assert_cmpuint (outline->rows->len, ==, 2000);
}

static void
test_search_counts_a_stack_once (void)
{
  g_autoptr (TsCallTree) calls = calls_of ("abab ab c cb a");
  g_autoptr (TsSiteSearch) search = ts_site_search_new (calls->profile, " m.B ");

  g_assert_cmpint (search->weight, ==, 3);
}

static void
test_differential_graph (void)
{
  g_autoptr (TsCallTree) calls = calls_of ("a a a b b");
  g_autoptr (GArray) boxes = ts_flame_layout (calls->profile, &calls->tree, TS_ROOT_NODE, 500, 1);
  g_autoptr (TsFonts) fonts = ts_fonts_new_for_paper ();
  g_autoptr (TsScene) scene = ts_scene_new ();
  TsTheme theme = ts_theme_for_paper (TS_PALETTE_COLOUR);
  TsFlameGraph graph = { .profile = calls->profile,
                         .baseline = (const gint64[]){ 5, 1, 4 },
                         .boxes = boxes,
                         .area = { 0, 0, 500, 100 },
                         .theme = &theme,
                         .fonts = fonts };
  const TsFlameBox *box =
      ts_flame_graph_find (&graph, 310, 1.5 * ts_flame_graph_row_height (fonts));
  g_autofree char *text = ts_flame_graph_describe (&graph, box->node);
  const TsShape *shapes;

  g_assert_cmpstr (
      text, ==,
      "b\nM\nTotal: 2 samples, 40.0%\nSelf: 2 samples, 40.0%\nBaseline: 4 samples, 80.0%");
  ts_flame_graph_build (&graph, scene);
  shapes = &g_array_index (scene->shapes, TsShape, 0);
  g_assert_cmpuint (scene->shapes->len, ==, 3);
  g_assert_cmpuint (shapes[1].colour >> 16 & 0xff, >, shapes[1].colour & 0xff);
  g_assert_cmpuint (shapes[2].colour >> 16 & 0xff, <, shapes[2].colour & 0xff);
}

static void
test_search_takes_either_accent (void)
{
  g_autoptr (TsStacks) stacks = ts_stacks_new ();
  guint32 site = ts_stacks_copy_site (stacks, &(TsSite){ "caf\u00e9", "M", "" });
  g_autoptr (TsProfile) profile = ts_profile_new (stacks, TS_WEIGHT_SAMPLES, TS_RANGE_ALL);
  g_autoptr (TsSiteSearch) search = NULL;

  ts_profile_add (profile, ts_stacks_push (stacks, TS_ROOT_NODE, site), 7);
  ts_profile_sum (profile);
  search = ts_site_search_new (profile, "CAFE\u0301");
  g_assert_cmpint (search->weight, ==, 7);
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/call-tree/outline", test_outline);
  g_test_add_func ("/call-tree/a-million-nodes", test_a_million_nodes);
  g_test_add_func ("/call-tree/search-counts-a-stack-once", test_search_counts_a_stack_once);
  g_test_add_func ("/call-tree/differential-graph", test_differential_graph);
  g_test_add_func ("/call-tree/search-takes-either-accent", test_search_takes_either_accent);
  return g_test_run ();
}
