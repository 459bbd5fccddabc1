/* Spans against the workloads' README, against logs worked out by hand, and against a naive
 * matcher. */
#include "analysis/spans/span-lengths.h"
#include "analysis/spans/span-rows.h"
#include "analysis/spans/span-table.h"
#include "support/files.h"
#include "support/random.h"
#include "support/run.h"

#define N_STEPS 120
#define N_THREADS 3

static void
assert_ms (TsTestJson *rows, const char *name, const char *key, double ms, double tolerance)
{
  g_assert_cmpfloat_with_epsilon (
      (double) ts_test_json_int (ts_test_json_named (rows, name), key) / TS_MS, ms, tolerance);
}

static void
test_readme (void)
{
  static const struct
  {
    const char *name;
    int count;
    double longest;
    double tolerance;
  } expected[] = {
    { "outer", 1, 184.8, 0.06 },  { "parse", 1, 52.8, 0.06 },   { "check", 1, 91.1, 0.06 },
    { "inner", 3, 30, 2 },        { "recurse", 2, 40.9, 0.06 }, { "request", 10, 30, 3 },
    { "handoff", 1, 80.1, 0.06 }, { "sleep", 1, 100.5, 0.06 },  { "naïve café", 1, 10, 2 },
    { "日本語", 1, 10, 2 },       { "rocket 🚀", 1, 10, 2 },     { "<b>&amp;\"quotes\"", 1, 10, 2 },
    { "=1+1", 1, 10, 2 },         { "a;b", 1, 10, 2 },          { "a,b", 1, 10, 2 },
    { "100%s \\n", 1, 10, 2 },
  };
  g_autofree char *path = ts_test_corpus_path ("ghc-9.0/spans.eventlog");
  g_autoptr (TsTestJson) rows = ts_test_cli_json ("spans", path);
  g_autofree char *handoff = NULL;

  g_assert_cmpuint (ts_test_json_length (rows, ""), ==, G_N_ELEMENTS (expected) + 2);
  for (gsize i = 0; i < G_N_ELEMENTS (expected); i++)
    {
      g_assert_cmpint (ts_test_json_int (ts_test_json_named (rows, expected[i].name), "count"), ==,
                       expected[i].count);
      assert_ms (rows, expected[i].name, "max_ns", expected[i].longest, expected[i].tolerance);
    }
  assert_ms (rows, "recurse", "total_ns", 40.9, 0.06);
  assert_ms (rows, "recurse", "p50_ns", 20.7, 0.06);
  assert_ms (rows, "outer", "self_ns", 0, 0.2);
  assert_ms (rows, "sleep", "blocked_ns", 100.5, 1);
  g_assert_cmpint (ts_test_json_int (ts_test_json_named (rows, "never-started"), "unmatched"), ==,
                   1);
  g_assert_cmpint (ts_test_json_int (ts_test_json_named (rows, "never-stopped"), "unmatched"), ==,
                   1);
  handoff = ts_test_cli_output ("spans", path, "--name", "handoff");
  ts_assert_contains (handoff, "sender → receiver");
}

static void
test_split_and_prefixes (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autofree char *path = NULL;
  g_autoptr (TsTestJson) rows = NULL;
  g_autoptr (TsTestJson) instances = NULL;
  g_autoptr (TsTestRun) same = NULL;

  ts_test_log_block (log, 0, 0);
  ts_test_log_event (log, TS_EVENT_RUN_THREAD, 50, 1);
  ts_test_log_event (log, TS_EVENT_USER_MESSAGE, 60, "beginning x");
  ts_test_log_event (log, TS_EVENT_USER_MESSAGE, 100, "begin  7 x ");
  ts_test_log_event (log, TS_EVENT_STOP_THREAD, 200, 1, TS_STOP_HEAP_OVERFLOW, 0);
  ts_test_log_event (log, TS_EVENT_GC_START, 210);
  ts_test_log_event (log, TS_EVENT_GC_END, 280);
  ts_test_log_run (log, 1, 300, 400, TS_STOP_FOREIGN_CALL);
  ts_test_log_run (log, 1, 405, 500, TS_STOP_MVAR);
  ts_test_log_event (log, TS_EVENT_RUN_THREAD, 900, 1);
  ts_test_log_event (log, TS_EVENT_USER_MESSAGE, 1000, "end:7 x");
  ts_test_log_end (log);
  path = ts_test_log_save (log, "split.eventlog");
  rows = ts_test_cli_json ("spans", path, "--span-start", "begin ", "--span-stop", "end:");
  g_assert_cmpuint (ts_test_json_length (rows, ""), ==, 1);
  g_assert_cmpstr (ts_test_json_string (rows, "0.name"), ==, "x");
  g_assert_cmpint (ts_test_json_int (rows, "0.running_ns"), ==, 395);
  g_assert_cmpint (ts_test_json_int (rows, "0.gc_ns"), ==, 70);
  g_assert_cmpint (ts_test_json_int (rows, "0.runnable_ns"), ==, 30);
  g_assert_cmpint (ts_test_json_int (rows, "0.foreign_ns"), ==, 5);
  g_assert_cmpint (ts_test_json_int (rows, "0.blocked_ns"), ==, 400);
  instances = ts_test_cli_json ("spans", path, "--span-start", "begin", "--span-stop",
                                "end:", "--name", "x");
  g_assert_cmpstr (ts_test_json_string (instances, "0.number"), ==, "7");
  same = ts_test_cli ("spans", path, "--span-start", "STOP");
  g_assert_cmpint (same->status, ==, 2);
}

