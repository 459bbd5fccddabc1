/* Trace Event JSON, read back and summed. */
#include <math.h>

#include "support/files.h"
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

/* On each track, a slice follows the last outer one, or else it is a phase within that. */
static void
assert_nested (TsTestJson *trace)
{
  g_autoptr (GHashTable) tracks = g_hash_table_new_full (NULL, NULL, NULL, g_free);

  for (gsize i = 0; i < ts_test_json_length (trace, EVENTS); i++)
    {
      TsTestJson *event = ts_test_json_item (trace, EVENTS, i);
      gpointer track = GINT_TO_POINTER (ts_test_json_int (event, "tid"));
      TsRange *rest = g_hash_table_lookup (tracks, track);
      TsRange slice;

      if (has (event, "name", "thread_name"))
        g_assert_true (g_hash_table_insert (tracks, track, g_new0 (TsRange, 1)));
      if (!has (event, "ph", "X"))
        continue;
      slice.start = nanoseconds (event, "ts");
      slice.end = slice.start + nanoseconds (event, "dur");
      g_assert_nonnull (rest);
      g_assert_cmpint (slice.start, <, slice.end);
      if (has (event, "cat", "gc_phase"))
        {
          g_assert_cmpint (slice.start, ==, rest->start);
          g_assert_cmpint (slice.end, <=, rest->end);
          rest->start = slice.end;
          continue;
        }
      g_assert_cmpint (slice.start, >=, rest->end);
      *rest = slice;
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
      gint64 total = 0;

      for (gsize i = 0; i < ts_test_json_length (threads, ""); i++)
        total += ts_test_json_int (ts_test_json_item (threads, "", i), key);
      g_assert_cmpint (sum (trace, 0, states[state]), ==, total);
    }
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
  g_test_add_func ("/chrome/usage", test_usage);
  ts_test_add_for_corpus ("/chrome/log", ".eventlog", test_log);
  return g_test_run ();
}
