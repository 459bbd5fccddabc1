/* The right answers are those of tests/cases/README.md, and of the README of the public logs. */
#include "analysis/run/breakdown.h"
#include "findings/verdict.h"
#include "support/files.h"
#include "support/random.h"
#include "support/run.h"

typedef struct
{
  const char *log;
  const char *first; /* the id of the first finding; NULL if there must be no warning */
  const char *also;  /* another that must be listed, or NULL */
  const char *flags; /* all that are advised, in order */
} Expected;

static const Expected cases[] = {
  { "one-of-eight-busy.eventlog", "serial-phase", NULL, "-qg" },
  { "one-of-eight-busy-control.eventlog", "serial-phase", NULL, "" },
  { "sparks-without-N.eventlog.xz", "one-capability", NULL, "-N" },
  { "sparks-without-threaded.eventlog.xz", NULL, "not-checked", "" },
  { "idle-gc.eventlog.xz", "idle-gc", NULL, "-Iw60" },
  { "sequential-on-8.eventlog.xz", "serial-phase", "parallel-gc", "-A16m -qg" },
  { "serial-after-parallel.eventlog", "serial-phase", NULL, "" },
  { "tiny-sparks.eventlog.xz", "sparks-tiny", NULL, "-qg" },
  { "unsafe-call.eventlog", "capability-hog", NULL, "" },
  { "opposite-advice.eventlog", "gc-heavy", "long-pause", "" },
  { "advice-is-current.eventlog", "gc-heavy", "long-pause", "-A16m" },
  { "nonmoving-advice.eventlog", "gc-heavy", "long-pause", "" },
  { "small-factor.eventlog.xz", "gc-heavy", NULL, "-F2" },
  { "cheap-majors.eventlog.xz", "gc-heavy", NULL, "" },
  { "no-majors.eventlog.xz", "heap-growth", "gc-heavy", "" },
  { "large-arrays.eventlog.xz", NULL, NULL, "" },
  { "two-collections.eventlog.xz", "long-pause", "not-checked", "-A64m" },
  { "late-timer.eventlog.xz", "scheduler-latency", NULL, "-C0.002 -N" },
  { "late-timer-restarted.eventlog.xz", "scheduler-latency", NULL, "-C0.002 -N" },
  { "late-timer-windows.eventlog.xz", "scheduler-latency", NULL, "-C0.002 -N" },
  { "thread-leak.eventlog.xz", "thread-leak", NULL, "" },
  { "deep-stack.eventlog.xz", "deep-stack", NULL, "-O512m" },
  { "pinned.eventlog.xz", "fragmentation", NULL, "" },
  { "service/threads-hT.eventlog.xz", "thread-leak", NULL, "" },
  { "service/warmleak.eventlog.xz", "thread-leak", NULL, "" },
  { "service/all-hi.eventlog.xz", "thread-leak", "heap-growth", "" },
  { "service/leak-hi.eventlog.xz", "heap-growth", NULL, "" },
  { "service/warm.eventlog.xz", NULL, "long-pause", "" },
  { "service/healthy-hT.eventlog.xz", NULL, "profiler", "" },
};

static const Expected public_logs[] = {
  { "many-cores/jackknife-chunked-N4.eventlog.xz", NULL, NULL, "" },
  { "many-cores/jackknife-N4.eventlog.xz", "gc-heavy", NULL, "" },
  { "many-cores/bench-sequential-N4.eventlog.xz", "serial-phase", NULL, "" },
  { "many-cores/bench-baseline-N4.eventlog.xz", "serial-phase", NULL, "" },
  { "many-cores/collatz-N4.eventlog.xz", "serial-phase", NULL, "" },
  { "many-cores/sorts-N4.eventlog.xz", "gc-heavy", "sparks-tiny", "-A128m" },
  { "many-cores/sorts-gc-N4.eventlog.xz", "gc-heavy", NULL, "-O256m" },
  { "many-cores/sudoku-waits-N2.eventlog.xz", "parallel-gc", NULL, "-qg" },
  { "many-cores/mancala-N8.eventlog.xz", "serial-phase", NULL, "" },
  { "many-cores/hull-N4.eventlog.xz", "serial-phase", NULL, "" },
  { "many-cores/stack-N8.eventlog.xz", NULL, NULL, "" },
  { "many-cores/network-N8.eventlog.xz", NULL, NULL, "" },
  { "many-cores/nofib-typecheck-N2.eventlog.xz", "serial-phase", NULL, "-qg" },
  { "many-cores/nofib-integer-N2.eventlog.xz", "serial-phase", "parallel-gc", "-qg" },
};

