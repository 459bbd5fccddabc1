/* The right answers for recorded logs are those of tests/cases/README.md. */
#include "analysis/run/counters.h"
#include "analysis/run/summary.h"
#include "findings/finding.h"
#include "support/files.h"
#include "support/log.h"
#include "support/run.h"

#define MB G_GUINT64_CONSTANT (1000000)

/* The ids of the findings on memory, with their evidence and advice if @in_full. */
static char *
diagnose_memory (const TsSnapshot *snapshot, gboolean in_full)
{
  g_autoptr (TsFindings) findings = ts_diagnose (&(TsScope){ snapshot, TS_RANGE_ALL }, NULL);
  char *text = NULL;

  for (guint i = 0; i < findings->items->len; i++)
    {
      const TsFinding *finding = ts_findings_at (findings, i);

      if (finding->cause < TS_CAUSE_THREAD_LEAK || finding->cause > TS_CAUSE_HEAP_GROWTH)
        continue;
      ts_words_append (&text, finding->id);
      if (in_full)
        {
          ts_words_append (&text, finding->evidence);
          ts_words_append (&text, finding->advice);
        }
    }
  return text != NULL ? text : g_strdup ("");
}

static void
test_recorded (void)
{
  static const char *const cases[][3] = {
    { "service/warm.eventlog.xz", "", "" },
    { "service/healthy-hT.eventlog.xz", "", "" },
    { "ghc-j2.eventlog.xz", "", "" },
    { "service/threads-hT.eventlog.xz", "thread-leak",
      "“order-watcher-#” threads.*blocked in STM" },
    { "service/warmleak.eventlog.xz", "thread-leak",
      "8,527 .*blocks in use grew from 74 MB to 110 MB.*too few ran" },
    { "service/all-hi.eventlog.xz", "thread-leak heap-growth", "from 62.4 MB to 86.2 MB" },
    { "service/leak-hi.eventlog.xz", "heap-growth", "“thunk Int in recordOrder”.*in step" },
    { "thread-leak.eventlog.xz", "thread-leak", "without a label.*on an MVar.*labelThread" },
    { "deep-stack.eventlog.xz", "deep-stack", "foldl'" },
    { "thunks-hT.eventlog.xz", "heap-growth", "thunks such as “THUNK_1_0” take up to 141 MB" },
    { "thunks-often-hT.eventlog.xz", "deep-stack", "thunks such as “THUNK_1_0”.*strict fields" },
    { "pinned.eventlog.xz", "fragmentation", "ShortByteString" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (TsSnapshot) snapshot = ts_test_case_load (cases[i][0]);
      g_autofree char *ids = diagnose_memory (snapshot, FALSE);
      g_autofree char *text = diagnose_memory (snapshot, TRUE);

      g_assert_cmpstr (ids, ==, cases[i][1]);
      if (!g_regex_match_simple (cases[i][2], text, 0, 0))
        g_assert_cmpstr (text, ==, cases[i][2]);
    }
}

/* A run of a second, with the blocks in MB at each tenth of it, in a heap of @held. */
static void
assert_blocks (const guint blocks[9], guint64 held, const char *expected)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (TsSnapshot) snapshot = NULL;
  g_autofree char *ids = NULL;

  ts_test_log_block (log, 0, 0);
  for (gint64 i = 0; i < 10; i++)
    {
      if (i > 0)
        {
          ts_test_log_event (log, TS_EVENT_HEAP_SIZE, 100 * i * TS_MS, 0, held * MB);
          ts_test_log_event (log, TS_EVENT_BLOCKS_SIZE, 100 * i * TS_MS, 0, blocks[i - 1] * MB);
        }
      ts_test_log_run (log, 1, 100 * i * TS_MS, (100 * i + 100) * TS_MS, TS_STOP_YIELD);
    }
  snapshot = ts_test_log_load (log);
  ids = diagnose_memory (snapshot, FALSE);
  g_assert_cmpstr (ids, ==, expected);
}

