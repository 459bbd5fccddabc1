/* Where a log begins and ends: a cut, a trimmed live log, a merge and a log that was joined late
 * must each give the figures of the time that they hold. */
#include "export/metrics.h"
#include "index/cursor.h"
#include "index/processes.h"
#include "live/stream-joiner.h"
#include "rewrite/cut.h"
#include "rewrite/merge.h"
#include "support/files.h"
#include "support/peer.h"
#include "support/random.h"
#include "support/run.h"
#include "support/tables.h"

/* Half of them at or next to an event, so that edges often fall inside a collection. */
static TsTime
random_edge (const TsScope *scope)
{
  TsRange span = ts_scope_span (scope);
  TsTime time = span.start + (TsTime) ts_test_random_below (ts_range_length (span) + 1);
  g_autoptr (TsCursor) cursor = ts_cursor_new (scope->snapshot, (TsRange){ time, span.end + 1 },
                                               TS_ALL_KINDS, TS_TIES_IN_FILE_ORDER);
  const TsEvent *event;

  for (guint64 n = g_test_rand_bit () ? ts_test_random_below (30) : 0;
       n > 0 && (event = ts_cursor_next (cursor)) != NULL; n--)
    time = event->time + (TsTime) ts_test_random_below (2);
  return MIN (time, span.end);
}

static TsRange
random_range (const TsScope *scope)
{
  TsTime a = random_edge (scope);
  TsTime b = random_edge (scope);
  TsRange range = { MIN (a, b), MAX (a, b) + 1 };

  if (ts_test_random_below (8) == 0)
    range.start = 0;
  else if (ts_test_random_below (8) == 0)
    range.end = TS_TIME_MAX;
  g_test_message ("From %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT, range.start, range.end);
  return ts_range_clamp (range, scope->range);
}

/* The cut of @scope, opened plainly. */
static TsScope *
cut (const TsScope *scope)
{
  g_autoptr (TsOutput) output = ts_output_new_in_memory ();
  g_autoptr (TsSnapshot) snapshot = NULL;

  g_assert_true (ts_cut_write (scope, output, NULL));
  snapshot = ts_test_load_bytes (output->text->str, output->text->len);
  return ts_test_scope_new (snapshot, TS_RANGE_ALL);
}

static void
check_cuts (const TsSnapshot *snapshot)
{
  g_autoptr (TsScope) whole = ts_test_scope_new (snapshot, TS_RANGE_ALL);
  guint n_rounds = snapshot->n_events > 200000 ? 1 : snapshot->n_events > 20000 ? 2 : 8;

  for (guint round = 0; round < (g_test_slow () ? 20 : 1) * n_rounds; round++)
    {
      TsScope part = { snapshot, random_range (whole) };
      g_autoptr (TsScope) first = cut (&part);
      g_autoptr (TsScope) second = NULL;

      ts_assert_same_results (first, &part);
      first->range = part.range = random_range (first);
      second = cut (first);
      ts_assert_same_results (second, &part);
    }
}

/* It is read from memory, as its cuts are, so that no .prof file joins it. */
static void
test_cuts (gconstpointer path)
{
  g_autoptr (GBytes) bytes = ts_test_read_bytes (path);
  g_autoptr (TsSnapshot) snapshot =
      ts_test_load_bytes (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));

  check_cuts (snapshot);
}

static void
test_cuts_of_case (gconstpointer name)
{
  g_autoptr (TsSnapshot) snapshot = ts_test_case_load (name);

  check_cuts (snapshot);
}

/* The time that damage took is unknown in a cut too. */
static void
test_cuts_of_damage (void)
{
  g_autofree char *path = ts_test_corpus_path ("ghc-9.0/many-threads.eventlog");
  g_autoptr (GBytes) bytes = ts_test_read_bytes (path);
  g_autoptr (TsSnapshot) snapshot = NULL;
  g_autofree guint8 *damaged = NULL;
  gsize n_gaps = 0;
  gsize size;

  damaged = g_bytes_unref_to_data (g_steal_pointer (&bytes), &size);
  for (gsize at = size / 7; at + 300 < size; at += size / 7)
    memset (damaged + at, 0xee, 300);
  snapshot = ts_test_load_bytes (damaged, size);
  for (guint i = 0; i < snapshot->n_caps; i++)
    n_gaps += snapshot->lanes[i].gaps.length;
  g_assert_cmpuint (n_gaps, >, 0);
  for (guint i = 0; i < 4; i++)
    check_cuts (snapshot);
}

