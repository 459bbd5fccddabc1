/* The public functions, through the shared library. */
#include <threadscope/threadscope.h>

#include "support/files.h"
#include "support/perf-run.h"
#include "support/run.h"

#define EXAMPLE (TS_SOURCE_DIR "/tests/fixtures/search-engine.eventlog")

static TsLog *
open_log (const char *path)
{
  g_autoptr (GError) error = NULL;
  TsLog *log = ts_log_open (path, NULL, NULL, &error);

  g_assert_no_error (error);
  return log;
}

static void
assert_failed (gboolean failed, GError **error, GQuark domain, int code, const char *words)
{
  g_assert_true (failed);
  g_assert_error (*error, domain, code);
  ts_assert_contains ((*error)->message, words);
  g_clear_error (error);
}

static void
assert_row (TsResult *result, gsize row, TsTestJson *json)
{
  g_assert_nonnull (ts_result_get_columns (result)[0]);
  for (const char *const *key = ts_result_get_columns (result); *key != NULL; key++)
    {
      g_autofree char *text = ts_result_dup_text (result, row, *key);
      gint64 integer;
      double real;

      if (text != NULL)
        g_assert_cmpstr (text, ==, ts_test_json_string (json, *key));
      else if (ts_result_get_real (result, row, *key, &real))
        g_assert_cmpfloat_with_epsilon (real, ts_test_json_double (json, *key), 1e-6);
      else if (!ts_result_get_integer (result, row, *key, &integer))
        g_assert_true (ts_test_json_is_null (json, *key));
      else if (ts_test_json_get (json, *key)->type == yajl_t_number)
        g_assert_cmpint (integer, ==, ts_test_json_int (json, *key));
      else
        g_assert_cmpint (integer, ==, ts_test_json_boolean (json, *key));
    }
}

static void
assert_rows (TsResult *result, TsTestJson *json)
{
  g_assert_nonnull (result);
  g_assert_cmpuint (ts_result_get_n_rows (result), ==, ts_test_json_length (json, ""));
  for (gsize row = 0; row < ts_result_get_n_rows (result); row++)
    assert_row (result, row, ts_test_json_item (json, "", row));
}

/* Each table of a log without events is a result or an error. */
static void
assert_survives (TsLog *log)
{
  g_auto (GStrv) names = ts_log_list_tables ();
  g_autoptr (TsEventReader) events = ts_log_read_events (log, "cap=0", NULL, NULL);

  g_assert_false (ts_event_reader_next (events));
  for (char **name = names; *name != NULL; name++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (TsResult) result = ts_log_make_table (log, *name, NULL, NULL, &error);

      g_assert_true ((result == NULL) != (error == NULL));
    }
}

static void
test_version (void)
{
  g_assert_cmpstr (ts_get_version (), ==,
                   G_STRINGIFY (TS_MAJOR_VERSION) "." G_STRINGIFY (
                       TS_MINOR_VERSION) "." G_STRINGIFY (TS_MICRO_VERSION));
  g_assert_true (TS_CHECK_VERSION (0, 9, 9) && !TS_CHECK_VERSION (TS_MAJOR_VERSION + 1, 0, 0));
}

static void
test_stats (void)
{
  g_autoptr (TsLog) log = open_log (EXAMPLE);
  g_autoptr (TsResult) stats = ts_log_make_stats (log);
  g_autoptr (TsTestJson) json = ts_test_cli_json ("stats", EXAMPLE);
  gint64 start;
  gint64 end;

  ts_log_get_range (log, &start, &end);
  g_assert_cmpint (start, ==, ts_test_json_int (json, "start_ns"));
  g_assert_cmpint (end, ==, ts_test_json_int (json, "end_ns"));
  g_assert_null (ts_log_get_problems (log)[0]);
  g_clear_object (&log);
  assert_row (stats, 0, json);
  g_assert_cmpint (ts_result_get_column_type (stats, "productivity"), ==, TS_RESULT_REAL);
  g_assert_cmpint (ts_result_get_column_type (stats, "nothing"), ==, TS_RESULT_ABSENT);
  g_assert_false (ts_result_get_integer (stats, 0, "productivity", &start));
  g_assert_false (ts_result_get_integer (stats, 1, "events", &start));
}

static gpointer
make_threads (gpointer log)
{
  return ts_log_make_table (log, "Threads", NULL, NULL, NULL);
}

static void
test_part (void)
{
  g_autoptr (TsLog) log = open_log (EXAMPLE);
  g_autoptr (TsLog) part = ts_log_select (log, 100000000, 500000000, "1-2", NULL, NULL, NULL);
  g_autoptr (TsTestJson) json =
      ts_test_cli_json ("threads", EXAMPLE, "--from=100ms", "--to=500ms", "--cap=1-2");
  GThread *other = g_thread_new ("other", make_threads, part);
  g_autoptr (TsResult) mine = make_threads (part);
  g_autoptr (TsResult) theirs = g_thread_join (other);

  g_clear_object (&log);
  g_clear_object (&part);
  g_assert_cmpuint (ts_result_get_n_rows (mine), >, 0);
  assert_rows (mine, json);
  assert_rows (theirs, json);
}

