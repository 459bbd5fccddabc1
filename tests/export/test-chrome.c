/* Trace Event JSON, read back and summed. */
#include <math.h>

#include "support/files.h"
#include "support/log.h"
#include "support/run.h"

#define EVENTS "traceEvents"
#define FIRST_CAP_TRACK 1000

static gint64
nanoseconds (TsTestJson *event, const char *key)
{
  return llround (1000 * ts_test_json_double (event, key));
}

static gboolean
has (TsTestJson *event, const char *key, const char *value)
{
  return g_str_equal (ts_test_json_string (event, key), value);
}

/* Of the slices on @track; or if that is 0, on the tracks of all threads, less their time in GC. */
static gint64
sum (TsTestJson *trace, gint64 track, const char *category)
{
  gint64 total = 0;

  for (gsize i = 0; i < ts_test_json_length (trace, EVENTS); i++)
    {
      TsTestJson *event = ts_test_json_item (trace, EVENTS, i);

      if (has (event, "ph", "X") && has (event, "cat", category)
          && (track != 0 ? ts_test_json_int (event, "tid") == track
                         : ts_test_json_int (event, "pid") == 2))
        total += nanoseconds (event, "dur")
                 - (yajl_tree_get (event, (const char *[]){ "args", "gc_ns", NULL }, yajl_t_number)
                            != NULL
                        ? ts_test_json_int (event, "args.gc_ns")
                        : 0);
    }
  return total;
}

static gint64
sum_threads (TsTestJson *threads, const char *key)
{
  gint64 total = 0;

  for (gsize i = 0; i < ts_test_json_length (threads, ""); i++)
    if (!ts_test_json_is_null (ts_test_json_item (threads, "", i), key))
      total += ts_test_json_int (ts_test_json_item (threads, "", i), key);
  return total;
}

/* On each track, a slice lies within each earlier one that has not ended. */
static void
assert_nested (TsTestJson *trace)
{
  g_autoptr (GHashTable) tracks =
      g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref);

  for (gsize i = 0; i < ts_test_json_length (trace, EVENTS); i++)
    {
      TsTestJson *event = ts_test_json_item (trace, EVENTS, i);
      gpointer track = GINT_TO_POINTER (ts_test_json_int (event, "tid"));
      GArray *open = g_hash_table_lookup (tracks, track);
      TsRange slice;

      if (has (event, "name", "thread_name"))
        g_assert_true (
            g_hash_table_insert (tracks, track, g_array_new (FALSE, FALSE, sizeof (TsRange))));
      if (!has (event, "ph", "X"))
        continue;
      slice.start = nanoseconds (event, "ts");
      slice.end = slice.start + nanoseconds (event, "dur");
      g_assert_nonnull (open);
      g_assert_cmpint (slice.start, <, slice.end);
      while (open->len > 0 && g_array_index (open, TsRange, open->len - 1).end <= slice.start)
        g_array_set_size (open, open->len - 1);
      if (!has (event, "cat", "span"))
        g_assert_cmpuint (open->len, ==,
                          has (event, "cat", "gc_phase") || has (event, "cat", "stopped_by_gc"));
      if (open->len > 0)
        g_assert_true (ts_range_equal (
            ts_range_clamp (slice, g_array_index (open, TsRange, open->len - 1)), slice));
      g_array_append_val (open, slice);
    }
}

static TsTestJson *
run_json (const char *command, const char *path, const char *options)
{
  return ts_test_take_json (ts_test_shell ("\"$0\" $1 \"$2\" $3", command, path, options));
}

static void
assert_sums (const char *path, const char *options)
{
  static const char *const states[] = { "running", "runnable", "foreign", "mvar", "stm" };
  g_autoptr (TsTestJson) trace = run_json ("convert --to chrome", path, options);
  g_autoptr (TsTestJson) stats = run_json ("stats --json", path, options);
  g_autoptr (TsTestJson) threads = run_json ("threads --json", path, options);

  assert_nested (trace);
  for (gsize i = 0; i < ts_test_json_length (stats, "capabilities"); i++)
    {
      TsTestJson *cap = ts_test_json_item (stats, "capabilities", i);
      gint64 track = FIRST_CAP_TRACK + ts_test_json_int (cap, "id");

      if (!ts_test_json_is_null (cap, "running_ns"))
        g_assert_cmpint (sum (trace, track, "running"), ==, ts_test_json_int (cap, "running_ns"));
      if (ts_test_json_is_null (cap, "gc_ns"))
        continue;
      g_assert_cmpint (sum (trace, track, "gc") + sum (trace, track, "gc_wait"), ==,
                       ts_test_json_int (cap, "gc_ns"));
      g_assert_cmpint (sum (trace, track, "gc_phase"), ==, sum (trace, track, "gc"));
    }
  for (gsize state = 0; state < G_N_ELEMENTS (states); state++)
    {
      g_autofree char *key = g_strconcat (states[state], "_ns", NULL);

      g_assert_cmpint (sum (trace, 0, states[state]), ==, sum_threads (threads, key));
    }
  g_assert_cmpint (sum (trace, 0, "stopped_by_gc"), ==, sum_threads (threads, "gc_ns"));
}