/* Returns the losses, once they are known to add up and to agree with the account. */
static TsLosses
assert_adds_up (const TsScope *scope, const TsFindings *findings)
{
  TsLosses losses = g_array_index (findings->losses, TsLosses, 0);
  TsTime costs = 0;
  TsTime shares = 0;
  TsTimeBreakdown account;

  for (guint cause = 0; cause < TS_N_CAUSES; cause++)
    {
      g_assert_cmpint (losses.costs[cause], >=, 0);
      costs += losses.costs[cause];
    }
  for (guint share = 0; share < TS_N_SHARES; share++)
    shares += losses.shares[share];
  g_assert_cmpint (costs, ==, losses.lost);
  g_assert_cmpint (costs + shares, ==, ts_range_length (ts_scope_span (scope)));
  for (guint i = 0; i < findings->items->len; i++)
    {
      const TsFinding *finding = ts_findings_at (findings, i);

      g_assert_cmpint (MAX (finding->cost, 0), ==, losses.costs[finding->cause]);
      g_assert_true (finding->title != NULL && finding->evidence != NULL
                     && finding->advice != NULL);
      g_assert_cmpint (g_utf8_strlen (finding->action, -1), <=, 50);
    }
  ts_time_breakdown_compute (scope, &account, NULL);
  if (account.total < G_GUINT64_CONSTANT (1) << 53 && losses.elapsed < G_GINT64_CONSTANT (1) << 50)
    g_assert_cmpint (losses.shares[TS_SHARE_USED], ==,
                     account.ns[TS_PART_RUNNING] / MAX (losses.n_caps, 1));
  return losses;
}

static void
assert_verdict (const TsSnapshot *snapshot, const Expected *want)
{
  TsScope scope = { snapshot, TS_RANGE_ALL };
  g_autoptr (TsFindings) findings = ts_diagnose (&scope, NULL);
  g_autofree char *flags = NULL;
  gboolean has_other = want->also == NULL;

  assert_adds_up (&scope, findings);
  g_assert_cmpstr (ts_findings_count (findings, TS_SEVERITY_WARNING) > 0
                       ? ts_findings_at (findings, 0)->id
                       : NULL,
                   ==, want->first);
  for (guint i = 0; i < findings->items->len; i++)
    {
      has_other |= g_strcmp0 (ts_findings_at (findings, i)->id, want->also) == 0;
      if (ts_findings_at (findings, i)->flags != NULL)
        ts_words_append (&flags, ts_findings_at (findings, i)->flags);
    }
  g_assert_true (has_other);
  g_assert_cmpstr (flags != NULL ? flags : "", ==, want->flags);
}

static void
test_case (gconstpointer want)
{
  g_autoptr (TsSnapshot) snapshot = ts_test_case_load (((const Expected *) want)->log);

  assert_verdict (snapshot, want);
}

static void
test_public_log (gconstpointer want)
{
  g_autoptr (TsSnapshot) snapshot =
      ts_test_need_public_corpus () ? ts_test_corpus_load (((const Expected *) want)->log) : NULL;

  if (snapshot != NULL)
    assert_verdict (snapshot, want);
}

