/* The verdict on two runs. The times are planted here, or are those of the .stats files. */
#include "support/files.h"
#include "support/log.h"
#include "support/run.h"

/* Each of @n_caps capabilities runs a thread for all of the @elapsed nanoseconds. */
static char *
save_run (const char *name, guint n_caps, guint64 elapsed)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();

  for (guint64 cap = 0; cap < n_caps; cap++)
    {
      ts_test_log_block (log, (guint16) cap, 0);
      ts_test_log_event (log, TS_EVENT_RUN_THREAD, 0, cap + 1);
      ts_test_log_event (log, TS_EVENT_MARKER, elapsed, "end");
    }
  ts_test_log_end (log);
  return ts_test_log_save (log, name);
}

static void
assert_verdict (const char *before, const char *after, const char *from, const char *verdict)
{
  g_autoptr (TsTestJson) json = ts_test_cli_json ("compare", before, after, "--from", from);
  g_autofree char *text =
      ts_test_take_output (ts_test_cli ("compare", before, after, "--from", from));

  g_assert_cmpstr (ts_test_json_string (json, "verdict"), ==, verdict);
  g_assert_true (g_str_has_prefix (text, verdict));
}

static void
test_sentence (void)
{
  g_autofree char *one = save_run ("one", 1, 1000000);
  g_autofree char *similar = save_run ("similar", 1, 1010000);
  g_autofree char *four = save_run ("four", 4, 800000);
  g_autofree char *killed = ts_test_corpus_path ("ghc-9.0/killed.eventlog");

  assert_verdict (one, four, "0s",
                  "1.25 times faster on 4 capabilities, running 3.2 times as long in all");
  assert_verdict (four, one, "0s", "1.25 times slower on 1 capability, running 68.8% less in all");
  assert_verdict (one, similar, "0s", "About as fast");
  assert_verdict (one, similar, "900us", "Whole runs: About as fast");
  assert_verdict (one, killed, "0s",
                  "One log ends before its run does, so their speeds cannot be compared");
}

static void
assert_line (const char *text, const char *label, const char *ending)
{
  const char *start = strstr (text, label);
  g_autofree char *line = NULL;

  g_assert_nonnull (start);
  line = g_strndup (start, strcspn (start, "\n"));
  g_assert_true (g_str_has_suffix (line, ending));
}

/* The later run has a nursery of 32 MiB, and so a larger heap and far less GC. */
static void
test_better_and_worse (void)
{
  g_autofree char *before = ts_test_corpus_path ("ghc-9.0/before.eventlog");
  g_autofree char *after = ts_test_corpus_path ("ghc-9.0/after.eventlog");
  g_autofree char *text = ts_test_take_output (ts_test_cli ("compare", before, after));

  assert_line (text, "times faster", "less in GC");
  assert_line (text, "Wall-clock time: Elapsed", "better");
  assert_line (text, "Wall-clock time: Outside pauses", "better");
  assert_line (text, "Heap: Largest heap", "worse");
  assert_line (text, "Heap: Allocated", "%");
  assert_line (text, "Wall-clock time: Events", "%");
  ts_assert_contains (text, " 32 MiB ");
  ts_assert_contains (text, "B/s ");
  g_assert_null (strstr (text, "Sparks"));
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/verdict/sentence", test_sentence);
  g_test_add_func ("/verdict/better-and-worse", test_better_and_worse);
  return g_test_run ();
}