static TsSnapshot *
merge (const TsScope *first, const TsScope *second)
{
  g_autoptr (TsOutput) output = ts_output_new_in_memory ();

  g_assert_true (ts_merge_write ((const TsScope *[]){ first, second }, 2, output, NULL));
  return ts_test_load_bytes (output->text->str, output->text->len);
}

static void
assert_same_table (const TsScope *actual, const TsScope *expected, const char *name)
{
  g_autofree char *actual_rows = ts_test_table_csv (actual, name);
  g_autofree char *expected_rows = ts_test_table_csv (expected, name);

  ts_assert_same_lines (actual_rows, expected_rows);
}

/* Each process of a merge is what its source's range was, even after the merge is cut. */
static void
test_processes (void)
{
  g_autoptr (TsSnapshot) spans = ts_test_corpus_load ("ghc-9.0/spans.eventlog");
  g_autoptr (TsSnapshot) other = ts_test_corpus_load ("ghc-9.0/nonmoving.eventlog");

  for (guint round = 0; spans != NULL && round < 4; round++)
    {
      g_autoptr (TsScope) first = ts_test_scope_new (other, TS_RANGE_ALL);
      g_autoptr (TsScope) second = ts_test_scope_new (spans, TS_RANGE_ALL);
      g_autoptr (TsSnapshot) merged = NULL;
      g_autoptr (TsScope) whole = NULL;
      g_autoptr (TsScope) copy = NULL;
      g_autoptr (GPtrArray) processes = NULL;

      first->range = random_range (first);
      second->range = random_range (second);
      merged = merge (first, second);
      whole = ts_test_scope_new (merged, TS_RANGE_ALL);
      copy = cut (whole);
      processes = ts_scope_list_processes (copy);
      g_assert_cmpuint (processes->len, ==, 2);
      ts_assert_same_results (processes->pdata[0], first);
      assert_same_table (processes->pdata[1], second, "generations");
      assert_same_table (processes->pdata[1], second, "spans");
      assert_same_table (whole, second, "spans");
    }
}

static void
feed_bytes (TsStreamJoiner *joiner, const guint8 *bytes, gsize size, TsChunkType type)
{
  g_autofree TsChunk *chunk = g_malloc (sizeof (TsChunk) + size);

  *chunk = (TsChunk){ type, size };
  if (size > 0)
    memcpy (chunk->bytes, bytes, size);
  ts_stream_joiner_take (joiner, chunk);
  ts_stream_joiner_poll (joiner);
}

/* Where a collection's events come after its time was dropped, the capabilities that took no part
 * in it have counted that time as idle. */
static void
allow_for_late_collections (TsTotals *gradual, const TsTotals *exact)
{
  g_assert_cmpuint (gradual->caps->len, ==, exact->caps->len);
  for (guint i = 0; i < exact->caps->len; i++)
    {
      TsCapTotals *cap = &g_array_index (gradual->caps, TsCapTotals, i);
      TsTime missed = g_array_index (exact->caps, TsCapTotals, i).collecting - cap->collecting;

      g_assert_cmpint (missed, >=, 0);
      cap->collecting += missed;
      cap->idle -= missed;
    }
}

static char *
print_metrics (const TsTotals *totals)
{
  GString *text = g_string_new (NULL);

  ts_metrics_append (totals, text);
  return g_string_free (text, FALSE);
}

