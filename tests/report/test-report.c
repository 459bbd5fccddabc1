/* The HTML report: its text, its size, and what a reader sees in Chromium. */
#include "support/files.h"
#include "support/log.h"
#include "support/run.h"

#define AWKWARD "</script><!--<script>alert(1)</script>\"'&\\\xff"
#define SHOWN "</script><!--<script>alert(1)</script>\"'&\\\ufffd"
#define TIMELINE "#timeline canvas"
#define TIP "text|.tip"
#define STATUS "text|#timeline output"

enum
{
  CREATE_THREAD = 0,
  RUN_THREAD = 1,
  STOP_THREAD = 2,
  GC_START = 9,
  GC_END = 10,
  MESSAGE = 19,
  THREAD_LABEL = 44,
  GC_STATS = 53,
  MARKER = 58,
  COST_CENTRE = 161,
  CENSUS_BEGIN = 162,
  CENSUS_BAND = 164,
  CENSUS_END = 165,
  TIME_SAMPLE = 167,
  TIME_PROFILE = 168,
  YIELDING = 3,
  BLOCKED_ON_MVAR = 7
};

/* See tests/fixtures/browse.py for the steps. */
#define browse(page, ...)                                                                          \
  ts_test_take_output (ts_test_run ((const char *const[]){                                         \
      "python3", (TS_SOURCE_DIR "/tests/fixtures/browse.py"), page, __VA_ARGS__, NULL }))

static char *
report_on (TsTestLog *log)
{
  char *page = ts_test_scratch_path ("report.html");
  g_autofree char *path = NULL;

  ts_test_log_end (log);
  path = ts_test_log_save (log, "run.eventlog");
  g_free (ts_test_cli_output ("report", path, "-o", page));
  return page;
}

/* It runs for the first 30 µs of every 100. */
static void
add_brief_runs (TsTestLog *log, guint32 thread, guint64 from, guint64 to)
{
  for (guint64 time = from; time < to; time += 100 * TS_US)
    ts_test_log_run (log, thread, time, time + 30 * TS_US, BLOCKED_ON_MVAR);
}

/* One second on one capability, with more intervals than a page holds. Thread 1 runs briefly until
 * a collection from 600 to 800 ms. Then come 20 threads, of which the Nth runs for N × 0.5 ms, all
 * of it in a span. Five censuses have 1 MB of "plain", and 3 MB of another band. */
static TsTestLog *
known_log_new (void)
{
  TsTestLog *log = ts_test_log_new ();

  ts_test_log_block (log, 0, 0);
  ts_test_log_event (log, CREATE_THREAD, 0, 1);
  ts_test_log_event (log, THREAD_LABEL, 0, 1, AWKWARD);
  ts_test_log_event (log, MARKER, 0, AWKWARD);
  add_brief_runs (log, 1, 0, 600 * TS_MS);
  ts_test_log_event (log, GC_START, 600 * TS_MS);
  ts_test_log_event (log, GC_STATS, 800 * TS_MS, 0, 1, TS_U64 (5000000), TS_U64 (0), TS_U64 (0), 1,
                     TS_U64 (0), TS_U64 (0), TS_U64 (0));
  ts_test_log_event (log, GC_END, 800 * TS_MS);
  for (guint n = 1; n <= 20; n++)
    {
      g_autofree char *label = g_strdup_printf ("worker-%u", n);
      guint64 start = (790 + 10 * n) * TS_MS;
      guint64 end = start + n * TS_MS / 2;

      ts_test_log_event (log, CREATE_THREAD, start, n + 1);
      ts_test_log_event (log, THREAD_LABEL, start, n + 1, label);
      ts_test_log_event (log, RUN_THREAD, start, n + 1);
      ts_test_log_event (log, MESSAGE, start, "START " AWKWARD);
      ts_test_log_event (log, MESSAGE, end, "STOP " AWKWARD);
      ts_test_log_event (log, STOP_THREAD, end, n + 1, BLOCKED_ON_MVAR, 0);
    }
  ts_test_log_block (log, TS_NO_CAP, 0);
  for (guint64 time = 100 * TS_MS; time <= 500 * TS_MS; time += 100 * TS_MS)
    {
      ts_test_log_event (log, CENSUS_BEGIN, time, TS_U64 (0));
      ts_test_log_event (log, CENSUS_BAND, time, 0, TS_U64 (3000000), AWKWARD);
      ts_test_log_event (log, CENSUS_BAND, time, 0, TS_U64 (1000000), "plain");
      ts_test_log_event (log, CENSUS_END, time, TS_U64 (0));
    }
  return log;
}

