/* Comparing two runs. The figures are those of before.stats and after.stats, or are planted. */
#include "compare/alignment.h"
#include "compare/differences.h"
#include "compare/profile-difference.h"
#include "support/files.h"
#include "support/log.h"
#include "support/run.h"

static TsTestRun *
compare (const char *before, const char *after, const char *option, const char *value)
{
  g_autofree char *first = g_strdup_printf ("ghc-9.0/%s.eventlog", before);
  g_autofree char *second = g_strdup_printf ("ghc-9.0/%s.eventlog", after);
  g_autofree char *first_path = ts_test_corpus_path (first);
  g_autofree char *second_path = ts_test_corpus_path (second);

  return ts_test_cli ("compare", first_path, second_path, option, value);
}

static TsTestJson *
find_row (TsTestJson *json, const char *part, const char *key)
{
  for (gsize i = 0; i < ts_test_json_length (json, part); i++)
    if (g_str_equal (ts_test_json_string (ts_test_json_item (json, part, i), "key"), key))
      return ts_test_json_item (json, part, i);
  g_error ("no %s", key);
}

static void
test_against_stats (void)
{
  static const struct
  {
    const char *key;
    gint64 before, after;
  } expected[] = {
    { "bytes_allocated", 250399792, 250172560 }, { "gc.bytes_copied", 246137768, 6829200 },
    { "max_live_bytes", 3673888, 3257760 },      { "gc.collections", 2099, 4 },
    { "gc.generations.1.collections", 72, 2 },
  };
  g_autoptr (TsTestJson) json = NULL;
  g_autofree char *csv = NULL;

  json = ts_test_take_json (compare ("before", "after", "--json", NULL));
  for (gsize i = 0; i < G_N_ELEMENTS (expected); i++)
    {
      TsTestJson *row = find_row (json, "summary", expected[i].key);

      g_assert_cmpint (ts_test_json_int (row, "before"), ==, expected[i].before);
      g_assert_cmpint (ts_test_json_int (row, "after"), ==, expected[i].after);
      g_assert_cmpint (ts_test_json_int (row, "change"), ==,
                       expected[i].after - expected[i].before);
      g_assert_cmpfloat_with_epsilon (ts_test_json_double (row, "relative_change"),
                                      (double) expected[i].after / expected[i].before - 1, 1e-6);
    }
  csv = ts_test_take_output (compare ("before", "after", "--csv", NULL));
  ts_assert_contains (csv, "\ngc.bytes_copied,246137768,6829200,-239308568,-0.972");
}