/* What is held equals that range of the whole log, and the metrics equal those of all of it. */
static void
check_trimming (GBytes *log, TsTime keep)
{
  gsize size;
  const guint8 *bytes = g_bytes_get_data (log, &size);
  g_autoptr (TsSnapshot) source = ts_test_load_bytes (bytes, size);
  TsStreamJoiner *joiner = ts_stream_joiner_new ((TsKeep){ .time = keep });
  g_autoptr (TsTotals) totals = ts_totals_new ();
  g_autoptr (TsTotals) gradual = NULL;
  g_autoptr (TsSnapshot) held = NULL;
  g_autoptr (TsScope) actual = NULL;
  g_autoptr (TsScope) saved = NULL;
  g_autoptr (TsScope) expected = NULL;
  g_autofree char *actual_metrics = NULL;
  g_autofree char *expected_metrics = NULL;
  TsLiveStatus status;

  for (gsize at = 0, step; at < size; at += step)
    {
      step = 1 + ts_test_random_below (MIN (size / 20, 65536));
      step = MIN (size - at, step);
      feed_bytes (joiner, bytes + at, step, TS_CHUNK_BYTES);
      if (g_test_rand_bit ())
        ts_snapshot_unref (ts_stream_joiner_snapshot (joiner, &status));
    }
  feed_bytes (joiner, NULL, 0, TS_CHUNK_STOPPED);
  held = ts_stream_joiner_snapshot (joiner, &status);
  gradual = ts_totals_copy (ts_stream_joiner_get_totals (joiner));
  ts_totals_update (gradual, held);
  ts_stream_joiner_free (joiner);
  g_assert_cmpuint (status.n_trims, >, 0);

  ts_totals_update (totals, source);
  allow_for_late_collections (gradual, totals);
  actual_metrics = print_metrics (gradual);
  expected_metrics = print_metrics (totals);
  ts_assert_same_lines (actual_metrics, expected_metrics);
  actual = ts_test_scope_new (held, TS_RANGE_ALL);
  expected = ts_test_scope_new (source, (TsRange){ status.oldest_time, TS_TIME_MAX });
  ts_assert_same_results (actual, expected);
  saved = cut (actual);
  ts_assert_same_results (saved, expected);
}

static GBytes *
read_decompressed (const char *path)
{
  g_autofree char *plain = ts_test_scratch_path ("plain.eventlog");

  g_free (ts_test_take_output (ts_test_shell ("xz -dcf \"$1\" >\"$2\"", path, plain)));
  return ts_test_read_bytes (plain);
}

/* Without flushing, each capability's past comes long after the first trim. */
static void
test_trimming (gconstpointer path)
{
  g_autoptr (GBytes) log = read_decompressed (path);
  g_autoptr (TsSnapshot) source = ts_load (path, NULL, NULL);

  for (guint round = 0; round < (g_test_slow () ? 10 : 1); round++)
    check_trimming (log, ts_range_length (source->span) / g_test_rand_int_range (2, 12));
}

static void
test_trimming_of_corpus (gconstpointer name)
{
  g_autofree char *path = ts_test_corpus_path (name);

  test_trimming (path);
}

static void
test_trimming_of_case (gconstpointer name)
{
  g_autofree char *path = ts_test_case_path (name);

  test_trimming (path);
}

/* One capability writes nothing until the program ends, and has run since the very beginning. */
static void
test_quiet_capability (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (GBytes) bytes = NULL;
  g_autoptr (TsSnapshot) snapshot = NULL;
  g_autoptr (TsTotals) totals = ts_totals_new ();

  ts_test_log_block (log, TS_NO_CAP, 0);
  ts_test_log_event (log, TS_EVENT_CAP_CREATE, TS_U64 (400 * TS_MS), 1);
  for (TsTime time = 400 * TS_MS; time < TS_SECOND; time += 10 * TS_MS)
    {
      ts_test_log_block (log, 0, time);
      ts_test_log_run (log, 1, time, time + 5 * TS_MS, TS_STOP_YIELD);
    }
  ts_test_log_block (log, 1, 0);
  ts_test_log_run (log, 2, TS_MS, 724 * TS_MS, TS_STOP_FINISHED);
  ts_test_log_end (log);
  bytes = g_bytes_new (log->bytes->data, log->bytes->len);
  snapshot = ts_test_log_load (log);
  ts_totals_update (totals, snapshot);
  g_assert_cmpint (g_array_index (totals->caps, TsCapTotals, 1).running, ==, 723 * TS_MS);
  check_trimming (bytes, 100 * TS_MS);
}

static void
add_cap_event (TsTestLog *log, TsKind kind, TsTime time)
{
  ts_test_log_block (log, TS_NO_CAP, time);
  ts_test_log_event (log, kind, TS_U64 (time), 1);
}

/* Capability 1 is created at 200 ms and disabled from 400 to 700 ms. The global events that say so
 * come at the end, or the first @n_prompt of them on time. */
