/* The metrics of threads and spans. */
#include "format/writer.h"
#include "index/cursor.h"
#include "serving.h"
#include "support/log.h"

#define LATENCY "ghc_scheduler_latency_seconds"
#define SPANS "ghc_span_duration_seconds"

/* From a sample's name and labels to its value as text. */
static GHashTable *
scrape (const TsServing *serving)
{
  g_autoptr (TsReply) reply = ts_get (serving, "/metrics");
  g_auto (GStrv) lines = g_strsplit (reply->body, "\n", -1);
  GHashTable *samples = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);

  for (char **line = lines; *line != NULL; line++)
    {
      const char *space = strrchr (*line, ' ');

      if (space != NULL && **line != '#')
        g_assert_true (
            g_hash_table_insert (samples, g_strndup (*line, space - *line), g_strdup (space + 1)));
    }
  return samples;
}

static double
value_of (GHashTable *samples, const char *name)
{
  const char *text = g_hash_table_lookup (samples, name);

  if (text == NULL)
    g_error ("There is no sample %s", name);
  return g_ascii_strtod (text, NULL);
}

static void
assert_row (GHashTable *samples, const char *family, const char *label, TsTestJson *row)
{
  g_autofree char *count = g_strconcat (family, "_count", label, NULL);
  g_autofree char *sum = g_strconcat (family, "_sum", label, NULL);

  g_assert_cmpfloat (value_of (samples, count), ==, ts_test_json_double (row, "count"));
  g_assert_cmpfloat_with_epsilon (value_of (samples, sum) * TS_SECOND,
                                  ts_test_json_double (row, "total_ns"), 0.5);
}

static void
assert_agrees (GHashTable *samples, const char *path)
{
  g_autoptr (TsTestJson) latency = ts_test_cli_json ("gc", "--latency", "--percentiles", path);
  g_autoptr (TsTestJson) spans = ts_test_cli_json ("spans", path);

  assert_row (samples, LATENCY, "", ts_test_json_item (latency, "", 0));
  g_assert_cmpuint (ts_test_json_length (spans, ""), >, 0);
  for (gsize i = 0; i < ts_test_json_length (spans, ""); i++)
    {
      TsTestJson *row = ts_test_json_item (spans, "", i);
      g_autofree char *label = g_strdup_printf ("{name=\"%s\"}", ts_test_json_string (row, "name"));

      assert_row (samples, SPANS, label, row);
    }
}

/* In the last nanosecond of a cut, "threads" gives each live thread 1 ns in its state. */
static void
test_cut (void)
{
  static const char *const states[] = { "running", "foreign", "mvar", "stm", "io", "delay" };
  g_autofree char *source = ts_test_case_path ("service/pool.eventlog.xz");
  g_autofree char *path = ts_test_scratch_path ("cut.eventlog");
  g_autofree char *out = ts_test_cli_output ("cut", source, "--from=3s", "--to=3.42s", "-o", path);
  g_autoptr (TsTestJson) threads = ts_test_cli_json ("threads", path, "--from=3419999999ns");
  g_autoptr (TsServing) serving = ts_serve (path);
  g_autoptr (GHashTable) samples = scrape (serving);
  gint64 n_alive = 0;

  assert_agrees (samples, path);
  for (gsize i = 0; i < G_N_ELEMENTS (states); i++)
    {
      g_autofree char *name = g_strdup_printf ("ghc_threads{state=\"%s\"}", states[i]);
      g_autofree char *column = g_strconcat (states[i], "_ns", NULL);
      gint64 count = 0;

      for (gsize k = 0; k < ts_test_json_length (threads, ""); k++)
        count += ts_test_json_int (ts_test_json_item (threads, "", k), column);
      g_assert_cmpint ((gint64) value_of (samples, name), ==, count);
      n_alive += count;
    }
  g_assert_cmpint (n_alive, >, 3);
}

static void
assert_no_counter_fell (GHashTable *before, GHashTable *after)
{
  GHashTableIter each;
  gpointer name;

  g_hash_table_iter_init (&each, before);
  while (g_hash_table_iter_next (&each, &name, NULL))
    if (g_str_has_prefix (name, LATENCY) || g_str_has_prefix (name, SPANS))
      g_assert_cmpfloat (value_of (after, name), >=, value_of (before, name));
}

