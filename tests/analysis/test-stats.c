/* `stats` against what the runtime printed for +RTS -s, and against the workloads' notes. */
#include <math.h>

#include "support/files.h"
#include "support/log.h"
#include "support/run.h"

/* Reads the numbers of the line that @pattern describes, in which # is a number and a space is any
 * run of spaces. */
static gboolean
scan (const char *text, const char *pattern, double *numbers)
{
  g_autoptr (GString) source = g_string_new (pattern);
  g_autoptr (GMatchInfo) match = NULL;
  g_autoptr (GRegex) regex = NULL;

  g_string_replace (source, " ", " *", 0);
  g_string_replace (source, "#", "([0-9][0-9,.]*)", 0);
  regex = g_regex_new (source->str, 0, 0, NULL);
  if (!g_regex_match (regex, text, 0, &match))
    return FALSE;
  for (int i = 1; i < g_match_info_get_match_count (match); i++)
    {
      g_autofree char *word = g_match_info_fetch (match, i);
      g_autoptr (GString) digits = g_string_new (word);

      g_string_replace (digits, ",", "", 0);
      numbers[i - 1] = g_ascii_strtod (digits->str, NULL);
    }
  return TRUE;
}

static void
check_line (TsTestJson *stats, const char *text, const char *pattern, const char *const *keys)
{
  double numbers[8] = { 0 };

  g_assert_true (scan (text, pattern, numbers));
  for (gsize i = 0; keys[i] != NULL; i++)
    if (ts_test_json_int (stats, keys[i]) != (gint64) numbers[i])
      g_error ("%s is %" G_GINT64_FORMAT ", not %.0f", keys[i], ts_test_json_int (stats, keys[i]),
               numbers[i]);
}

#define KEYS(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* @seconds was rounded to @unit. */
static void
check_seconds (TsTestJson *json, const char *key, double seconds, double unit)
{
  if (fabs (ts_test_json_double (json, key) / 1e9 - seconds) > unit * 0.501)
    g_error ("%s is %.0f, not %g s", key, ts_test_json_double (json, key), seconds);
}

static void
check_generations (TsTestJson *stats, const char *text)
{
  gint64 collections = 0;
  double line[6] = { 0 };

  g_assert_cmpuint (ts_test_json_length (stats, "gc.generations"), ==, 2);
  for (guint i = 0; i < 2; i++)
    {
      g_autofree char *pattern = g_strdup_printf ("Gen %u # colls, # par #s #s #s #s", i);
      TsTestJson *generation = ts_test_json_item (stats, "gc.generations", i);

      g_assert_true (scan (text, pattern, line));
      check_line (generation, text, pattern, KEYS ("collections", "parallel"));
      check_seconds (generation, "total_ns", line[3], 1e-3);
      if (line[0] > 0)
        {
          check_seconds (generation, "mean_ns", line[4], 1e-4);
          check_seconds (generation, "max_ns", line[5], 1e-4);
        }
      collections += (gint64) line[0];
    }
  g_assert_cmpint (ts_test_json_int (stats, "gc.collections"), ==, collections);
}

static void
check_not_recorded (TsTestJson *stats)
{
  const char *const *keys =
      KEYS ("bytes_allocated", "max_live_bytes", "live_samples", "max_slop_bytes", "max_heap_bytes",
            "threads", "productivity", "gc.collections", "gc.bytes_copied", "gc.work_balance",
            "gc.pause_ns.total", "gc.pause_ns.max", "gc.pause_ns.p50", "gc.pause_ns.p99",
            "sparks.created", "sparks.converted", "sparks.overflowed", "sparks.dud", "sparks.gcd",
            "sparks.fizzled", "capabilities.0.running_ns", "capabilities.0.gc_ns",
            "capabilities.0.idle_ns");

  for (; *keys != NULL; keys++)
    if (!ts_test_json_is_null (stats, *keys))
      g_error ("%s is not null", *keys);
}