static void
test_late_absences (gconstpointer n_prompt)
{
  static const struct
  {
    TsKind kind;
    TsTime time;
  } changes[] = { { TS_EVENT_CAP_CREATE, 200 * TS_MS },
                  { TS_EVENT_CAP_DISABLE, 400 * TS_MS },
                  { TS_EVENT_CAP_ENABLE, 700 * TS_MS } };
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (GBytes) bytes = NULL;
  g_autoptr (TsSnapshot) snapshot = NULL;
  g_autoptr (TsTotals) totals = ts_totals_new ();
  const TsCapTotals *added;
  guint n_written = 0;

  for (TsTime time = 10 * TS_MS; time < 2 * TS_SECOND; time += 10 * TS_MS)
    {
      gboolean is_present = time >= 700 * TS_MS || (time >= 200 * TS_MS && time < 400 * TS_MS);

      if (n_written < *(const guint *) n_prompt && changes[n_written].time == time)
        add_cap_event (log, changes[n_written++].kind, time);
      ts_test_log_block (log, 0, time);
      ts_test_log_run (log, 1, time, time + 5 * TS_MS, TS_STOP_YIELD);
      ts_test_log_event (log, TS_EVENT_REQUEST_SEQ_GC, TS_U64 (time + 6 * TS_MS));
      ts_test_log_event (log, TS_EVENT_GC_START, TS_U64 (time + 6 * TS_MS));
      ts_test_log_event (log, TS_EVENT_GC_END, TS_U64 (time + 8 * TS_MS));
      if (time >= 200 * TS_MS)
        ts_test_log_block (log, 1, time);
      if (is_present)
        ts_test_log_run (log, 2, time + TS_MS, time + 2 * TS_MS, TS_STOP_YIELD);
    }
  for (; n_written < G_N_ELEMENTS (changes); n_written++)
    add_cap_event (log, changes[n_written].kind, changes[n_written].time);
  ts_test_log_end (log);
  bytes = g_bytes_new (log->bytes->data, log->bytes->len);
  snapshot = ts_test_log_load (log);
  ts_totals_update (totals, snapshot);
  /* It is present for 150 rounds, and the log ends 2 ms before the last one does. */
  added = &g_array_index (totals->caps, TsCapTotals, 1);
  g_assert_cmpint (added->collecting, ==, 300 * TS_MS);
  g_assert_cmpint (added->idle, ==, 1048 * TS_MS);
  check_trimming (bytes, 100 * TS_MS);
}

/* The JSON of a command on a cut of a corpus log. */
static TsTestJson *
run_on_cut (const char *name, const char *range, const char *command)
{
  g_autofree char *path = ts_test_corpus_path (name);

  return ts_test_take_json (
      ts_test_shell ("$0 cut \"$1\" $2 -o - | $0 $3 - --json", path, range, command));
}

static void
test_cut_counters (void)
{
  g_autoptr (TsTestJson) part =
      run_on_cut ("ghc-9.0/gc-heavy.eventlog", "--from 400ms --to 410ms", "stats");

  g_assert_cmpint (ts_test_json_int (part, "elapsed_ns"), ==, 10 * TS_MS);
  g_assert_cmpfloat_with_epsilon (ts_test_json_double (part, "bytes_allocated"), 4.33e6, 5e3);
  g_assert_cmpfloat_with_epsilon (ts_test_json_double (part, "bytes_allocated_per_second"), 433e6,
                                  5e5);
  /* The log's clock read 1798196109.528286 at 530,015 ns. */
  g_assert_cmpstr (ts_test_json_string (part, "process.started"), ==,
                   "2026-12-25T10:55:09.527755Z");
}

static void
test_cut_of_killed (void)
{
  g_autoptr (TsTestJson) part = run_on_cut ("ghc-9.0/killed.eventlog", "--from 2.5s", "stats");

  g_assert_cmpfloat_with_epsilon (ts_test_json_double (part, "capabilities.0.busy"), 0.465, 5e-4);
  g_assert_cmpfloat_with_epsilon (ts_test_json_double (part, "capabilities.0.unknown_ns"), 90e6,
                                  5e5);
  g_assert_true (ts_test_json_boolean (part, "truncated"));
}