static void
assert_matches (const char *text, const char *pattern)
{
  if (!g_regex_match_simple (pattern, text, G_REGEX_MULTILINE, 0))
    g_error ("“%s” does not match:\n%s", pattern, text);
}

/* From the top, the rows are the phases at 40 pixels, Activity at 100, the capability at 180, the
 * critical path at 210 and the spans at 235. The plot is 1000 pixels wide. */
static void
test_timeline (void)
{
  g_autoptr (TsTestLog) log = known_log_new ();
  g_autofree char *page = report_on (log);
  g_autofree char *seen =
      browse (page, "open", STATUS, "hover|" TIMELINE "|0.5|40", TIP, "hover|" TIMELINE "|0.2|100",
              TIP, "hover|" TIMELINE "|0.995|235", TIP, "pixel|" TIMELINE "|0.7|180", "scheme|dark",
              "pixel|" TIMELINE "|0.7|180", "drag|" TIMELINE "|0.1|0.2", STATUS,
              "drag|" TIMELINE "|0.9|0.4|shift", STATUS, "key|+", STATUS, "key|Escape",
              "drag|" TIMELINE "|0.58|0.59", "drag|" TIMELINE "|0.5|0.6", STATUS,
              "hover|" TIMELINE "|0.51|180", TIP, "click|article[data-worst^='600000000 '] button",
              STATUS, "hover|" TIMELINE "|0.5|180", TIP);

  /* A second in 16,384 columns. */
  ts_assert_contains (seen, "For 1 s, from 0.000 s · resolution 61 µs\n" SHOWN "\nFor 1.00 s");
  assert_matches (seen, "^Activity\nFor 2.\\d+ ms, from 0.(199|200) s\nRunning: (29|30|31).\\d%\n"
                        "Idle: (68|69|70).\\d%$");
  ts_assert_contains (seen, SHOWN "\nFor 10.0 ms, from 990.000 000 ms\nThread: worker-20");
  ts_assert_contains (seen, "#f57f17ff\n#ff9a2eff\n"
                            "For 100 ms, from 0.100 0 s · resolution 61 µs\n"
                            "For 100 ms, from 0.150 0 s · resolution 61 µs\n"
                            "For 50 ms, from 0.175 00 s · resolution 61 µs\n"
                            "For 1 ms, from 0.585 000 s · full detail\n"
                            "Running " SHOWN " (thread 1)\nFor 30.0 µs, from 585.500 000 ms\n");
  ts_assert_contains (seen, "For 300 ms, from 0.550 0 s · full detail\nGC work\n"
                            "For 200 ms, from 600.000 000 ms\nGeneration 1 collection");
}

#define HEAP "#heap canvas"
#define BAND(place) "#heap .legend button:nth-child(" #place ")"
#define FIRST_LABELS "text|#threads tbody tr:nth-child(-n + 3) td:nth-child(2)"
#define SORT_BY_LABEL "click|#threads th:nth-child(2)"

static void
test_heap_and_tables (void)
{
  g_autoptr (TsTestLog) log = known_log_new ();
  g_autofree char *page = report_on (log);
  g_autofree char *seen = browse (
      page, "scheme|dark", "open", "text|#heap .legend button", "hover|" HEAP "|0.5|300", TIP,
      "click|" BAND (1), "hover|" HEAP "|0.5|300", TIP, "click|" BAND (1) "|shift",
      "hover|" HEAP "|0.5|300", TIP, "drag|" HEAP "|0.25|0.5", "text|#heap output", FIRST_LABELS,
      SORT_BY_LABEL, FIRST_LABELS, SORT_BY_LABEL, FIRST_LABELS, "click|#threads input",
      "type|WORKER-2", "text|#threads td:nth-child(2)", "text|#tail h3");

  ts_assert_same_lines (
      seen, SHOWN
      ";plain\n" SHOWN ": 3 MB\nCensus at 0.300 0 s: 4 MB\n"
      "plain: 1 MB\nCensus at 0.300 0 s: 1 MB\n" SHOWN ": 3 MB\nCensus at 0.300 0 s: 3 MB\n"
      "For 100 ms, from 0.200 0 s\n" SHOWN ";worker-20;worker-19\n" SHOWN ";worker-1;worker-2\n"
      "worker-20;worker-19;worker-18\n"
      "worker-20;worker-2\n"
      "The slowest 1 of 20 “" SHOWN "” spans took 10.0 ms on average, "
      "and the others 5.00 ms.\n");
}