static void
test_shapes (void)
{
  assert_blocks ((guint[]){ 200, 203, 206, 209, 212, 215, 218, 221, 224 }, 400, "heap-growth");
  /* A cache that fills, garbage that a major collection frees, and one step. */
  assert_blocks ((guint[]){ 100, 140, 180, 200, 200, 200, 200, 200, 200 }, 400, "");
  assert_blocks ((guint[]){ 100, 120, 140, 160, 180, 100, 120, 140, 160 }, 400, "");
  assert_blocks ((guint[]){ 100, 100, 100, 100, 150, 150, 150, 150, 150 }, 400, "");
  assert_blocks ((guint[]){ 300, 300, 20, 20, 20, 20, 20, 20, 20 }, 400, "fragmentation");
}

/* Every 10 ms a thread is forked, and blocks for @lifetime of them, or for ever if that is 0. */
static void
assert_threads (guint n_forked, guint lifetime, const char *expected)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (TsSnapshot) snapshot = NULL;
  g_autoptr (TsFigures) stats = NULL;
  g_autofree char *ids = NULL;
  gint64 n_alive = 1;

  ts_test_log_block (log, 0, 0);
  for (guint step = 0; step < 400; step++)
    {
      TsTime now = 10 * TS_MS * step;

      ts_test_log_run (log, 1, now, now + TS_MS, TS_STOP_YIELD);
      if (step < n_forked)
        ts_test_log_run (log, 10 + step, now + TS_MS, now + 2 * TS_MS, TS_STOP_STM);
      if (lifetime > 0 && step >= lifetime)
        ts_test_log_run (log, 10 + step - lifetime, now + 2 * TS_MS, now + 3 * TS_MS,
                         TS_STOP_FINISHED);
      n_alive += (step < n_forked) - (lifetime > 0 && step >= lifetime);
    }
  snapshot = ts_test_log_load (log);
  ids = diagnose_memory (snapshot, FALSE);
  stats = ts_stats_new (&(TsScope){ snapshot, { TS_SECOND, TS_TIME_MAX } });
  g_assert_cmpstr (ids, ==, expected);
  g_assert_cmpint (ts_figures_find (stats, "threads_alive")->value.integer, ==, n_alive);
}

static void
test_threads (void)
{
  assert_threads (400, 0, "thread-leak");
  assert_threads (90, 0, "");   /* a pool */
  assert_threads (400, 80, ""); /* open connections */
}

/* The figures are those of the first collection in service/warmleak, which also logs the blocks. */
static void
test_blocks_of_older_runtimes (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (TsSnapshot) snapshot = NULL;

  ts_test_log_block (log, 0, 0);
  ts_test_log_event (log, TS_EVENT_GC_START, 10);
  ts_test_log_event (log, TS_EVENT_GC_STATS, 20, 0, 0, TS_U64 (0), TS_U64 (0), TS_U64 (81920), 1,
                     TS_U64 (0), TS_U64 (0), TS_U64 (0));
  ts_test_log_event (log, TS_EVENT_GC_END, 30);
  ts_test_log_event (log, TS_EVENT_HEAP_SIZE, 40, 0, TS_U64 (10485760));
  snapshot = ts_test_log_load (log);
  g_assert_cmpint (ts_memory_peak (&(TsScope){ snapshot, TS_RANGE_ALL }, TS_MEMORY_BLOCKS).peak, ==,
                   10240000);
}

static void
test_unmeasured (void)
{
  g_autoptr (TsSnapshot) level = ts_test_case_load ("service/warm.eventlog.xz");
  g_autoptr (TsSnapshot) growing = ts_test_case_load ("service/warmleak.eventlog.xz");
  g_autoptr (TsSnapshot) measured = ts_test_case_load ("service/leak-hi.eventlog.xz");

  g_assert_false (ts_live_data_is_unmeasured (&(TsScope){ level, TS_RANGE_ALL }));
  g_assert_true (ts_live_data_is_unmeasured (&(TsScope){ growing, TS_RANGE_ALL }));
  g_assert_false (ts_live_data_is_unmeasured (&(TsScope){ measured, TS_RANGE_ALL }));
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/memory/recorded", test_recorded);
  g_test_add_func ("/memory/shapes", test_shapes);
  g_test_add_func ("/memory/threads", test_threads);
  g_test_add_func ("/memory/blocks-of-older-runtimes", test_blocks_of_older_runtimes);
  g_test_add_func ("/memory/unmeasured", test_unmeasured);
  return g_test_run ();
}
