/* Expected values are from the workloads' README, and the runtime's .stats, .prof and .hp files. */
#include <stdlib.h>

#include "export/metrics.h"
#include "index/loader.h"
#include "support/files.h"
#include "support/log.h"
#include "support/run.h"

/* The weight of the folded stacks that match @pattern. */
static double
weigh (const char *log, const char *event, const char *pattern)
{
  g_autofree char *path = ts_test_corpus_path (log);
  g_autofree char *folded =
      ts_test_cli_output ("profile", "--event", event, "--format", "folded", path);
  g_auto (GStrv) lines = g_strsplit (folded, "\n", -1);
  double sum = 0;

  for (char **line = lines; **line != '\0'; line++)
    if (g_pattern_match_simple (pattern, *line))
      sum += g_ascii_strtod (strrchr (*line, ' '), NULL);
  return sum;
}

static void
test_time (void)
{
  const char *log = "ghc-9.0/mvar-contention.eventlog";
  const char *stm = "ghc-9.0/stm-retry.eventlog";

  g_assert_cmpfloat (weigh ("ghc-9.6/flushed.eventlog", "cpu", "*"), ==, 3144 - 3);
  g_assert_cmpfloat_with_epsilon (weigh (log, "wall", "worker-#;Running *"), 4 * 0.25e9, 0.04e9);
  g_assert_cmpfloat_with_epsilon (weigh (log, "lock", "worker-#;*"), 4 * 0.76e9, 0.04e9);
  /* The README counts until the thread runs again. */
  g_assert_cmpfloat_with_epsilon (weigh (stm, "lock", "consumer-#;*STM *")
                                      + weigh (stm, "wall", "consumer-#;Runnable *"),
                                  0.94e9 + 0.91e9 + 0.93e9, 0.02e9);
}

static gint64
read_allocated (const char *path)
{
  g_autofree char *stats = ts_test_sibling (path, ".stats");
  g_autofree char *text = ts_test_read_text (stats);
  g_autoptr (GString) digits = g_string_new_len (text, strstr (text, " bytes allocated") - text);

  g_string_replace (digits, ",", "", 0);
  return strtoll (strrchr (digits->str, ' '), NULL, 10);
}

static void
test_alloc (void)
{
  const char *log = "ghc-9.0/mvar-contention.eventlog";
  g_autofree char *path = ts_test_corpus_path (log);

  g_assert_cmpfloat (weigh (log, "alloc", "allocation (estimate);*"), ==, read_allocated (path));
  g_assert_cmpfloat (weigh (log, "alloc", "*;worker-# *"), >,
                     0.99 * (double) read_allocated (path));
}

static void
test_heap (void)
{
  static const char script[] =
      "awk '/^BEGIN_SAMPLE/ { fresh = 1 } /\\t/ { n += fresh; fresh = 0 }"
      " $1 == \"THUNK\" { sum += $2 } END { printf \"%.0f\", sum / n }' \"$1\"";
  g_autofree char *hp = ts_test_corpus_path ("ghc-9.0/heap-profile-type.hp");
  g_autofree char *mean = ts_test_take_output (ts_test_shell (script, hp));

  g_assert_cmpfloat (g_ascii_strtod (mean, NULL), >, 0);
  g_assert_cmpfloat_with_epsilon (weigh ("ghc-9.0/heap-profile-type.eventlog", "heap", "THUNK *"),
                                  g_ascii_strtod (mean, NULL), 1.5);
}

static void
test_lacking (void)
{
  static const char *const cases[][2] = { { "cpu", "+RTS -p" },
                                          { "heap", "-hT" },
                                          { "x", "wall" } };
  g_autofree char *path = ts_test_corpus_path ("ghc-9.0/healthy.eventlog");

  for (gsize i = 0; path != NULL && i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (TsTestRun) run = ts_test_cli ("profile", "--event", cases[i][0], path);

      g_assert_cmpint (run->status, ==, i < 2 ? 1 : 2);
      ts_assert_contains (run->err, cases[i][1]);
    }
}

/* Counting a log as it comes must equal counting it at once. */
static void
test_metrics (void)
{
  g_autofree char *path = ts_test_corpus_path ("ghc-9.6/flushed.eventlog");
  g_autoptr (GBytes) bytes = ts_test_read_bytes (path);
  g_autoptr (TsLoader) loader = ts_loader_new ();
  g_autoptr (TsTotals) gradual = ts_totals_new ();
  g_autoptr (TsTotals) sudden = ts_totals_new ();
  g_autoptr (GString) actual = g_string_new (NULL);
  g_autoptr (GString) expected = g_string_new (NULL);
  g_autoptr (TsSnapshot) whole = NULL;
  g_autofree char *allocated = NULL;

  for (gsize at = 0, size = g_bytes_get_size (bytes); at < size; at += 9973)
    {
      g_autoptr (TsSnapshot) snapshot = ts_loader_snapshot (loader);

      ts_totals_prepare_drop (gradual, snapshot, MAX (0, snapshot->span.end - 1500 * TS_MS));
      g_assert_true (ts_loader_push (loader, (const guint8 *) g_bytes_get_data (bytes, NULL) + at,
                                     MIN (9973, size - at), NULL));
    }
  g_assert_true (ts_loader_finish (loader, NULL, NULL));
  whole = ts_loader_snapshot (loader);
  ts_totals_update (gradual, whole);
  ts_totals_update (sudden, whole);
  ts_metrics_append (gradual, actual);
  ts_metrics_append (sudden, expected);
  ts_assert_same_lines (actual->str, expected->str);
  allocated =
      g_strdup_printf ("\nghc_allocated_bytes_total %" G_GINT64_FORMAT "\n", read_allocated (path));
  ts_assert_contains (actual->str, allocated);
}

static void
test_lost_stop (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autofree char *path = NULL;
  g_autofree char *folded = NULL;

  ts_test_log_block (log, 0, 0);
  ts_test_log_event (log, TS_EVENT_THREAD_LABEL, 50, 1, "first");
  ts_test_log_event (log, TS_EVENT_THREAD_LABEL, 50, 2, "second");
  ts_test_log_event (log, TS_EVENT_RUN_THREAD, 100, 1);
  ts_test_log_run (log, 2, 200, 500, TS_STOP_FINISHED);
  ts_test_log_event (log, TS_EVENT_HEAP_ALLOCATED, 600, 0, TS_U64 (4000));
  ts_test_log_end (log);
  path = ts_test_log_save (log, "a.eventlog");
  folded = ts_test_cli_output ("profile", "--event", "alloc", "--format", "folded", path);
  ts_assert_contains (folded, ";first 1000\n");
  ts_assert_contains (folded, ";second 3000\n");
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/profile-events/time", test_time);
  g_test_add_func ("/profile-events/alloc", test_alloc);
  g_test_add_func ("/profile-events/heap", test_heap);
  g_test_add_func ("/profile-events/lacking", test_lacking);
  g_test_add_func ("/profile-events/metrics", test_metrics);
  g_test_add_func ("/profile-events/lost-stop", test_lost_stop);
  return g_test_run ();
}