static void
test_paper_and_no_scripts (void)
{
  g_autoptr (TsTestLog) log = known_log_new ();
  g_autofree char *page = report_on (log);
  g_autofree char *pdf = ts_test_scratch_path ("report.pdf");
  g_autofree char *print = g_strconcat ("save|", pdf, NULL);
  g_autofree char *seen = browse (page, "open", "text|img", print, "open|off", "text|img, canvas",
                                  "text|#threads tr:last-child td:nth-child(2)");
  g_autofree char *printed = ts_test_take_output (ts_test_shell ("pdftotext \"$1\" -", pdf));

  g_assert_cmpstr (seen, ==, "\nTimeline;Heap profile\nworker-1\n");
  ts_assert_contains (printed, "HEC 0");
  ts_assert_contains (printed, "The first 15 of 21.");
  g_assert_null (strstr (printed, "Zoom in"));
}

/* The notes beside this log say that orders wait in STM for a pool of connections. */
static void
test_service (void)
{
  g_autofree char *path = ts_test_case_path ("service/pool.eventlog.xz");
  g_autofree char *baseline = ts_test_case_path ("service/warm.eventlog.xz");
  g_autofree char *page = ts_test_scratch_path ("service.html");
  g_autofree char *seen = NULL;

  g_free (ts_test_cli_output ("report", path, "--baseline", baseline, "-o", page));
  seen = browse (page, "open", "text|.contents a", "click|article button", STATUS, "text|#tail p",
                 "text|#comparison p");
  ts_assert_contains (seen, "Timeline;Findings;Comparison;Where the time went;Summary;The tail;"
                            "Critical path;");
  ts_assert_contains (seen, "full detail");
  ts_assert_contains (seen, "of the extra time is spent waiting in STM inside “db”");
  ts_assert_contains (seen, "times slower");
}

static void
test_baseline_is_an_input (void)
{
  g_autofree char *path = ts_test_corpus_path ("ghc-9.0/healthy.eventlog");
  g_autofree char *copy = ts_test_scratch_path ("before.eventlog");
  const char *script =
      "cp \"$1\" \"$2\"; \"$0\" report \"$1\" --baseline \"$2\" --force -o \"$2\"; "
      "echo $?; cmp \"$1\" \"$2\"";
  g_autoptr (TsTestRun) run = ts_test_shell (script, path, copy);

  g_assert_cmpstr (run->out, ==, "2\n");
  g_assert_cmpint (run->status, ==, 0);
}

/* Digits would make names one kind, so they differ in letters. Each "<" and "\"" is escaped to
 * several bytes. */
static char *
long_name (const char *prefix, guint number)
{
  GString *name = g_string_new (prefix);

  for (guint rest = number + 1; rest > 0; rest /= 26)
    g_string_append_c (name, (char) ('a' + rest % 26));
  for (guint i = 0; i < 750; i++)
    g_string_append (name, "<\"");
  return g_string_free (name, FALSE);
}

static void
add_busy_cap (TsTestLog *log, guint cap)
{
  ts_test_log_block (log, cap, 0);
  for (guint i = 0; i < 16; i++)
    {
      guint32 thread = 16 * cap + i + 1;
      guint64 time = i * 10 * TS_MS;
      g_autofree char *label = long_name ("", thread);
      g_autofree char *start = long_name ("START ", thread);
      g_autofree char *stop = long_name ("STOP ", thread);

      ts_test_log_event (log, THREAD_LABEL, time, thread, label);
      ts_test_log_event (log, MARKER, time + cap, label);
      ts_test_log_event (log, RUN_THREAD, time + cap, thread);
      ts_test_log_event (log, MESSAGE, time + cap, start);
      ts_test_log_event (log, MESSAGE, time + TS_MS, stop);
      ts_test_log_event (log, STOP_THREAD, time + TS_MS, thread, YIELDING, 0);
      add_brief_runs (log, thread, time + TS_MS + cap * TS_US, time + 9 * TS_MS);
    }
}