/* At each step one thread runs and posts one message. Then it yields. */
typedef struct
{
  guint32 thread;
  guint label;
  gboolean is_start;
  int partner; /* or -1 */
} Step;

static void
pair_up (Step *steps, int stop, int start, gboolean is_by_thread)
{
  if (steps[stop].is_start || steps[stop].partner >= 0 || !steps[start].is_start
      || steps[start].partner >= 0 || steps[start].label != steps[stop].label
      || (is_by_thread && steps[start].thread != steps[stop].thread))
    return;
  steps[stop].partner = start;
  steps[start].partner = stop;
}

static void
match_naively (Step *steps)
{
  for (int stop = 0; stop < N_STEPS; stop++)
    for (int start = stop - 1; start >= 0; start--)
      pair_up (steps, stop, start, TRUE);
  for (int stop = 0; stop < N_STEPS; stop++)
    for (int start = 0; start < stop; start++)
      pair_up (steps, stop, start, FALSE);
}

static TsSnapshot *
make_steps (Step *steps, TsTime unit)
{
  static const char *const labels[] = { "a", "b", "1 a", "2 a" };
  g_autoptr (TsTestLog) log = ts_test_log_new ();

  ts_test_log_block (log, 0, 0);
  for (int i = 0; i < N_STEPS; i++)
    {
      g_autofree char *text = NULL;

      steps[i] =
          (Step){ 1 + ts_test_random_below (N_THREADS),
                  ts_test_random_below (G_N_ELEMENTS (labels)), ts_test_random_below (2), -1 };
      text = g_strconcat (steps[i].is_start ? "START " : "STOP ", labels[steps[i].label], NULL);
      ts_test_log_event (log, TS_EVENT_RUN_THREAD, i * unit, steps[i].thread);
      ts_test_log_event (log, TS_EVENT_USER_MESSAGE, i * unit, text);
      ts_test_log_event (log, TS_EVENT_STOP_THREAD, (i + 1) * unit, steps[i].thread, TS_STOP_YIELD,
                         0);
    }
  ts_test_log_end (log);
  return ts_test_log_load (log);
}

static void
assert_span (const TsSpans *spans, const TsSpan *span, const Step *steps, TsTime unit)
{
  int start = (int) (span->range.start / unit);
  int stop = steps[start].partner;
  TsTime running = 0;
  TsTime self = 0;

  if (stop < 0)
    {
      g_assert_cmpint (span->kind, ==,
                       steps[start].is_start ? TS_SPAN_NEVER_STOPPED : TS_SPAN_NEVER_STARTED);
      return;
    }
  g_assert_cmpint (span->range.end, ==, stop * unit);
  for (int now = start; now < stop; now++)
    {
      gboolean is_innermost = TRUE;

      for (int other = start + 1; other <= now; other++)
        is_innermost &= !(steps[other].thread == span->thread && steps[other].partner > now);
      self += is_innermost * unit;
      running += (steps[now].thread == span->thread) * unit;
    }
  g_assert_cmpint (ts_span_time (spans, span, TS_SPAN_SELF), ==, self);
  g_assert_cmpint (ts_span_time (spans, span, TS_SPAN_RUNNING), ==, running);
  g_assert_cmpint (ts_span_time (spans, span, TS_SPAN_RUNNABLE), ==,
                   (stop - start) * unit - running);
}