/* Feeds @log to a server in steps, and returns the samples at its end. */
static GHashTable *
follow (GBytes *log, const char *keep)
{
  g_autofree char *path = ts_test_scratch_path (keep);
  g_autoptr (TsServing) serving = ts_serve ("--follow", path, "--keep", keep);
  GHashTable *samples = scrape (serving);
  gsize size = g_bytes_get_size (log);
  const gsize n_steps = 20;

  for (gsize step = 0; step <= n_steps; step++)
    {
      g_autoptr (GHashTable) before = samples;

      if (step < n_steps)
        ts_append_part (path, log, size * step / n_steps, size * (step + 1) / n_steps);
      else
        ts_await (serving, "/metrics", 200, "threadscope_connected 0");
      g_usleep (50 * G_TIME_SPAN_MILLISECOND);
      samples = scrape (serving);
      assert_no_counter_fell (before, samples);
    }
  return samples;
}

/* Each round of 100 ms is flushed. In it thread 1 waits for 2 ms, and has a span of 20 ms. Thread 2
 * waits through all of them, and so through every trim, within a span of its own. */
static TsTestLog *
write_rounds (void)
{
  TsTestLog *log = ts_test_log_new ();

  ts_test_log_block (log, 0, 0);
  ts_test_log_event (log, TS_EVENT_RUN_THREAD, 1 * TS_MS, 2);
  ts_test_log_event (log, TS_EVENT_USER_MESSAGE, 2 * TS_MS, "START \"long\\\"");
  ts_test_log_event (log, TS_EVENT_STOP_THREAD, 3 * TS_MS, 2, TS_STOP_YIELD, 0);
  ts_test_log_run (log, 1, 4 * TS_MS, 5 * TS_MS, TS_STOP_MVAR);
  for (TsTime round = 1; round <= 40; round++)
    {
      TsTime time = round * 100 * TS_MS;
      g_autofree char *start = g_strdup_printf ("START GET /item/%d", (int) round);
      g_autofree char *stop = g_strdup_printf ("STOP GET /item/%d", (int) round);

      ts_test_log_block (log, 0, time);
      ts_test_log_event (log, TS_EVENT_WAKE_THREAD, time, 1, 0);
      ts_test_log_event (log, TS_EVENT_RUN_THREAD, time + 2 * TS_MS, 1);
      ts_test_log_event (log, TS_EVENT_USER_MESSAGE, time + 10 * TS_MS, start);
      ts_test_log_event (log, TS_EVENT_USER_MESSAGE, time + 30 * TS_MS, stop);
      ts_test_log_event (log, TS_EVENT_STOP_THREAD, time + 40 * TS_MS, 1, TS_STOP_MVAR, 0);
      ts_test_log_event (log, TS_EVENT_REQUEST_SEQ_GC, time + 50 * TS_MS);
      ts_test_log_event (log, TS_EVENT_GC_START, time + 50 * TS_MS);
      ts_test_log_event (log, TS_EVENT_GC_END, time + 60 * TS_MS);
      ts_test_log_event (log, TS_EVENT_GC_STATS, time + 60 * TS_MS, 0, 0, TS_U64 (0), TS_U64 (0),
                         TS_U64 (0), 1, TS_U64 (0), TS_U64 (0), TS_U64 (0));
    }
  ts_test_log_block (log, 0, 4100 * TS_MS);
  ts_test_log_event (log, TS_EVENT_RUN_THREAD, 4103 * TS_MS, 2);
  ts_test_log_event (log, TS_EVENT_USER_MESSAGE, 4202 * TS_MS, "STOP \"long\\\"");
  ts_test_log_end (log);
  return log;
}

static void
test_trims (void)
{
  static const char *const expected[][2] = {
    { LATENCY "_bucket{le=\"0.001\"}", "0" },
    { LATENCY "_bucket{le=\"0.003\"}", "40" },
    { LATENCY "_bucket{le=\"3\"}", "40" },
    { LATENCY "_count", "41" },
    { LATENCY "_sum", "3.78" }, /* 40 × 2 ms, and 4.1 s less 40 pauses of 10 ms */
    { SPANS "_bucket{name=\"GET /item/#\",le=\"0.01\"}", "0" },
    { SPANS "_bucket{name=\"GET /item/#\",le=\"0.03\"}", "40" },
    { SPANS "_sum{name=\"GET /item/#\"}", "0.8" },
    { SPANS "_sum{name=\"\\\"long\\\\\\\"\"}", "4.2" },
    { "ghc_threads{state=\"running\"}", "1" },
    { "ghc_threads{state=\"runnable\"}", "0" },
    { "ghc_threads{state=\"mvar\"}", "1" },
  };
  g_autoptr (TsTestLog) log = write_rounds ();
  g_autoptr (GBytes) bytes = g_bytes_new (log->bytes->data, log->bytes->len);
  g_autoptr (GHashTable) samples = follow (bytes, "333ms");

  for (gsize i = 0; i < G_N_ELEMENTS (expected); i++)
    g_assert_cmpstr (g_hash_table_lookup (samples, expected[i][0]), ==, expected[i][1]);
}

