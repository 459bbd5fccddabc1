/* `cut`: the events of a cut, to us and to ghc-events. test-extents.c has its figures. */
#include "analysis/run/validation.h"
#include "export/listing.h"
#include "index/cursor.h"
#include "index/thread-counts.h"
#include "rewrite/cut.h"
#include "support/files.h"
#include "support/peer.h"
#include "support/random.h"
#include "support/run.h"

static void
test_whole (gconstpointer path)
{
  g_autofree char *out = ts_test_scratch_path ("cut.eventlog");
  g_autofree char *expected = ts_test_cli_output ("show", path);
  g_autofree char *printed = ts_test_cli_output ("cut", path, "-o", out, "--include-private");
  g_autofree char *actual = ts_test_cli_output ("show", out);
  g_autofree char *their_source = NULL;
  g_autofree char *their_cut = NULL;

  g_assert_cmpstr (printed, ==, "");
  ts_assert_same_lines (strstr (actual, "\nEvents:\n"), strstr (expected, "\nEvents:\n"));
  if (!ts_test_need_program ("ghc-events")
      || (their_source = ts_test_peer_show (NULL, path)) == NULL)
    return;
  their_cut = ts_test_peer_show (NULL, out);
  g_assert_nonnull (their_cut);
  ts_assert_same_lines (strstr (their_cut, "\nEvents:\n"), strstr (their_source, "\nEvents:\n"));
}

static void
assert_same_events (const TsScope *source, const TsScope *cut)
{
  g_autoptr (TsOutput) a = ts_output_new_in_memory ();
  g_autoptr (TsOutput) b = ts_output_new_in_memory ();
  g_autofree char *expected = NULL;

  ts_listing_write (source, FALSE, a);
  ts_listing_write (cut, FALSE, b);
  expected = g_strdup (strstr (a->text->str, "\nEvents:\n"));
  ts_assert_same_lines (strstr (b->text->str, "\nEvents:\n"), expected);
}

static void
assert_same_timeline (const TsScope *source, const TsScope *cut)
{
  TsRange span = ts_scope_span (source);
  TsThreadTimes expected =
      ts_count_series_sum (&ts_thread_counts_get (source->snapshot, NULL)->all, span);
  TsThreadTimes actual =
      ts_count_series_sum (&ts_thread_counts_get (cut->snapshot, NULL)->all, span);

  g_assert_true (ts_range_equal (ts_scope_span (cut), span));
  for (guint state = 0; state < TS_N_THREAD_STATES; state++)
    g_assert_cmpuint (actual.ns[state], ==, expected.ns[state]);
  for (guint i = 0; i < source->snapshot->n_caps; i++)
    {
      const TsLane *lane = &source->snapshot->lanes[i];
      const TsLane *copy = ts_snapshot_find_lane (cut->snapshot, lane->cap);
      TsCapTimes times = ts_state_series_sum (&lane->states, span);
      TsCapTimes copied = { { [TS_CAP_IDLE] = ts_range_length (span) } };

      if (copy != NULL)
        copied = ts_state_series_sum (&copy->states, span);
      for (guint state = 0; state < TS_N_CAP_STATES; state++)
        g_assert_cmpint (copied.ns[state], ==, times.ns[state]);
    }
  for (gsize i = 0; i < ts_threads_get (cut->snapshot, NULL)->table.length; i++)
    {
      const TsThread *copy = ts_array_at (&ts_threads_get (cut->snapshot, NULL)->table, i);
      const TsThread *thread = ts_threads_find (ts_threads_get (source->snapshot, NULL), copy->id);

      g_assert_cmpmem (copy->label, copy->label_length, thread->label, thread->label_length);
    }
}

/* At or next to an event, so that edges often fall inside a collection. */
static TsTime
random_edge (const TsSnapshot *snapshot)
{
  g_autoptr (TsCursor) cursor =
      ts_cursor_new (snapshot, TS_RANGE_ALL, TS_ALL_KINDS, TS_TIES_IN_FILE_ORDER);

  for (guint64 skipped = ts_test_random_below (snapshot->n_events); skipped > 0; skipped--)
    ts_cursor_next (cursor);
  return ts_cursor_next (cursor)->time + (TsTime) ts_test_random_below (2);
}

static void
check_range (const TsScope *source, const char *path)
{
  g_autoptr (TsOutput) output = ts_output_open (path, NULL);
  g_autoptr (TsSnapshot) snapshot = NULL;
  g_autoptr (TsTable) problems = NULL;
  TsScope cut;

  g_test_message ("From %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT, source->range.start,
                  source->range.end);
  output->includes_private = TRUE;
  g_assert_true (ts_cut_write (source, output, NULL) && ts_output_close (output, NULL));
  snapshot = ts_load (path, NULL, NULL);
  cut = (TsScope){ .snapshot = snapshot, .range = source->range };
  g_assert_cmpuint (snapshot->problems.length, ==, source->snapshot->problems.length);
  assert_same_events (source, &cut);
  assert_same_timeline (source, &cut);
  problems = ts_validate (&(TsScope){ .snapshot = snapshot, .range = TS_RANGE_ALL });
  g_assert_true (problems->n_rows == 0 || source->snapshot->problems.length > 0);
}