static void
test_log (gconstpointer path)
{
#ifdef __SANITIZE_ADDRESS__
  g_autoptr (GBytes) log = ts_test_read_bytes (path);

  if (g_bytes_get_size (log) > 200000)
    {
      g_test_skip (
          "yajl grows an array by one item at a time, which the sanitizer makes quadratic");
      return;
    }
#endif
  assert_sums (path, "");
}

static void
test_scope (void)
{
  g_autofree char *path = ts_test_corpus_path ("ghc-9.0/mvar-contention.eventlog");

  assert_sums (path, "--from 300000123 --to 700000457");
  assert_sums (path, "--cap 1 --to 0.5s");
  assert_sums (path, "--thread worker-2 --from 0.1s");
  assert_sums (path, "--from 1h");
}

/* The workload's notes say that a worker runs for 0.25 s and is blocked for 0.76 s. */
static void
test_worker (void)
{
  g_autofree char *path = ts_test_corpus_path ("ghc-9.0/mvar-contention.eventlog");
  g_autoptr (TsTestJson) trace = run_json ("convert", path, "--thread worker-1 --to Chrome");

  g_assert_cmpfloat_with_epsilon (sum (trace, 0, "running"), 0.25e9, 0.01e9);
  g_assert_cmpfloat_with_epsilon (sum (trace, 0, "mvar"), 0.76e9, 0.02e9);
}

static void
assert_count (const char *log, const char *pattern, const char *expected)
{
  g_autofree char *path = ts_test_corpus_path (log);
  g_autofree char *count = NULL;

  count = ts_test_take_output (
      ts_test_shell ("\"$0\" convert \"$1\" --to chrome | grep -cF \"$2\"", path, pattern));
  g_assert_cmpstr (g_strchomp (count), ==, expected);
}

static void
test_details (void)
{
  assert_count ("ghc-9.0/spans.eventlog", "\"cat\":\"marker\"", "5");
  assert_count ("ghc-9.0/spans.eventlog", "\"<b>&amp;\\\"quotes\\\"\",\"cat\":\"message\"", "1");
  assert_count ("ghc-9.0/after.eventlog", "\"generation\":", "4");
  assert_count ("ghc-9.0/after.eventlog", "\"name\":\"Heap size\"", "4");
  assert_count ("ghc-9.0/nonmoving.eventlog", "sweep\",\"cat\"", "8");
  assert_count ("ghc-9.0/nonmoving.eventlog", "synchronisation\",\"cat\"", "8");
  /* The first is posted as beginning at 10194880 and 10195040, and ending at 10822081 and 10822492.
   */
  assert_count ("ghc-9.0/nonmoving.eventlog", "nonmoving\",\"ts\":10194.880,\"dur\":627.612", "1");
  assert_count ("ghc-9.0/nonmoving.eventlog", "mark\",\"cat\"", "39");
}

static void
test_idle_with_work (void)
{
  g_autofree char *path = ts_test_corpus_path ("ghc-9.0/mvar-contention.eventlog");
  g_autoptr (TsTestJson) trace = run_json ("convert --to chrome", path, "--to 0.3s");
  g_autoptr (TsTestJson) parts = run_json ("table", path, "breakdown --json --to 0.3s");
  gint64 left = sum (trace, FIRST_CAP_TRACK, "idle_with_work")
                + sum (trace, FIRST_CAP_TRACK + 1, "idle_with_work");

  g_assert_cmpint (left, >, 0);
  for (gsize i = 0; i < ts_test_json_length (parts, ""); i++)
    if (has (ts_test_json_item (parts, "", i), "id", "idle_with_work"))
      left -= ts_test_json_int (ts_test_json_item (parts, "", i), "time_ns");
  g_assert_cmpint (left, ==, 0);
}