/* The ledger and the account are kept apart, so a sound log leaves next to nothing unexplained. */
static void
test_real_log (gconstpointer path)
{
  g_autoptr (GBytes) bytes = ts_test_read_bytes (path);
  g_autoptr (TsSnapshot) snapshot =
      ts_test_load_bytes (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
  TsTime length = ts_range_length (snapshot->span);

  for (int i = 0; i < 4; i++)
    {
      TsTime start = snapshot->span.start + (TsTime) ts_test_random_below (length / 2 + 1);
      TsScope scope = { snapshot, i == 0 ? TS_RANGE_ALL : (TsRange){ start, start + length / 2 } };
      g_autoptr (TsFindings) findings = ts_diagnose (&scope, NULL);

      g_assert_cmpint (assert_adds_up (&scope, findings).costs[TS_CAUSE_UNEXPLAINED], <=,
                       length / 1000 + 100);
    }
}

static void
test_nonsense (void)
{
  for (int i = 0; i < 30; i++)
    {
      g_autoptr (GBytes) bytes = ts_test_random_log (1000);
      g_autoptr (TsSnapshot) snapshot =
          ts_test_load_bytes (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
      TsScope scope = { snapshot, TS_RANGE_ALL };
      g_autoptr (TsFindings) findings = ts_diagnose (&scope, NULL);

      assert_adds_up (&scope, findings);
    }
}

/* One capability of eight works, in fifty rounds of running, waiting for a collection, collecting
 * and sleeping. The times are in microseconds. */
static TsFindings *
diagnose_rounds (const double times[4])
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (TsSnapshot) snapshot = NULL;
  guint64 now = 0;

  ts_test_log_block (log, TS_NO_CAP, 0);
  for (guint cap = 0; cap < 8; cap++)
    ts_test_log_event (log, TS_EVENT_CAP_CREATE, 0, cap);
  ts_test_log_block (log, 0, 0);
  for (int round = 0; round < 50; round++)
    {
      ts_test_log_run (log, 1, now, now + (guint64) (times[0] * TS_US), TS_STOP_FOREIGN_CALL);
      ts_test_log_event (log, TS_EVENT_REQUEST_SEQ_GC, now += (guint64) (times[0] * TS_US));
      ts_test_log_event (log, TS_EVENT_GC_START, now += (guint64) (times[1] * TS_US));
      ts_test_log_event (log, TS_EVENT_GC_END, now += (guint64) (times[2] * TS_US));
      now += (guint64) (times[3] * TS_US);
    }
  ts_test_log_end (log);
  snapshot = ts_test_log_load (log);
  return ts_diagnose (&(TsScope){ snapshot, TS_RANGE_ALL }, NULL);
}

static double
lost_share (const TsFindings *findings)
{
  const TsLosses *losses = &g_array_index (findings->losses, TsLosses, 0);

  return (double) losses->lost / (double) losses->elapsed;
}

/* The inputs range across every threshold on shares, waits, pauses and busy periods. */
static void
test_no_cliff (void)
{
  for (int i = 0; i < 300; i++)
    {
      double times[4];
      g_autoptr (TsFindings) before = NULL;

      for (int k = 0; k < 4; k++)
        times[k] = pow (10, g_test_rand_double_range (k == 0 ? 3 : 1, 5.2));
      before = diagnose_rounds (times);
      for (int k = 0; k < 8 && lost_share (before) >= 0.5; k++)
        {
          double moved[4] = { times[0], times[1], times[2], times[3] };
          g_autoptr (TsFindings) after = NULL;

          moved[k / 2] *= k % 2 == 0 ? 0.9 : 1.1;
          after = diagnose_rounds (moved);
          g_test_message ("%g %g %g %g", moved[0], moved[1], moved[2], moved[3]);
          g_assert_cmpuint (after->items->len, >, 0);
          g_assert_cmpint (ts_findings_at (after, 0)->cause, <, TS_CAUSE_UNEXPLAINED);
        }
    }
}

/* Of every 100 µs, a thread runs for 50, the runtime takes 10 to ask for a collection, and that
 * takes 40. */
static void
test_time_before_collections (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (TsSnapshot) snapshot = NULL;
  g_autoptr (TsFindings) findings = NULL;

  ts_test_log_block (log, 0, 0);
  for (TsTime now = 0; now < 200 * TS_MS; now += 100 * TS_US)
    {
      ts_test_log_run (log, 1, now, now + 50 * TS_US, TS_STOP_HEAP_OVERFLOW);
      ts_test_log_event (log, TS_EVENT_GC_START, now + 60 * TS_US);
      ts_test_log_event (log, TS_EVENT_GC_END, now + 100 * TS_US);
    }
  ts_test_log_run (log, 1, 200 * TS_MS, 201 * TS_MS, TS_STOP_FINISHED);
  ts_test_log_end (log);
  snapshot = ts_test_log_load (log);
  findings = ts_diagnose (&(TsScope){ snapshot, TS_RANGE_ALL }, NULL);
  g_assert_cmpstr (ts_findings_at (findings, 0)->id, ==, "gc-heavy");
  g_assert_cmpint (ts_findings_at (findings, 0)->cost, ==, 100 * TS_MS);
  ts_assert_contains (ts_findings_at (findings, 0)->evidence, "took 20.0 ms");
}

static void
test_words (void)
{
  g_autofree char *serial = ts_test_case_path ("serial-after-parallel.eventlog");
  g_autofree char *sleepy = ts_test_corpus_path ("ghc-9.0/ffi-calls.eventlog");
  g_autofree char *crowded = ts_test_corpus_path ("ghc-9.0/caps64.eventlog");
  g_autofree char *serial_text = ts_test_cli_output ("diagnose", serial);
  g_autofree char *sleepy_text = ts_test_cli_output ("diagnose", sleepy);
  g_autofree char *crowded_text = ts_test_cli_output ("diagnose", crowded, "--csv");

  /* Three capabilities of four idle for 700 ms of 1,001. */
  ts_assert_contains (serial_text, "Used 1.9 of 4 capabilities.\nLost 52.6% of the time:\n• 52.");
  ts_assert_contains (serial_text, "main (thread 1)");
  ts_assert_contains (sleepy_text, "No problems found.");
  ts_assert_contains (crowded_text, "short-of-cores");
  g_assert_false (g_regex_match_simple ("-N\\d", crowded_text, 0, 0));
}

static void
test_lingering (void)
{
  g_autofree char *path = ts_test_case_path ("lingering.eventlog.xz");
  g_autoptr (TsSnapshot) snapshot = ts_load (path, NULL, NULL);
  g_autoptr (TsFindings) findings = ts_diagnose (&(TsScope){ snapshot, TS_RANGE_ALL }, NULL);
  g_autofree char *losses = ts_findings_describe_losses (findings);

  ts_assert_contains (losses, "capabilities without work were slow to leave a collection");
  ts_assert_contains (ts_findings_at (findings, 0)->advice, "few sparks: 2 in all");
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *name = g_strconcat ("/verdicts/cases/", cases[i].log, NULL);

      g_test_add_data_func (name, &cases[i], test_case);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (public_logs); i++)
    {
      g_autofree char *name = g_strconcat ("/verdicts/", public_logs[i].log, NULL);

      g_test_add_data_func (name, &public_logs[i], test_public_log);
    }
  ts_test_add_for_corpus ("/verdicts/adds-up", ".eventlog", test_real_log);
  g_test_add_func ("/verdicts/nonsense", test_nonsense);
  g_test_add_func ("/verdicts/no-cliff", test_no_cliff);
  g_test_add_func ("/verdicts/before-collections", test_time_before_collections);
  g_test_add_func ("/verdicts/words", test_words);
  g_test_add_func ("/verdicts/lingering", test_lingering);
  return g_test_run ();
}