static void
test_perf (void)
{
  static const char *const tables[][3] = {
    { "profile", "profile" },
    { "perf", "perf" },
    { "perf-records", "perf", "--records" },
    { "perf-counters", "perf", "--counters" },
    { "perf-gaps", "perf", "--gaps" },
  };
  g_autofree char *path = ts_test_perf_pair ("prog.eventlog");
  g_autofree char *perf = path != NULL ? ts_test_perf_pair ("perf.data") : NULL;
  g_autoptr (TsLog) pair = perf != NULL ? ts_log_open (path, perf, NULL, NULL) : NULL;
  g_autoptr (TsLog) alone = perf != NULL ? open_log (perf) : NULL;

  for (gsize i = 0; perf != NULL && i < G_N_ELEMENTS (tables); i++)
    {
      g_autoptr (TsResult) of_pair = ts_log_make_table (pair, tables[i][0], NULL, NULL, NULL);
      g_autoptr (TsResult) of_alone = ts_log_make_table (alone, tables[i][0], NULL, NULL, NULL);
      g_autoptr (TsTestJson) beside = ts_test_take_json (
          ts_test_cli (tables[i][1], path, "--perf", perf, "--json", tables[i][2]));
      g_autoptr (TsTestJson) itself =
          ts_test_take_json (ts_test_cli (tables[i][1], perf, "--json", tables[i][2]));

      assert_rows (of_pair, beside);
      assert_rows (of_alone, itself);
    }
  if (alone != NULL)
    assert_survives (alone);
}

static void
assert_events (const char *path, const char *query, const char *expected)
{
  g_autoptr (TsLog) log = open_log (path);
  g_autoptr (TsEventReader) events = ts_log_read_events (log, query, NULL, NULL);
  g_autoptr (GString) lines = g_string_new (NULL);
  guint64 count = 0;

  g_clear_object (&log);
  for (; ts_event_reader_next (events); count++)
    {
      g_autofree char *text = ts_event_reader_describe (events);

      g_string_append_printf (lines, "%" G_GINT64_FORMAT ": ", ts_event_reader_get_time (events));
      if (ts_event_reader_get_cap (events) >= 0)
        g_string_append_printf (lines, "cap %d: ", ts_event_reader_get_cap (events));
      g_string_append_printf (lines, "%s\n", text);
    }
  g_assert_false (ts_event_reader_next (events));
  g_assert_cmpuint (count, ==, ts_event_reader_get_n_events (events));
  ts_assert_same_lines (lines->str, expected);
}

static void
test_events (void)
{
  g_autofree char *path = ts_test_corpus_path ("ghc-9.0/many-threads.eventlog");
  g_autofree char *all = ts_test_cli_output ("query", path, "time>=0");
  g_autofree char *some = ts_test_cli_output ("query", path, "cap=1");

  assert_events (path, NULL, all);
  assert_events (path, "cap=1", some);
}

static void
test_fields (void)
{
  g_autoptr (TsLog) log = open_log (EXAMPLE);
  g_autoptr (TsEventReader) events = ts_log_read_events (log, "type=thread-label", NULL, NULL);
  g_autofree char *label = NULL;
  g_autofree char *words = NULL;
  g_autofree char *expected = NULL;
  const guint8 *bytes;
  guint64 thread;
  gsize size;

  g_assert_true (ts_event_reader_next (events));
  g_assert_cmpstr (ts_event_reader_get_name (events), ==, "thread-label");
  g_assert_cmpstr (ts_event_reader_get_field (events, 1), ==, "label");
  g_assert_null (ts_event_reader_get_field (events, 2));
  g_assert_false (ts_event_reader_get_integer (events, "label", &thread));
  g_assert_null (ts_event_reader_dup_text (events, "nothing"));
  g_assert_true (ts_event_reader_get_integer (events, "thread", &thread));
  g_assert_cmpuint (thread, ==, ts_event_reader_get_thread (events));
  label = ts_event_reader_dup_text (events, "label");
  bytes = ts_event_reader_get_bytes (events, "label", &size);
  g_assert_cmpmem (bytes, size, label, strlen (label));
  words = ts_event_reader_describe (events);
  expected = g_strdup_printf ("thread %u has label \"%s\"", (guint) thread, label);
  g_assert_cmpstr (words, ==, expected);
}

static void
test_draw (void)
{
  g_autoptr (TsLog) log = open_log (EXAMPLE);
  g_autofree char *ours = ts_test_scratch_path ("library.png");
  g_autofree char *theirs = ts_test_scratch_path ("command.png");

  g_assert_true (ts_log_draw (log, ours, "activity,hec-1", 800, 0, NULL, NULL));
  g_free (ts_test_take_output (ts_test_shell (
      "\"$0\" export \"$1\" --tracks activity,hec-1 --width 800 -o \"$3\" && cmp \"$2\" \"$3\"",
      EXAMPLE, ours, theirs)));
}

