/* Flame graphs: their layout, and the exports as xmllint and Chromium read them. */
#include "export/flame-graph.h"
#include "export/web.h"
#include "profile/flame-layout.h"
#include "support/files.h"
#include "support/run.h"

#define AWKWARD "</title></script><script>alert(1)</script>]]>\"'&\n\x01\xff\xef\xbf\xbf"
#define AWKWARD_SHOWN "</title></script><script>alert(1)</script>]]>\"'&␊␁\ufffd\ufffd"

enum
{
  MAIN = 1,
  ODD,
  GO,
  GO_AGAIN
};

static guint32
push (TsStacks *stacks, guint32 parent, const char *name)
{
  return ts_stacks_push (stacks, parent,
                         ts_stacks_add_site (stacks, ts_text (name), ts_text ("Main"),
                                             ts_text ("Main.hs:1:1"), TS_SITE_CODE));
}

/* main 10, main;AWKWARD 30, main;go 45, main;go;go 15 */
static TsProfile *
profile_new (void)
{
  g_autoptr (TsStacks) stacks = ts_stacks_new ();
  TsProfile *profile = ts_profile_new (stacks, TS_WEIGHT_SAMPLES, TS_RANGE_ALL);

  ts_profile_add (profile, push (stacks, TS_ROOT_NODE, "main"), 10);
  ts_profile_add (profile, push (stacks, MAIN, AWKWARD), 30);
  ts_profile_add (profile, push (stacks, MAIN, "go"), 45);
  ts_profile_add (profile, push (stacks, GO, "go"), 15);
  ts_profile_sum (profile);
  return profile;
}

static void
assert_layout (guint32 zoom, double least_width, const char *expected)
{
  g_autoptr (TsProfile) profile = profile_new ();
  g_auto (TsProfileTree) tree = ts_profile_tree (profile);
  g_autoptr (GArray) boxes = ts_flame_layout (profile, &tree, zoom, 200, least_width);
  g_autoptr (GString) seen = g_string_new (NULL);

  for (guint i = 0; i < boxes->len; i++)
    {
      const TsFlameBox *box = &g_array_index (boxes, TsFlameBox, i);

      g_string_append_printf (seen, "%u:%.0f+%.0f ", box->depth, box->x, box->width);
      g_assert_true (ts_flame_find_box (boxes, box->x + 1, box->depth) == box);
    }
  g_assert_cmpstr (seen->str, ==, expected);
}

static void
test_layout (void)
{
  assert_layout (TS_ROOT_NODE, 0, "0:0+200 1:0+200 2:0+120 3:0+30 2:120+60 ");
  assert_layout (TS_ROOT_NODE, 31, "0:0+200 1:0+200 2:0+120 2:120+60 ");
  assert_layout (GO, 31, "0:0+200 1:0+200 2:0+200 3:0+50 ");
}

static void
test_baseline (void)
{
  static const gint64 baseline[] = { 100, 100, 60, 20, 0 };
  g_autoptr (TsProfile) profile = profile_new ();
  guint32 grown = ts_flame_colour (profile, baseline, GO);
  guint32 shrunk = ts_flame_colour (profile, baseline, ODD);
  guint32 same = ts_flame_colour (profile, baseline, MAIN);

  g_assert_cmpuint (grown >> 16 & 255, >, grown & 255);
  g_assert_cmpuint (shrunk >> 16 & 255, <, shrunk & 255);
  g_assert_cmpuint (same >> 16 & 255, ==, same & 255);
}

static void
test_text_stays_text (void)
{
  g_autoptr (TsProfile) profile = profile_new ();
  g_autoptr (GString) svg = g_string_new (NULL);
  TsFlameLook look = TS_FLAME_LOOK_INIT;
  g_autofree char *path = NULL;
  g_autofree char *seen = NULL;

  look.title = look.subtitle = AWKWARD;
  ts_flame_graph_append (svg, profile, &look, TRUE);
  path = ts_test_write ("a.svg", svg->str, -1);
  seen = ts_test_take_output (ts_test_shell (
      "xmllint --xpath 'concat(//*[@class=\"title\"], //*[@data-weight=30]/*)' \"$1\"", path));
  ts_assert_contains (seen, AWKWARD_SHOWN AWKWARD_SHOWN "\nMain\nMain.hs:1:1\nTotal 30 samples");
}

/* The workload's notes give 2,874 samples, of which 1,548 are under hot. */
static void
test_command (void)
{
  const char *figures =
      "concat(/*/@width, ' ', //*[@data-depth=0]/@y, ' ', //*[@data-depth=0]/@data-weight, ' ',"
      " sum(//*[starts-with(*[1], 'hot\n')]/@data-weight))";
  g_autofree char *log = ts_test_corpus_path ("ghc-9.0/time-profile-threaded.eventlog");
  g_autoptr (TsTestRun) refused = ts_test_cli ("profile", "a", "--format=svg", "--width=0");
  g_autofree char *seen = NULL;

  g_assert_cmpint (refused->status, ==, 2);
  seen = ts_test_take_output (ts_test_shell (
      "\"$0\" profile \"$1\" --format svg --width 800 --inverted | xmllint --xpath \"$2\" -", log,
      figures));
  g_assert_cmpstr (g_strchomp (seen), ==, "800 98 2874 1548");
}

static void
test_in_browser (void)
{
  const char *browse =
      "HOME=\"$1.home\" chromium --headless --disable-gpu --disable-quic --no-first-run"
      " --disable-background-networking --disable-component-update --disable-sync"
      " $( ((EUID)) || echo --no-sandbox) --user-data-dir=\"$1.data\" --dump-dom \"file://$1\"";
  g_autoptr (TsProfile) profile = profile_new ();
  g_autoptr (GString) page = g_string_new (NULL);
  g_autofree char *driver =
      ts_test_read_text (TS_SOURCE_DIR "/tests/fixtures/drive-flame-graph.js");
  TsFlameLook look = TS_FLAME_LOOK_INIT;
  g_autofree char *path = NULL;
  g_autofree char *seen = NULL;

  ts_web_begin_page (page, AWKWARD);
  ts_flame_graph_append (page, profile, &look, FALSE);
  ts_flame_graph_append (page, profile, &look, FALSE);
  g_string_append_printf (page, "<script>%s</script>", driver);
  ts_web_end_page (page);
  path = ts_test_write ("a.html", page->str, -1);
  seen = ts_test_take_output (ts_test_shell (browse, path));
  ts_assert_contains (seen, "scripts 3\nwhole 100,100,60,15,30\n"
                            "go · Main · Main.hs:1:1 · Total 60 samples (60.0%) · "
                            "Self 45 samples (45.0%)\nzoomed 100,100,100,25 all › main › go\n"
                            "Matched: 60.0%\nMatched: 30.0%\n"
                            "reset 100,100,60,15,30\nkeys 100,100,100");
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/flame-graph/layout", test_layout);
  g_test_add_func ("/flame-graph/baseline", test_baseline);
  g_test_add_func ("/flame-graph/text-stays-text", test_text_stays_text);
  g_test_add_func ("/flame-graph/command", test_command);
  g_test_add_func ("/flame-graph/in-browser", test_in_browser);
  return g_test_run ();
}