static void
test_cut_span (void)
{
  g_autoptr (TsTestJson) rows =
      run_on_cut ("ghc-9.0/spans.eventlog", "--from 416518949 --to 458745248", "spans");

  g_assert_cmpstr (ts_test_json_string (rows, "0.name"), ==, "sleep");
  g_assert_cmpint (ts_test_json_int (rows, "0.count"), ==, 1);
  g_assert_cmpint (ts_test_json_int (rows, "0.unmatched"), ==, 0);
  g_assert_cmpfloat_with_epsilon (ts_test_json_double (rows, "0.total_ns"), 100.5e6, 5e4);
}

/* What the filter leaves out is unknown, and not idle. */
static void
test_cut_of_one_capability (void)
{
  g_autoptr (TsTestJson) part =
      run_on_cut ("ghc-9.0/healthy.eventlog", "--cap 1 --from 100ms --to 200ms", "stats");

  g_assert_cmpint (ts_test_json_int (part, "capabilities.0.unknown_ns"), ==, 100 * TS_MS);
  g_assert_cmpint (ts_test_json_int (part, "capabilities.1.unknown_ns"), ==, 0);
  ts_assert_contains (ts_test_json_string (part, "problems.0.message"), "holds only HEC 1");
}

static void
test_merged_findings (void)
{
  g_autofree char *path = ts_test_corpus_path ("ghc-9.0/gc-heavy.eventlog");
  g_autofree char *both = ts_test_scratch_path ("both.eventlog");
  g_autoptr (TsTestJson) alone = NULL;
  g_autoptr (TsTestJson) merged = NULL;
  g_autoptr (TsTestJson) alone_stats = NULL;
  g_autoptr (TsTestJson) merged_stats = NULL;
  gsize n_found;

  g_free (ts_test_cli_output ("merge", both, path, path));
  alone = ts_test_cli_json ("diagnose", path);
  merged = ts_test_cli_json ("diagnose", both);
  n_found = ts_test_json_length (alone, "");
  g_assert_cmpuint (n_found, ==, 1);
  g_assert_cmpuint (ts_test_json_length (merged, ""), ==, 2);
  for (gsize i = 0; i < 2; i++)
    g_assert_cmpstr (ts_test_json_string (ts_test_json_item (merged, "", i), "evidence"), ==,
                     ts_test_json_string (alone, "0.evidence"));
  ts_assert_contains (ts_test_json_string (merged, "1.title"), "Process 2 (gc-heavy): ");
  alone_stats = ts_test_cli_json ("stats", path);
  merged_stats = ts_test_cli_json ("stats", both);
  g_assert_cmpfloat_with_epsilon (ts_test_json_double (merged_stats, "productivity"),
                                  ts_test_json_double (alone_stats, "productivity"), 1e-6);
}

static TsTestJson *
run_on_case (const char *command, const char *name)
{
  g_autofree char *path = ts_test_case_path (name);

  return ts_test_cli_json (command, path);
}

static void
test_joined_late (void)
{
  g_autoptr (TsTestJson) stats = run_on_case ("stats", "joined-late.eventlog");
  g_autoptr (TsTestJson) findings = run_on_case ("diagnose", "joined-late-sparks.eventlog");

  /* The last samples less the first, which were taken 435 ms apart. */
  g_assert_cmpint (ts_test_json_int (stats, "bytes_allocated"), ==,
                   (1000065052928 - 1000033620328) + (1000063224232 - 1000032297464));
  g_assert_cmpfloat_with_epsilon (ts_test_json_double (stats, "bytes_allocated_per_second"),
                                  62359368 / 0.435, 5e5);
  /* Its first event, 1,500,485 ns into the log, is the end of a run. */
  g_assert_cmpint (ts_test_json_int (stats, "capabilities.0.unknown_ns"), ==, 1500485);
  g_assert_cmpuint (ts_test_json_length (findings, ""), ==, 0);
}

/* The run had the default tick of 1 ms. */
static void
test_joined_profile (void)
{
  g_autoptr (TsTestJson) rows = run_on_case ("profile", "joined-late-profile.eventlog.xz");

  g_assert_cmpint (ts_test_json_int (rows, "0.self_ns"), ==, 552 * TS_MS);
}