static void
test_budgets (void)
{
  static const struct
  {
    const char *condition;
    int status;
    const char *message;
  } cases[] = {
    { "gc.pause_ns.max > +10%", 3, "too much" },
    { "gc.pause_ns.max>+1 MS", 3, "too much" },
    { "gc.pause_ns.max > +50ms", 0, "" },
    { "gc.collections > -99%", 0, "" },
    { " gc.collections < −2000 ", 3, "from 2,099 to 4 (-2,095, -99.8%), which is 95 too little" },
    { "gc.collections > 4", 0, "" },
    { "gc.collections >= 4", 3, "failed" },
    { "bytes_allocated > 200MB", 3, "50.2 MB too much" },
    { "bytes_allocated > 239 mib", 0, "" },
    { "bytes_allocated > 1TB", 0, "" },
    { "bytes_allocated > 200.\tMB", 3, "50.2 MB too much" },
    { "bytes_allocated > 200M", 2, "is a size" },
    { "gc.collections > 5k", 2, "not a condition" },
    { "productivity < 80%", 0, "" },
    { "productivity < 95%", 3, "too little" },
    { "productivity > +0.1", 3, "from 37.9% to 88.2% (+50.3 points, +132.8%)" },
    { "productivity < 80", 2, "a share" },
    { "gc.pause_ns.mux > +10%", 2, "gc.pause_ns.max" },
    { "gc.pause_ns.max > 10%", 2, "needs a sign" },
    { "gc.pause_ns.max > 10MB", 2, "is a time" },
    { "gc.pause_ns.max > nan", 2, "not a condition" },
    { "gc.pause_ns.max > 1.2.3ms", 2, "not a condition" },
    { "gc.pause_ns.max", 2, "not a condition" },
    { "", 2, "not a condition" },
    { "gc.nonmoving_syncs.max_ns > 1ms", 1, "did not record" },
    { "spans.a>b.total_ns > +1%", 2, "“spans.a>b.total_ns”" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (TsTestRun) run = compare ("before", "after", "--fail-if", cases[i].condition);

      g_test_message ("%s", cases[i].condition);
      ts_assert_contains (run->err, cases[i].message);
      g_assert_cmpint (run->status, ==, cases[i].status);
    }
}

static void
test_growth_from_nothing (void)
{
  g_autoptr (TsTestRun) run = NULL;

  run = compare ("before", "sparks-overflow", "--fail-if", "sparks.overflowed > +1000%");
  g_assert_cmpint (run->status, ==, 3);
}

static void
test_bands (void)
{
  g_autoptr (TsTestJson) json = NULL;
  TsTestJson *largest;

  json = ts_test_take_json (compare ("before", "heap-profile-type", "--json", NULL));
  largest = ts_test_json_item (json, "bands", 0);
  g_assert_true (ts_test_json_is_null (largest, "before"));
  g_assert_cmpfloat_with_epsilon (ts_test_json_int (largest, "after"), 5.47e6, 1e4);
}

/* A thread labelled "worker-1" runs for @length from 1000, within a span "job". */
static TsTestLog *
log_new (guint64 length)
{
  TsTestLog *log = ts_test_log_new ();

  ts_test_log_block (log, 0, 0);
  ts_test_log_event (log, TS_EVENT_CREATE_THREAD, 900, 1);
  ts_test_log_event (log, TS_EVENT_THREAD_LABEL, 900, 1, "worker-1");
  ts_test_log_event (log, TS_EVENT_RUN_THREAD, 1000, 1);
  ts_test_log_event (log, TS_EVENT_USER_MESSAGE, 1100, "START job");
  ts_test_log_event (log, TS_EVENT_MARKER, 1000 + length / 2, "half");
  ts_test_log_event (log, TS_EVENT_USER_MESSAGE, 900 + length, "STOP job");
  ts_test_log_event (log, TS_EVENT_STOP_THREAD, 1000 + length, 1, 5, 0);
  ts_test_log_end (log);
  return log;
}

static void
assert_change (TsTestJson *json, const char *part, const char *key, gint64 change)
{
  g_assert_cmpint (ts_test_json_int (find_row (json, part, key), "change"), ==, change);
}

static void
test_names_and_markers (void)
{
  g_autoptr (TsTestLog) before = log_new (1000);
  g_autoptr (TsTestLog) after = log_new (3000);
  g_autofree char *first = ts_test_log_save (before, "before");
  g_autofree char *second = ts_test_log_save (after, "after");
  g_autoptr (TsTestJson) whole = ts_test_cli_json ("compare", first, second);
  g_autoptr (TsTestJson) half = ts_test_cli_json ("compare", first, second, "--start", "half");
  g_autoptr (TsTestRun) outside =
      ts_test_cli ("compare", first, second, "--from", "1s", "--fail-if", "events > 1");
  g_autoptr (TsSnapshot) earlier = ts_test_log_load (before);
  g_autoptr (TsSnapshot) later = ts_test_log_load (after);
  g_autoptr (GArray) alignments = ts_alignments_new (earlier, later, NULL);

  assert_change (whole, "threads", "threads.worker-#.running_ns", 2000);
  assert_change (whole, "spans", "spans.job.total_ns", 2000);
  assert_change (half, "threads", "threads.worker-#.running_ns", 1000);
  g_assert_cmpint (outside->status, ==, 1);
  g_assert_cmpuint (alignments->len, ==, 1);
  g_assert_cmpint (g_array_index (alignments, TsAlignment, 0).offset, ==, 1000);
}

static char *
save_spans (const char *const *names)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();

  ts_test_log_block (log, 0, 0);
  ts_test_log_event (log, TS_EVENT_RUN_THREAD, 0, 1);
  for (guint64 i = 0; names[i] != NULL; i++)
    {
      g_autofree char *start = g_strconcat ("START ", names[i], NULL);
      g_autofree char *stop = g_strconcat ("STOP ", names[i], NULL);

      ts_test_log_event (log, TS_EVENT_USER_MESSAGE, 100 * i, start);
      ts_test_log_event (log, TS_EVENT_USER_MESSAGE, 100 * i + 50, stop);
    }
  ts_test_log_end (log);
  return ts_test_log_save (log, "spans");
}