static void
test_refusals (void)
{
  g_autoptr (GBytes) whole = ts_test_read_bytes (EXAMPLE);
  g_autofree char *path = ts_test_write ("log.png", g_bytes_get_data (whole, NULL), 50000);
  g_autofree char *other = ts_test_write ("other.png", g_bytes_get_data (whole, NULL), 50000);
  g_autofree char *image = ts_test_scratch_path ("image.svg");
  g_autoptr (TsLog) log = open_log (path);
  GError *error = NULL;

  g_assert_nonnull (ts_log_get_problems (log)[0]);
  assert_failed (!ts_log_open (image, NULL, NULL, &error), &error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                 "image.svg");
  assert_failed (!ts_log_make_table (log, "thread", NULL, NULL, &error), &error, TS_ERROR,
                 TS_ERROR_BAD_VALUE, "threads");
  assert_failed (!ts_log_make_table (log, "gc", "x", NULL, &error), &error, TS_ERROR,
                 TS_ERROR_BAD_VALUE, "no argument");
  assert_failed (!ts_log_make_table (log, "heap", NULL, NULL, &error), &error, TS_ERROR,
                 TS_ERROR_NOT_RECORDED, "+RTS");
  assert_failed (!ts_log_read_events (log, "(", NULL, &error), &error, TS_ERROR, TS_ERROR_BAD_VALUE,
                 "");
  assert_failed (!ts_log_select (log, 2, 1, NULL, NULL, NULL, &error), &error, TS_ERROR,
                 TS_ERROR_BAD_VALUE, "range");
  assert_failed (!ts_log_select (log, 1, 2, "x", NULL, NULL, &error), &error, TS_ERROR,
                 TS_ERROR_BAD_VALUE, "capabilities");
  assert_failed (!ts_log_select (log, 1, 2, NULL, "(", NULL, &error), &error, TS_ERROR,
                 TS_ERROR_BAD_VALUE, "(");
  assert_failed (!ts_log_draw (log, path, NULL, 0, 0, NULL, &error), &error, TS_ERROR,
                 TS_ERROR_BAD_VALUE, "replace the input");
  assert_failed (!ts_log_draw (log, other, NULL, 0, 0, NULL, &error), &error, G_IO_ERROR,
                 G_IO_ERROR_EXISTS, "recorded eventlog");
  assert_failed (!ts_log_draw (log, image, "none", 0, 0, NULL, &error), &error, TS_ERROR,
                 TS_ERROR_BAD_VALUE, "hec-0");
  g_assert_false (g_file_test (image, G_FILE_TEST_EXISTS));
}

static void
test_cancel (void)
{
  g_autoptr (TsLog) log = open_log (EXAMPLE);
  g_autoptr (GCancellable) stop = g_cancellable_new ();
  g_auto (GStrv) names = ts_log_list_tables ();
  GError *error = NULL;

  g_cancellable_cancel (stop);
  assert_failed (!ts_log_open (EXAMPLE, NULL, stop, &error), &error, G_IO_ERROR,
                 G_IO_ERROR_CANCELLED, "");
  g_assert_true (g_strv_contains ((const char *const *) names, "gc"));
  for (char **name = names; *name != NULL; name++)
    assert_failed (!ts_log_make_table (log, *name, NULL, stop, &error), &error, G_IO_ERROR,
                   G_IO_ERROR_CANCELLED, "");
  g_object_unref (make_threads (log));
}

static void
test_several_runs (void)
{
  g_autofree char *path = ts_test_scratch_path ("both.eventlog");
  g_autoptr (TsLog) first = NULL;
  g_autoptr (TsLog) second = NULL;
  g_autoptr (GError) error = NULL;

  g_free (ts_test_take_output (ts_test_shell ("cat \"$1\" \"$1\" >\"$2\"", EXAMPLE, path)));
  first = open_log (path);
  g_assert_cmpuint (ts_log_get_n_runs (first), ==, 2);
  ts_assert_contains (ts_log_get_problems (first)[0], "holds 2 runs");
  second = ts_log_open_run (path, 2, NULL, NULL, NULL);
  g_assert_null (ts_log_get_problems (second)[0]);
  assert_failed (!ts_log_open_run (path, 3, NULL, NULL, &error), &error, TS_ERROR,
                 TS_ERROR_BAD_VALUE, "no run 3");
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/library/version", test_version);
  g_test_add_func ("/library/several-runs", test_several_runs);
  g_test_add_func ("/library/stats", test_stats);
  g_test_add_func ("/library/part", test_part);
  g_test_add_func ("/library/perf", test_perf);
  g_test_add_func ("/library/events", test_events);
  g_test_add_func ("/library/fields", test_fields);
  g_test_add_func ("/library/draw", test_draw);
  g_test_add_func ("/library/refusals", test_refusals);
  g_test_add_func ("/library/cancel", test_cancel);
  return g_test_run ();
}