/* The events of @snapshot, as if its program had flushed every 100 ms. */
static GBytes *
write_flushed (const TsSnapshot *snapshot)
{
  g_autoptr (TsOutput) output = ts_output_new_in_memory ();
  g_autoptr (TsWriter) writer = ts_writer_new (snapshot->header, output);

  for (TsTime time = 0; time <= snapshot->span.end; time += 100 * TS_MS)
    {
      g_autoptr (TsCursor) cursor = ts_cursor_new (snapshot, (TsRange){ time, time + 100 * TS_MS },
                                                   snapshot->kinds, TS_TIES_IN_FILE_ORDER);

      for (const TsEvent *event; (event = ts_cursor_next (cursor)) != NULL;)
        ts_writer_add (writer, event);
      ts_writer_flush (writer);
    }
  ts_writer_finish (writer);
  return g_bytes_new (output->text->str, output->text->len);
}

static void
test_real_trims (void)
{
  g_autofree char *path = ts_test_case_path ("service/pool.eventlog.xz");
  g_autoptr (TsSnapshot) snapshot = ts_test_case_load ("service/pool.eventlog.xz");
  g_autoptr (GBytes) log = write_flushed (snapshot);
  g_autoptr (GHashTable) samples = follow (log, "500ms");

  g_assert_cmpfloat (value_of (samples, "threadscope_late_blocks_total"), ==, 0);
  assert_agrees (samples, path);
}

/* Each block of this program lasts for seconds. */
static void
test_late_blocks (void)
{
  g_autofree char *source = ts_test_case_path ("service/pool.eventlog.xz");
  g_autofree char *path = ts_test_scratch_path ("plain.eventlog");
  g_autofree char *out =
      ts_test_take_output (ts_test_shell ("xz -dc \"$1\" >\"$2\"", source, path));
  g_autoptr (GBytes) log = ts_test_read_bytes (path);
  g_autoptr (GHashTable) trimmed = follow (log, "1s");
  g_autoptr (GHashTable) whole = follow (log, "100M");

  g_assert_cmpfloat (value_of (trimmed, "threadscope_late_blocks_total"), >, 0);
  assert_agrees (whole, path);
}

static void
test_many_names (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autofree char *path = NULL;
  g_autoptr (TsServing) serving = NULL;
  g_autoptr (GHashTable) samples = NULL;
  g_autoptr (GBytes) bytes = NULL;
  g_autoptr (TsReply) reply = NULL;

  for (TsTime i = 0; i < 260; i++)
    {
      char name[] = { (char) ('a' + i % 130 / 26), (char) ('a' + i % 26), '"', '\n', '\xff', 0 };
      g_autofree char *start = g_strconcat ("START ", name, NULL);
      g_autofree char *stop = g_strconcat ("STOP ", name, NULL);

      ts_test_log_block (log, 0, i * TS_MS);
      ts_test_log_event (log, TS_EVENT_USER_MESSAGE, i * TS_MS, start);
      ts_test_log_event (log, TS_EVENT_USER_MESSAGE, i * TS_MS + TS_US, stop);
    }
  ts_test_log_end (log);
  bytes = g_bytes_new (log->bytes->data, log->bytes->len);
  samples = follow (bytes, "30ms");
  g_assert_cmpfloat (value_of (samples, SPANS "_count{name=\"(over 100 names)\"}"), ==, 60);
  g_assert_false (g_hash_table_contains (samples, LATENCY "_count"));

  if (!ts_test_need_program ("promtool"))
    return;
  path = ts_test_log_save (log, "names.eventlog");
  serving = ts_serve (path);
  reply = ts_get (serving, "/metrics");
  g_free (path);
  path = ts_test_write ("metrics", reply->body, -1);
  g_free (ts_test_take_output (ts_test_shell ("promtool check metrics < \"$1\"", path)));
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/serve-metrics/cut", test_cut);
  g_test_add_func ("/serve-metrics/trims", test_trims);
  g_test_add_func ("/serve-metrics/many-names", test_many_names);
  g_test_add_func ("/serve-metrics/real-trims", test_real_trims);
  g_test_add_func ("/serve-metrics/late-blocks", test_late_blocks);
  return g_test_run ();
}