/* The span "b" holds "c", and outlasts "a". */
static void
test_spans_and_wake_ups (void)
{
  static const char *const messages[] = { "START 7 a", "START b",  "START c",
                                          "STOP c",    "STOP 7 a", "STOP b" };
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autofree char *path = NULL;
  g_autofree char *text = NULL;

  ts_test_log_block (log, 0, 1);
  ts_test_log_run (log, 1, 10, 20, TS_STOP_MVAR);
  ts_test_log_event (log, TS_EVENT_RUN_THREAD, 30, 2);
  for (gsize i = 0; i < G_N_ELEMENTS (messages); i++)
    ts_test_log_event (log, TS_EVENT_USER_MESSAGE, 40 + 10 * i, messages[i]);
  ts_test_log_event (log, TS_EVENT_WAKE_THREAD, 100, 1, 0);
  ts_test_log_event (log, TS_EVENT_STOP_THREAD, 110, 2, TS_STOP_FINISHED, 0);
  ts_test_log_run (log, 1, 120, 130, TS_STOP_FINISHED);
  ts_test_log_end (log);
  path = ts_test_log_save (log, "spans.eventlog");
  text = ts_test_cli_output ("convert", path, "--to", "chrome");
  ts_assert_contains (text, "\"X\",\"pid\":2,\"tid\":10002,\"name\":\"a\",\"cat\":\"span\",\"ts\":"
                            "0.040,\"dur\":0.040,\"args\":{\"number\":\"7\"}}");
  ts_assert_contains (
      text,
      "\"X\",\"pid\":2,\"tid\":10002,\"name\":\"c\",\"cat\":\"span\",\"ts\":0.060,\"dur\":0.010,");
  ts_assert_contains (
      text, "\"b\",\"pid\":2,\"tid\":10002,\"name\":\"b\",\"cat\":\"span\",\"ts\":0.050,\"id\":1,");
  ts_assert_contains (
      text, "\"e\",\"pid\":2,\"tid\":10002,\"name\":\"b\",\"cat\":\"span\",\"ts\":0.090,\"id\":1}");
  ts_assert_contains (text, "\"s\",\"pid\":2,\"tid\":10003,\"name\":\"Wake-up\",\"cat\":\"wake_"
                            "up\",\"ts\":0.100,\"id\":1}");
  ts_assert_contains (text, "\"f\",\"pid\":2,\"tid\":10001,\"name\":\"Wake-up\",\"cat\":\"wake_"
                            "up\",\"ts\":0.100,\"id\":1}");
}

static void
test_compressed (void)
{
  g_autofree char *path = ts_test_corpus_path ("ghc-9.0/spans.eventlog");
  g_autofree char *packed = ts_test_scratch_path ("trace.json.GZ");
  g_autofree char *plain = ts_test_cli_output ("convert", path, "--to", "chrome");
  g_autofree char *unpacked = ts_test_take_output (ts_test_shell (
      "\"$0\" convert \"$1\" --to chrome -o \"$2\" && gzip -dc <\"$2\"", path, packed));
  g_autoptr (TsTestRun) other =
      ts_test_cli ("convert", path, "--to", "chrome", "-o", "trace.json.zst");

  g_assert_true (g_str_equal (plain, unpacked));
  g_assert_cmpint (other->status, ==, 2);
  ts_assert_contains (other->err, ".gz");
}

static void
test_usage (void)
{
  g_autoptr (TsTestRun) unknown = ts_test_cli ("convert", "a.eventlog", "--to", "firefox");
  g_autoptr (TsTestRun) other = ts_test_cli ("stats", "a.eventlog", "--to", "chrome");

  g_assert_cmpint (unknown->status, ==, 2);
  ts_assert_contains (unknown->err, "--to chrome");
  g_assert_cmpint (other->status, ==, 2);
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/chrome/scope", test_scope);
  g_test_add_func ("/chrome/worker", test_worker);
  g_test_add_func ("/chrome/details", test_details);
  g_test_add_func ("/chrome/idle-with-work", test_idle_with_work);
  g_test_add_func ("/chrome/spans-and-wake-ups", test_spans_and_wake_ups);
  g_test_add_func ("/chrome/compressed", test_compressed);
  g_test_add_func ("/chrome/usage", test_usage);
  ts_test_add_for_corpus ("/chrome/log", ".eventlog", test_log);
  return g_test_run ();
}