static void
add_profiles (TsTestLog *log)
{
  ts_test_log_block (log, TS_NO_CAP, 0);
  ts_test_log_event (log, TIME_PROFILE, 1, TS_U64 (1000));
  for (guint i = 1; i <= 500; i++)
    {
      g_autofree char *name = long_name ("", i);

      ts_test_log_event (log, COST_CENTRE, 1, i, name, name, name, 0);
    }
  for (guint64 i = 0; i < 500; i++)
    {
      ts_test_log_put (log, "282481", TIME_SAMPLE, 10 + i, 13 + 4 * 40, 0, i, 40);
      for (guint depth = 0; depth < 40; depth++)
        ts_test_log_put (log, "4", g_test_rand_int_range (1, 501));
    }
  for (guint64 time = TS_MS; time < 6 * TS_MS; time += TS_US)
    {
      ts_test_log_event (log, CENSUS_BEGIN, time, TS_U64 (0));
      for (char name[] = "a"; *name <= 'z'; ++*name)
        ts_test_log_event (log, CENSUS_BAND, time, 0, TS_U64 (g_test_rand_int_range (1, G_MAXINT)),
                           name);
      ts_test_log_event (log, CENSUS_END, time, TS_U64 (0));
    }
}

/* Every part has more than fits, and shortens itself instead of being left out. */
static void
test_size (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autofree char *path = NULL;
  g_autofree char *page = NULL;

  for (guint cap = 0; cap < 64; cap++)
    add_busy_cap (log, cap);
  add_profiles (log);
  page = ts_test_read_text (path = report_on (log));
  g_assert_cmpuint (strlen (page), <, 10000000);
  g_assert_null (strstr (page, "too large for"));
  ts_assert_contains (page, "\"title\":\"HEC 63\"");
  ts_assert_contains (page, "\"title\":\"Spans\"");
  ts_assert_contains (page, "censuses, it has the fullest");
  ts_assert_contains (page, "data-depth=\"1\"");
}

static void
test_page (void)
{
  g_autofree char *path = ts_test_corpus_path ("ghc-9.6/flushed.eventlog");
  g_autofree char *copy = ts_test_scratch_path ("<b>&.eventlog");
  g_autofree char *page = NULL;

  page =
      ts_test_take_output (ts_test_shell ("cp \"$1\" \"$2\" && \"$0\" report \"$2\"", path, copy));
  ts_assert_contains (page, "<h1>&lt;b&gt;&amp;.eventlog</h1>");
  ts_assert_contains (page, "<h2>Findings</h2>");
  ts_assert_contains (page, "Flushing the log took");
  ts_assert_contains (page, "<img alt=\"Timeline\" src=\"data:image/svg+xml");
  ts_assert_contains (page, "<h2>Time profile</h2>");
  g_assert_null (strstr (page, "<h2>Heap profile</h2>"));
  g_assert_null (strstr (page, ">throwTo</th>"));
  g_assert_true (g_regex_match_simple ("Zero in every row: [^<]*throwTo", page, 0, 0));
  g_assert_null (strstr (page, "PATH"));
  g_assert_false (g_regex_match_simple ("(src|href)=\"(?!data:|#)", page, 0, 0));
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/report/page", test_page);
  g_test_add_func ("/report/size", test_size);
  g_test_add_func ("/report/baseline-is-an-input", test_baseline_is_an_input);
  g_test_add_func ("/report/browser/timeline", test_timeline);
  g_test_add_func ("/report/browser/heap-and-tables", test_heap_and_tables);
  g_test_add_func ("/report/browser/paper-and-no-scripts", test_paper_and_no_scripts);
  g_test_add_func ("/report/browser/service", test_service);
  return g_test_run ();
}