static void
test_ranges (gconstpointer path)
{
  g_autoptr (TsSnapshot) snapshot = ts_load (path, NULL, NULL);
  g_autofree char *out = ts_test_scratch_path ("cut.eventlog");
  g_autofree char *their_source = NULL;
  g_autofree char *theirs = NULL;
  g_autofree char *ours = NULL;

  for (guint round = 0; round < (snapshot->n_events > 20000 ? 2
                                 : g_test_slow ()           ? 300
                                                            : 12);
       round++)
    {
      TsTime a = random_edge (snapshot);
      TsTime b = random_edge (snapshot);
      TsRange range = { MIN (MIN (a, b), snapshot->span.end), MAX (a, b) + 1 };

      check_range (&(TsScope){ .snapshot = snapshot, .range = range }, out);
    }
  if (!ts_test_need_program ("ghc-events"))
    return;
  theirs = ts_test_peer_show (NULL, out);
  their_source = theirs == NULL ? ts_test_peer_show (NULL, path) : NULL;
  g_assert_null (their_source);
  ours = ts_test_cli_output ("show", out);
  if (theirs != NULL)
    g_assert_cmpuint (ts_test_count_listed (theirs), ==, ts_test_count_listed (ours));
}

static char *
show_cut (TsTestLog *log, const char *from, const char *to)
{
  g_autofree char *path = NULL;
  g_autofree char *listing = NULL;

  ts_test_log_end (log);
  path = ts_test_log_save (log, "source.eventlog");
  listing = ts_test_take_output (
      ts_test_shell ("$0 cut \"$1\" --from $2 --to $3 -o - | $0 show -", path, from, to));
  return g_strdup (strstr (listing, "\nEvents:\n") + strlen ("\nEvents:\n"));
}

static void
test_definitions (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new_bare ();
  g_autofree char *listing = NULL;

  ts_test_log_header_with (log, 43, 16, 161, TS_TEST_VARIABLE, 162, 8, 164, TS_TEST_VARIABLE, 169,
                           TS_TEST_VARIABLE);
  ts_test_log_event_as (log, 43, 1, "484", 1, TS_U64 (1000), 999999950);
  ts_test_log_event_as (log, 161, 2, "v4sss1", 5, "f", "Main", "Main.hs:1", 0);
  ts_test_log_event_as (log, 169, 3, "v8ssssss", TS_U64 (0xa0), "used", "1", "", "", "M", "here");
  ts_test_log_event_as (log, 169, 4, "v8ssssss", TS_U64 (0xb0), "unused", "1", "", "", "M",
                        "there");
  ts_test_log_event_as (log, 162, 90, "8", TS_U64 (0));
  ts_test_log_event_as (log, 164, 91, "v18s", 0, TS_U64 (16), "0xa0");
  ts_test_log_event_as (log, 164, 150, "v18s", 0, TS_U64 (24), "0xc0");
  ts_test_log_event_as (log, 164, 250, "v18s", 0, TS_U64 (32), "0xd0");
  ts_test_log_event_as (log, 162, 300, "8", TS_U64 (0));
  ts_test_log_event_as (log, 164, 301, "v18s", 0, TS_U64 (8), "0xb0");
  listing = show_cut (log, "100", "200");
  ts_assert_same_lines (listing,
                        "1: capset 1: wall clock time 1000s 999999950ns (unix epoch)\n"
                        "2: cost centre 5 f in Main at Main.hs:1\n"
                        "3: Info Table: a0:1:used - here\n"
                        "90: start heap prof sample 0\n"
                        "91: heap prof sample 0, residency 16, label 0xa0\n"
                        "99: The cut begins; the events before this restate what came earlier\n"
                        "150: heap prof sample 0, residency 24, label 0xc0\n"
                        "200: heap prof sample 0, residency 32, label 0xd0\n"
                        "200: The cut ends; the events after this complete it\n\n");
}

static void
test_refusals (void)
{
  const char *example = TS_SOURCE_DIR "/tests/fixtures/search-engine.eventlog";
  g_autoptr (GBytes) bytes = ts_test_read_bytes (example);
  g_autofree char *path = ts_test_write ("a.eventlog", g_bytes_get_data (bytes, NULL),
                                         (gssize) g_bytes_get_size (bytes));
  g_autoptr (TsTestRun) nameless = ts_test_cli ("cut", path);
  g_autoptr (TsTestRun) itself = ts_test_cli ("cut", path, "--to", "1ms", "-o", path);
  g_autoptr (TsTestRun) full = ts_test_cli ("cut", path, "-o", "/dev/full");
  g_autoptr (GBytes) after = ts_test_read_bytes (path);

  g_assert_cmpint (nameless->status, ==, 2);
  g_assert_cmpint (itself->status, ==, 2);
  g_assert_true (g_bytes_equal (bytes, after));
  g_assert_cmpint (full->status, ==, 1);
  ts_assert_contains (full->err, "No space left");
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/cut/definitions", test_definitions);
  g_test_add_func ("/cut/refusals", test_refusals);
  ts_test_add_for_corpus ("/cut/whole", ".eventlog", test_whole);
  ts_test_add_for_corpus ("/cut/ranges", ".eventlog", test_ranges);
  return g_test_run ();
}