static void
test_awkward_names (void)
{
  g_autofree char *path = save_spans ((const char *[]){ "a.count.b", "a", "日本", "abcd", NULL });
  g_autoptr (TsTestRun) dotted =
      ts_test_cli ("compare", path, path, "--fail-if", "spans.a.count > 0");
  g_autoptr (TsTestRun) mistyped =
      ts_test_cli ("compare", path, path, "--fail-if", "spans.abcx.count > 0");
  g_autofree char *text = ts_test_take_output (ts_test_cli ("compare", path, path));
  const char *wide = strstr (text, "日本: ");
  const char *narrow = strstr (text, "abcd: ");

  g_assert_cmpint (dotted->status, ==, 3);
  ts_assert_contains (mistyped->err, "\n  spans.abcd.count");
  /* Both names take four columns, so the same padding follows them. */
  g_assert_cmpuint (strcspn (wide, "\n") - strlen ("日本"), ==,
                    strcspn (narrow, "\n") - strlen ("abcd"));
}

/* Half of a run against the whole of it: no stack can have shrunk, and the rest is the other half.
 */
static void
test_profiles (void)
{
  g_autoptr (TsSnapshot) snapshot = ts_test_corpus_load ("ghc-9.0/time-profile.eventlog");
  g_autoptr (TsProfileDifference) early = NULL;
  g_autoptr (TsProfileDifference) late = NULL;
  TsScope whole = { snapshot, .range = TS_RANGE_ALL };
  const gint64 *first, *second;
  TsTime middle;

  middle = snapshot->span.end / 2;
  early = ts_profile_difference_new (&(TsScope){ snapshot, .range = { 0, middle } }, &whole, NULL);
  late = ts_profile_difference_new (&(TsScope){ snapshot, .range = { middle, TS_TIME_MAX } },
                                    &whole, NULL);
  first = g_bytes_get_data (early->baseline, NULL);
  second = g_bytes_get_data (late->baseline, NULL);
  g_assert_cmpint (MIN (first[TS_ROOT_NODE], second[TS_ROOT_NODE]), >, 0);
  for (guint node = 0; node < early->profile->n_nodes; node++)
    g_assert_cmpint (first[node] + second[node], ==, early->profile->total[node]);
}

static void
test_flame_graph (void)
{
  g_autofree char *path = ts_test_scratch_path ("change.svg");
  g_autofree char *page = ts_test_scratch_path ("change.html");
  g_autoptr (TsTestRun) refused = NULL;
  g_autoptr (TsTestRun) drawn = NULL;
  g_autofree char *svg = NULL;

  refused = compare ("before", "time-profile", "-o", page);
  g_assert_cmpint (refused->status, ==, 1);
  g_assert_false (g_file_test (page, G_FILE_TEST_EXISTS));
  drawn = compare ("time-profile", "time-profile-threaded", "-o", path);
  g_assert_cmpstr (drawn->err, ==, "");
  svg = ts_test_read_text (path);
  ts_assert_contains (drawn->out, "Elapsed");
  ts_assert_contains (svg, "Red has grown");
}

static void
test_wording (void)
{
  static const struct
  {
    TsDifferenceValue which;
    double value;
    const char *expected;
  } cases[] = {
    { TS_CHANGE, -0.0001, "0.0 points" },         { TS_CHANGE, -0.001, "-0.1 points" },
    { TS_RELATIVE_CHANGE, -0.0001, "0.0%" },      { TS_RELATIVE_CHANGE, 9, "+900.0%" },
    { TS_RELATIVE_CHANGE, 18350.443, "×18,351" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      TsDifference difference = { .unit = TS_UNIT_SHARE };
      g_autofree char *found = NULL;

      difference.values[cases[i].which] = cases[i].value;
      found = ts_difference_format (&difference, cases[i].which);
      g_assert_cmpstr (found, ==, cases[i].expected);
    }
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/compare/against-stats", test_against_stats);
  g_test_add_func ("/compare/budgets", test_budgets);
  g_test_add_func ("/compare/growth-from-nothing", test_growth_from_nothing);
  g_test_add_func ("/compare/bands", test_bands);
  g_test_add_func ("/compare/names-and-markers", test_names_and_markers);
  g_test_add_func ("/compare/awkward-names", test_awkward_names);
  g_test_add_func ("/compare/profiles", test_profiles);
  g_test_add_func ("/compare/flame-graph", test_flame_graph);
  g_test_add_func ("/compare/wording", test_wording);
  return g_test_run ();
}