static void
test_rts_stats (gconstpointer path)
{
  g_autofree char *log = ts_test_sibling (path, ".eventlog");
  g_autofree char *text = ts_test_read_text (path);
  g_autoptr (TsTestJson) stats = ts_test_cli_json ("stats", log);
  double line[4] = { 0 };

  g_assert_false (ts_test_json_boolean (stats, "truncated"));
  g_assert_cmpuint (ts_test_json_length (stats, "problems"), ==, 0);
  if (strstr (text, "'-l-au'") != NULL)
    {
      check_not_recorded (stats);
      return;
    }
  check_line (stats, text, "# bytes allocated", KEYS ("bytes_allocated"));
  check_line (stats, text, "# bytes copied", KEYS ("gc.bytes_copied"));
  check_line (stats, text, "# bytes maximum residency \\(# sample",
              KEYS ("max_live_bytes", "live_samples"));
  check_line (stats, text, "# bytes maximum slop", KEYS ("max_slop_bytes"));
  check_generations (stats, text);

  /* The log can miss a peak that falls within a collection. */
  g_assert_true (scan (text, "# MiB total memory", line));
  g_assert_cmpint (ts_test_json_int (stats, "max_heap_bytes"), <=, (gint64) line[0] << 20);

  if (strstr (text, "SPARKS") != NULL)
    check_line (stats, text, "SPARKS: # \\(# converted, # overflowed, # dud, # GC'd, # fizzled",
                KEYS ("sparks.total", "sparks.converted", "sparks.overflowed", "sparks.dud",
                      "sparks.gcd", "sparks.fizzled"));
  else
    g_assert_true (ts_test_json_is_null (stats, "sparks.created"));
  if (scan (text, "work balance: #%", line))
    g_assert_cmpfloat_with_epsilon (100 * ts_test_json_double (stats, "gc.work_balance"), line[0],
                                    0.00501);

  /* With a heap profile, the runtime takes the censuses out of this line. */
  g_assert_true (scan (text, "\n GC time #s \\( #s elapsed", line));
  if (strstr (text, "'-h") == NULL)
    check_seconds (stats, "gc.pause_ns.total", line[1], 1e-3);

  if (scan (text, "# syncs, #s #s #s", line))
    {
      /* The runtime prints the number of major collections here; the last has no sync. */
      g_assert_cmpint (ts_test_json_int (stats, "gc.nonmoving_syncs.count"), ==,
                       (gint64) line[0] - 1);
      check_seconds (stats, "gc.nonmoving_syncs.total_ns", line[1], 1e-3);
      check_seconds (stats, "gc.nonmoving_syncs.max_ns", line[3], 1e-4);
    }
  else
    g_assert_true (ts_test_json_is_null (stats, "gc.nonmoving_syncs.count"));
}

static TsTestJson *
stats_of (const char *name)
{
  g_autofree char *file = g_strconcat (name, ".eventlog", NULL);
  g_autofree char *path = ts_test_corpus_path (file);

  return ts_test_cli_json ("stats", path);
}

static void
test_busy_shares (void)
{
  static const struct
  {
    const char *name;
    double wall;
    gsize n_caps;
    double busy[2];
  } workloads[] = {
    { "ghc-9.0/healthy", 0.85, 2, { 98, 97 } },
    { "ghc-9.0/imbalance", 1.25, 2, { 23, 99 } },
    { "ghc-9.0/sparks-fizzled", 0.85, 2, { 99, 0 } },
    { "ghc-9.0/sparks-gcd", 0.87, 2, { 9, 94 } },
    { "ghc-9.0/sparks-overflow", 0.46, 2, { 18, 87 } },
    { "ghc-9.0/sparks-full", 1.00, 2, { 88, 92 } },
    { "ghc-9.0/gc-heavy", 0.46, 2, { 14, 14 } },
    { "ghc-9.0/ffi-calls", 0.63, 2, { 3, 7 } },
    { "ghc-9.0/single", 0.63, 1, { 84 } },
    { "ghc-9.6/healthy", 0.89, 2, { 98, 99 } },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (workloads); i++)
    {
      g_autoptr (TsTestJson) stats = stats_of (workloads[i].name);

      check_seconds (stats, "end_ns", workloads[i].wall, 0.01);
      g_assert_cmpuint (ts_test_json_length (stats, "capabilities"), ==, workloads[i].n_caps);
      for (gsize cap = 0; cap < workloads[i].n_caps; cap++)
        {
          TsTestJson *row = ts_test_json_item (stats, "capabilities", cap);

          g_assert_cmpfloat_with_epsilon (100 * ts_test_json_double (row, "busy"),
                                          workloads[i].busy[cap], 0.501);
        }
    }
}

static void
test_workload_counts (void)
{
  g_autoptr (TsTestJson) many = NULL;
  g_autoptr (TsTestJson) wide = NULL;
  g_autoptr (TsTestJson) sync = NULL;
  g_autoptr (TsTestJson) killed = NULL;

  many = stats_of ("ghc-9.0/many-threads");
  g_assert_cmpint (ts_test_json_int (many, "threads"), ==, 5006);
  wide = stats_of ("ghc-9.0/caps64");
  g_assert_cmpint (ts_test_json_int (wide, "threads"), ==, 132);
  g_assert_cmpuint (ts_test_json_length (wide, "capabilities"), ==, 64);
  sync = stats_of ("ghc-9.0/gc-sync");
  check_seconds (sync, "gc.wait_ns.total", 0.86, 0.01);
  check_seconds (sync, "gc.wait_ns.max", 0.177, 0.001);
  killed = stats_of ("ghc-9.0/killed");
  g_assert_cmpint (ts_test_json_int (killed, "events"), ==, 132743);
  g_assert_true (ts_test_json_boolean (killed, "truncated"));
  g_assert_true (ts_test_json_is_null (killed, "process.rts"));
  check_seconds (killed, "capabilities.0.unknown_ns", 2.672 - 2.581, 0.01);
}