static gboolean
touches (TsRange span, TsRange range)
{
  return span.start < range.end && (span.start >= range.start || span.end > range.start);
}

static void
assert_row_is_searched (const TsSpanRow *row, TsRange range)
{
  TsSpanRow found = ts_span_row_find (row, range);
  TsTime covered = 0;
  guint count = 0;

  for (guint i = 0; i < row->n_items; i++)
    {
      count += touches (row->items[i].range, range);
      covered += ts_range_length (ts_range_clamp (row->items[i].range, range));
    }
  g_assert_cmpuint (found.n_items, ==, count);
  g_assert_cmpint (count > 0 ? ts_span_row_covered (&found, range) : 0, ==, covered);
}

/* Every span is in a row of its own thread, below the span that holds it. */
static void
assert_rows_hold_all (const TsSpans *spans, const TsScope *scope, TsRange range)
{
  g_autoptr (TsSpanRows) rows = ts_span_rows_new (spans, scope);
  guint depths[N_STEPS] = { 0 };
  guint count = 0;

  for (guint32 thread = 1; thread <= N_THREADS; thread++)
    {
      const TsSpanOwner *owner = ts_span_rows_find_owner (rows, thread, 0);

      for (guint depth = 0; depth < owner->n_rows; depth++)
        {
          const TsSpanRow *row = ts_span_rows_at (rows, owner, depth);

          assert_row_is_searched (row, range);
          for (const TsSpanItem *item = row->items; item < row->items + row->n_items; item++)
            {
              count += item->count;
              depths[item->span] = depth;
              g_assert_cmpuint (ts_spans_at (spans, item->span)->thread, ==, thread);
              g_assert_true (item == row->items || item[-1].range.end <= item->range.start);
            }
        }
    }
  g_assert_cmpuint (count, ==, spans->spans->len);
  for (guint i = 0; i < count; i++)
    {
      const TsSpan *span = ts_spans_at (spans, i);

      if (span->parent != TS_NO_SPAN
          && ts_spans_at (spans, span->parent)->range.end > span->range.end)
        g_assert_cmpuint (depths[i], >, depths[span->parent]);
    }
}

static void
assert_lengths_find_all (const TsSpans *spans, const TsScope *scope, TsRange range)
{
  g_autoptr (TsSpanGroups) groups = ts_span_groups_new (spans);
  g_autoptr (TsSpanLengths) lengths = ts_span_lengths_new (spans, groups, scope);
  g_autoptr (GArray) found = g_array_new (FALSE, FALSE, sizeof (guint32));
  guint n_touching = 0;
  guint n_starts = 0;

  g_assert_true (ts_span_lengths_list (lengths, spans, range, N_STEPS, found));
  for (guint i = 0; i < found->len; i++)
    g_assert_true (touches (ts_spans_at (spans, g_array_index (found, guint32, i))->range, range));
  for (guint i = 0; i < spans->spans->len; i++)
    {
      n_touching += touches (ts_spans_at (spans, i)->range, range);
      n_starts += ts_range_contains (range, ts_spans_at (spans, i)->range.start);
    }
  g_assert_cmpuint (found->len, ==, n_touching);
  g_assert_cmpuint (ts_span_lengths_count_starts (lengths, range, TS_N_SPAN_DEPTHS), ==, n_starts);
}

static void
test_against_naive (void)
{
  for (int round = 0; round < 100; round++)
    {
      TsTime unit = round % 2 == 0 ? 10 : TS_SECOND; /* some spans are past 32 bits */
      Step steps[N_STEPS];
      g_autoptr (TsSnapshot) snapshot = make_steps (steps, unit);
      TsScope scope = { snapshot, TS_RANGE_ALL };
      const TsSpans *spans = ts_spans_get (&scope, NULL);
      TsRange range = { round * unit, (round + g_test_rand_int_range (1, 30)) * unit };
      guint count = 0;

      match_naively (steps);
      for (int i = 0; i < N_STEPS; i++)
        count += steps[i].is_start || steps[i].partner < 0;
      g_assert_cmpuint (spans->spans->len, ==, count);
      for (guint i = 0; i < count; i++)
        assert_span (spans, ts_spans_at (spans, i), steps, unit);
      assert_rows_hold_all (spans, &scope, range);
      assert_lengths_find_all (spans, &scope, range);
    }
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/spans/readme", test_readme);
  g_test_add_func ("/spans/split-and-prefixes", test_split_and_prefixes);
  g_test_add_func ("/spans/against-naive", test_against_naive);
  return g_test_run ();
}