static void
test_damaged_extents (void)
{
  static const char *const texts[] = {
    "",
    "[]",
    "[((5, 4), (0, 0), (0, 0, 0, 0), false, [], [], [])]",
    "[((0, 9), (0, 9), (0, 0, 0, 0), true, [], [], [])]",
    "[((0, 9), (0, 9), (0, 0, 0, 0), false, [(4096, true, 0)], [], [])]",
    "[((0, 9), (0, 9), (0, 0, 0, 0), false, [], [((1, 2), 1, 1, 0, (2, 0, 0, 0, 0, 0), [])], [])]",
  };
  g_autoptr (TsHeader) header = ts_header_new_current ();

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_autoptr (TsOutput) output = ts_output_new_in_memory ();
      g_autoptr (TsWriter) writer = ts_writer_new_for_cut (header, texts[i], output);
      g_autoptr (TsSnapshot) snapshot = NULL;

      ts_writer_finish (writer);
      snapshot = ts_test_load_bytes (output->text->str, output->text->len);
      g_assert_null (snapshot->extents);
      g_assert_cmpuint (snapshot->problems.length, ==, 1);
    }
}

static void
add_cases (const char *prefix, const char *const *names, GTestDataFunc test)
{
  for (const char *const *name = names; *name != NULL; name++)
    {
      g_autofree char *path = g_strconcat (prefix, *name, NULL);

      g_test_add_data_func (path, *name, test);
    }
}

int
main (int argc, char **argv)
{
  static const char *const cut_cases[] = { "joined-late.eventlog",
                                           "service/gc-counted-as-blocked.eventlog",
                                           "service/all-hi.eventlog.xz",
                                           "service/healthy-hT.eventlog.xz",
                                           "service/leak-hi.eventlog.xz",
                                           "service/pool.eventlog.xz",
                                           "service/poolheavy.eventlog.xz",
                                           "service/threads-hT.eventlog.xz",
                                           "service/warm.eventlog.xz",
                                           "service/warmleak.eventlog.xz",
                                           "ghc-j2.eventlog.xz",
                                           NULL };
  static const char *const trimmed_cases[] = {
    "joined-late.eventlog",    "service/warm.eventlog.xz", "service/poolheavy.eventlog.xz",
    "ghc-package.eventlog.xz", "ghc-j2.eventlog.xz",       NULL
  };
  static const char *const trimmed_corpus[] = { "ghc-9.6/flushed.eventlog",
                                                "ghc-9.0/gc-heavy.eventlog",
                                                "ghc-9.0/spans.eventlog",
                                                "ghc-9.0/killed.eventlog",
                                                "ghc-9.0/many-threads.eventlog",
                                                "ghc-9.0/healthy.eventlog",
                                                NULL };
  static const guint n_prompt[] = { 0, 2 };

  ts_test_init (&argc, &argv);
  g_test_add_func ("/extents/cut/counters", test_cut_counters);
  g_test_add_func ("/extents/cut/killed", test_cut_of_killed);
  g_test_add_func ("/extents/cut/span", test_cut_span);
  g_test_add_func ("/extents/cut/one-capability", test_cut_of_one_capability);
  g_test_add_func ("/extents/cut/damage", test_cuts_of_damage);
  g_test_add_func ("/extents/merge/findings", test_merged_findings);
  g_test_add_func ("/extents/merge/processes", test_processes);
  g_test_add_func ("/extents/joined/counters", test_joined_late);
  g_test_add_func ("/extents/joined/profile", test_joined_profile);
  g_test_add_func ("/extents/damaged", test_damaged_extents);
  g_test_add_func ("/extents/trimming/quiet", test_quiet_capability);
  g_test_add_data_func ("/extents/trimming/late-absences", &n_prompt[0], test_late_absences);
  g_test_add_data_func ("/extents/trimming/late-enabling", &n_prompt[1], test_late_absences);
  add_cases ("/extents/trimming/", trimmed_corpus, test_trimming_of_corpus);
  add_cases ("/extents/trimming/", trimmed_cases, test_trimming_of_case);
  ts_test_add_for_corpus ("/extents/cuts", ".eventlog", test_cuts);
  add_cases ("/extents/cuts/", cut_cases, test_cuts_of_case);
  return g_test_run ();
}