static void
check_parts (const char *log, const char *const *keys, const char *const *cuts)
{
  g_autofree char *path = ts_test_corpus_path (log);
  g_autoptr (TsTestJson) whole = ts_test_cli_json ("stats", path);
  g_autoptr (TsTestJson) before = ts_test_cli_json ("stats", path, cuts[2], cuts[1]);
  g_autoptr (TsTestJson) within =
      ts_test_cli_json ("stats", path, cuts[0], cuts[1], cuts[2], cuts[3]);
  g_autoptr (TsTestJson) after = ts_test_cli_json ("stats", path, cuts[0], cuts[3]);

  g_assert_cmpint (ts_test_json_int (before, "events"), >, 0);
  g_assert_cmpint (ts_test_json_int (within, "events"), >, 0);
  g_assert_cmpint (ts_test_json_int (after, "events"), >, 0);
  for (; *keys != NULL; keys++)
    g_assert_cmpint (ts_test_json_int (before, *keys) + ts_test_json_int (within, *keys)
                         + ts_test_json_int (after, *keys),
                     ==, ts_test_json_int (whole, *keys));
}

static void
test_ranges_add_up (void)
{
  const char *const *keys = KEYS (
      "events", "elapsed_ns", "gc_elapsed_ns", "mutator_elapsed_ns", "bytes_allocated",
      "live_samples", "gc.collections", "gc.bytes_copied", "gc.pause_ns.total", "gc.wait_ns.total",
      "sparks.created", "sparks.converted", "sparks.gcd", "sparks.fizzled",
      "capabilities.0.running_ns", "capabilities.1.gc_ns", "capabilities.1.idle_ns");

  check_parts ("ghc-9.0/gc-heavy.eventlog", keys, KEYS ("--from", "123.456ms", "--to", "0.3s"));
  check_parts ("ghc-9.0/sparks-full.eventlog", keys, KEYS ("--from", "200000000", "--to", "700ms"));
  check_parts ("ghc-9.0/spans.eventlog", keys, KEYS ("-s", "phase: thr", "-e", "phase: unm"));
}

/* Capability 1 joins both collections and leaves the first only when the second begins. */
static void
test_only_leaders_pause (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (TsTestJson) stats = NULL;
  g_autofree char *path = NULL;

  ts_test_log_block (log, 0, 0);
  for (guint64 start = 100; start <= 200; start += 100)
    {
      ts_test_log_event (log, 12, start - 7);
      ts_test_log_event (log, 9, start);
      ts_test_log_event (log, 53, start + 50, 0, 0, TS_U64 (1000), TS_U64 (0), TS_U64 (0), 2,
                         TS_U64 (600), TS_U64 (1000), TS_U64 (250));
      ts_test_log_event (log, 10, start + start / 10);
    }
  ts_test_log_block (log, 1, 0);
  ts_test_log_event (log, 9, 95);
  ts_test_log_event (log, 10, 201);
  ts_test_log_event (log, 9, 202);
  ts_test_log_event (log, 10, 300);
  ts_test_log_end (log);
  path = ts_test_log_save (log, "gc.eventlog");
  stats = ts_test_cli_json ("stats", path);
  g_assert_cmpint (ts_test_json_int (stats, "gc.collections"), ==, 2);
  g_assert_cmpint (ts_test_json_int (stats, "gc.pause_ns.total"), ==, 30);
  g_assert_cmpint (ts_test_json_int (stats, "gc.pause_ns.p50"), ==, 10);
  g_assert_cmpint (ts_test_json_int (stats, "gc.pause_ns.p99"), ==, 20);
  g_assert_cmpint (ts_test_json_int (stats, "gc.wait_ns.total"), ==, 14);
  g_assert_cmpint (ts_test_json_int (stats, "gc.bytes_copied"), ==, 2000);
  g_assert_cmpfloat (ts_test_json_double (stats, "gc.work_balance"), ==, 0.25);
}

static void
test_allocation_between_samples (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (TsTestJson) between = NULL;
  g_autoptr (TsTestJson) around = NULL;
  g_autofree char *path = NULL;

  ts_test_log_block (log, 0, 0);
  ts_test_log_event (log, TS_EVENT_HEAP_ALLOCATED, 100, 0, TS_U64 (1000));
  ts_test_log_event (log, TS_EVENT_HEAP_ALLOCATED, 200, 0, TS_U64 (3000));
  ts_test_log_end (log);
  path = ts_test_log_save (log, "allocation.eventlog");
  between = ts_test_cli_json ("stats", path, "--from", "101ns", "--to", "200ns");
  around = ts_test_cli_json ("stats", path, "--from", "101ns", "--to", "201ns");
  g_assert_true (ts_test_json_is_null (between, "bytes_allocated"));
  g_assert_true (ts_test_json_is_null (between, "bytes_allocated_per_second"));
  g_assert_cmpint (ts_test_json_int (around, "bytes_allocated"), ==, 2000);
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/stats/only-leaders-pause", test_only_leaders_pause);
  g_test_add_func ("/stats/busy-shares", test_busy_shares);
  g_test_add_func ("/stats/workload-counts", test_workload_counts);
  g_test_add_func ("/stats/ranges-add-up", test_ranges_add_up);
  g_test_add_func ("/stats/allocation-between-samples", test_allocation_between_samples);
  ts_test_add_for_corpus ("/stats/rts", ".stats", test_rts_stats);
  return g_test_run ();
}
