/* Expected findings and figures are those of the workloads' README, or are planted here. */
#include "findings/finding.h"
#include "support/files.h"
#include "support/random.h"
#include "support/run.h"

#define MS(n) TS_U64 ((n) *TS_MS)

typedef struct
{
  const char *log;
  const char *warnings; /* all of them, in order */
  const char *evidence; /* a part of the first one's, or NULL */
  int start_ms;         /* of its worst instance, within 15 ms; -1 for anywhere */
  int end_ms;
} Expected;

static const Expected expected[] = {
  { "ghc-9.0/healthy", "" },
  { "ghc-9.6/healthy", "" },
  { "ghc-9.0/sparks-full", "" },
  { "ghc-9.0/single", "" },
  { "ghc-9.0/imbalance", "imbalance", "Only 1 of 2 capabilities was busy", 290, 1250 },
  { "ghc-9.0/serial-phase", "serial-phase", "(63.5%)", 0, 920 },
  { "ghc-9.0/sparks-fizzled", "sparks-fizzled", "Of 800 sparks, 795 ", -1 },
  { "ghc-9.0/sparks-gcd", "sparks-gcd", "Of 10,000 sparks, 9,995 ", -1 },
  { "ghc-9.0/sparks-overflow", "sparks-overflow", "Of 1,000,000 sparks, 721,206 ", -1 },
  { "ghc-9.0/gc-heavy", "gc-heavy", "copied 788 MB, with a nursery of 128 KiB", -1 },
  { "ghc-9.0/before", "gc-heavy", "copied 246 MB", -1 },
  { "ghc-9.0/gc-sync", "gc-sync", "6 times. The longest took 177 ms, until spinner", -1 },
  { "ghc-9.0/space-leak", "heap-growth", "to 12.4 MB", -1 },
  { "ghc-9.0/mvar-contention", "mvar-contention", "worker-", -1 },
  { "ghc-9.0/stm-retry", "stm-waiting", "for producer", -1 },
  { "ghc-9.0/blackhole", "blackhole", "owner (thread 6)", -1 },
  { "ghc-9.0/deadlock", "deadlock", "released 3 of", 200, 511 },
  /* It runs its first phase, and more, on one capability of two. */
  { "ghc-9.0/spans", "serial-phase", NULL, 0, 185 },
  /* These leave capabilities idle for more than a third of the run, though that was not planted. */
  { "ghc-9.0/many-threads", "thread-switching", NULL, -1 },
  { "ghc-9.0/nonmoving", "serial-phase", NULL, -1 },
  /* Sleeps, disabled capabilities, heaps that level off and a log cut short are no faults. */
  { "ghc-9.0/after", "" },
  { "ghc-9.0/caps64", "" },
  { "ghc-9.0/ffi-calls", "" },
  { "ghc-9.0/heap-profile-cc", "" },
  { "ghc-9.0/heap-profile-type", "" },
  { "ghc-9.0/killed", "" },
  { "ghc-9.0/set-capabilities", "" },
  { "ghc-9.0/time-profile", "" },
  { "ghc-9.0/time-profile-threaded", "" },
  { "ghc-9.6/flushed", "" },
  { "ghc-9.6/heap-profile-info", "" },
  { "ghc-9.6/heap-profile-retainer", "" },
};

static void
assert_ids (TsTestJson *rows, const char *severity, const char *ids)
{
  g_autoptr (GString) found = g_string_new (NULL);

  for (gsize i = 0; i < ts_test_json_length (rows, ""); i++)
    if (g_str_equal (ts_test_json_string (ts_test_json_item (rows, "", i), "severity"), severity))
      g_string_append_printf (found, "%s%s", found->len > 0 ? " " : "",
                              ts_test_json_string (ts_test_json_item (rows, "", i), "id"));
  g_assert_cmpstr (found->str, ==, ids);
}

/* The window's cards have room for two short lines of each. */
static void
assert_short_forms (const char *name)
{
  g_autoptr (TsSnapshot) snapshot = ts_test_corpus_load (name);
  g_autoptr (TsFindings) findings =
      ts_diagnose (&(TsScope){ snapshot, .range = TS_RANGE_ALL }, NULL);

  for (guint i = 0; i < findings->items->len; i++)
    {
      const TsFinding *finding = ts_findings_at (findings, i);

      g_assert_true (finding->figure != NULL && finding->action != NULL);
      g_assert_cmpint (g_utf8_strlen (finding->figure, -1), <=, 80);
      g_assert_cmpint (g_utf8_strlen (finding->action, -1), <=, 50);
    }
}

static void
test_workload (gconstpointer data)
{
  const Expected *want = data;
  g_autofree char *name = g_strconcat (want->log, ".eventlog", NULL);
  g_autofree char *path = ts_test_corpus_path (name);
  g_autoptr (TsTestJson) rows = NULL;

  rows = ts_test_cli_json ("diagnose", path);
  assert_ids (rows, "warning", want->warnings);
  assert_short_forms (name);
  if (want->evidence != NULL)
    ts_assert_contains (ts_test_json_string (rows, "0.evidence"), want->evidence);
  if (*want->warnings != '\0' && want->start_ms >= 0)
    {
      g_assert_cmpfloat_with_epsilon ((double) ts_test_json_int (rows, "0.start_ns") / 1e6,
                                      want->start_ms, 15);
      g_assert_cmpfloat_with_epsilon ((double) ts_test_json_int (rows, "0.end_ns") / 1e6,
                                      want->end_ms, 15);
    }
}

/* One capability of two runs for a second, and another thread may be queued behind it. */
static void
assert_idleness_advice (gboolean has_queue, const char *advice)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (TsTestJson) rows = NULL;
  g_autofree char *path = NULL;

  ts_test_log_block (log, 1, 0);
  ts_test_log_run (log, 3, MS (0), MS (1), TS_STOP_FINISHED);
  ts_test_log_block (log, 0, 0);
  if (has_queue)
    ts_test_log_run (log, 2, MS (0), MS (1), TS_STOP_YIELD);
  ts_test_log_run (log, 1, MS (1), MS (1000), TS_STOP_FINISHED);
  if (has_queue)
    ts_test_log_run (log, 2, MS (1000), MS (1001), TS_STOP_FINISHED);
  ts_test_log_end (log);
  path = ts_test_log_save (log, "idle.eventlog");
  rows = ts_test_cli_json ("diagnose", path);
  ts_assert_contains (ts_test_json_string (rows, "0.advice"), advice);
}

static void
test_idleness_advice (void)
{
  assert_idleness_advice (FALSE, "unevaluated");
  assert_idleness_advice (TRUE, "-fno-omit-yields");
}

static void
assert_status (TsTestRun *run, int status)
{
  g_assert_cmpint (run->status, ==, status);
  ts_test_run_free (run);
}

static void
test_options (void)
{
  g_autofree char *serial = ts_test_corpus_path ("ghc-9.0/serial-phase.eventlog");
  g_autofree char *profile = ts_test_corpus_path ("ghc-9.0/time-profile.eventlog");
  g_autoptr (TsTestJson) rows = NULL;

  assert_status (ts_test_cli ("diagnose", serial), 0);
  assert_status (ts_test_cli ("diagnose", serial, "--fail-on", "Warning"), 3);
  assert_status (ts_test_cli ("diagnose", serial, "--fail-on", "note", "--from", "1s"), 0);
  assert_status (ts_test_cli ("diagnose", serial, "--fail-on", "note", "--from", "9s"), 1);
  assert_status (ts_test_cli ("diagnose", serial, "--fail-on", "note", "--cap", "0"), 0);
  assert_status (ts_test_cli ("diagnose", serial, "--fail-on", "error"), 2);
  assert_status (ts_test_cli ("diagnose", profile, "--fail-on", "warning"), 1);
  assert_status (ts_test_cli ("diagnose", profile, "--fail-on", "note"), 3);
  rows = ts_test_cli_json ("diagnose", profile);
  assert_ids (rows, "note", "no-scheduler-events no-gc-events not-checked");
  g_assert_true (ts_test_json_is_null (rows, "0.start_ns"));
}

static TsTestJson *
diagnose (TsTestLog *log)
{
  g_autofree char *path = NULL;

  ts_test_log_end (log);
  path = ts_test_log_save (log, "planted.eventlog");
  return ts_test_cli_json ("diagnose", path);
}

static void
assert_warnings (TsTestLog *log, const char *ids)
{
  g_autoptr (TsTestJson) rows = diagnose (log);

  assert_ids (rows, "warning", ids);
}

/* On one of two capabilities, every 100 ms the timer wakes thread 3, which has to wait while
 * thread 4 runs for @delay ms, and then works for 20 ms. */
static TsTestLog *
server_log (int delay)
{
  TsTestLog *log = ts_test_log_new ();

  ts_test_log_block (log, TS_NO_CAP, 0);
  ts_test_log_event (log, TS_EVENT_CAP_CREATE, MS (0), 0);
  ts_test_log_event (log, TS_EVENT_CAP_CREATE, MS (0), 1);
  ts_test_log_block (log, 0, 0);
  ts_test_log_run (log, 1, MS (0), MS (1), TS_STOP_MVAR);
  ts_test_log_event (log, TS_EVENT_THREAD_LABEL, MS (1), 2, "TimerManager");
  ts_test_log_run (log, 3, MS (1), MS (2), TS_STOP_MVAR);
  for (int at = 100; at < 2000; at += 100)
    {
      ts_test_log_event (log, TS_EVENT_RUN_THREAD, MS (at), 2);
      ts_test_log_event (log, TS_EVENT_WAKE_THREAD, MS (at), 3, 0);
      ts_test_log_event (log, TS_EVENT_STOP_THREAD, MS (at + 1), 2, TS_STOP_FOREIGN_CALL, 0);
      ts_test_log_run (log, 4, MS (at + 1), MS (at + 1 + delay), TS_STOP_FOREIGN_CALL);
      ts_test_log_run (log, 3, MS (at + 1 + delay), MS (at + 21 + delay), TS_STOP_MVAR);
    }
  return log;
}

static void
test_server (void)
{
  g_autoptr (TsTestLog) prompt = server_log (20);
  g_autoptr (TsTestLog) late = server_log (50);

  assert_warnings (prompt, "");
  assert_warnings (late, "scheduler-latency");
}

static void
test_long_pause (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();

  ts_test_log_block (log, 0, 0);
  ts_test_log_run (log, 1, MS (0), MS (100), TS_STOP_HEAP_OVERFLOW);
  ts_test_log_event (log, TS_EVENT_GC_START, MS (100));
  ts_test_log_event (log, TS_EVENT_GC_END, MS (300));
  ts_test_log_run (log, 1, MS (300), MS (400), TS_STOP_FINISHED);
  assert_warnings (log, "long-pause");
}

/* A run of a second, with live data in MB at each tenth of it; 0 is no sample. */
static void
assert_heap_shape (const int megabytes[9], const char *ids)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();

  ts_test_log_block (log, 0, 0);
  for (int i = 0; i < 10; i++)
    {
      if (i > 0 && megabytes[i - 1] > 0)
        ts_test_log_event (log, TS_EVENT_HEAP_LIVE, MS (100 * i), 0,
                           TS_U64 (megabytes[i - 1] * 1000000));
      ts_test_log_run (log, 1, MS (100 * i), MS (100 * i + 100), TS_STOP_YIELD);
    }
  assert_warnings (log, ids);
}

static void
test_heap_shapes (void)
{
  assert_heap_shape ((int[]){ 10, 20, 30, 40, 50, 60, 70, 80, 90 }, "heap-growth");
  /* Forced slowly, forced at once, and seen only once on the way down. */
  assert_heap_shape ((int[]){ 10, 20, 30, 40, 50, 40, 30, 20, 10 }, "heap-growth");
  assert_heap_shape ((int[]){ 10, 20, 30, 40, 50, 60, 70, 1, 1 }, "heap-growth");
  assert_heap_shape ((int[]){ 10, 20, 50, 90, 140, 0, 0, 0, 100 }, "heap-growth");
  /* Level at the peak, level below it, and the data of a phase. */
  assert_heap_shape ((int[]){ 10, 20, 30, 40, 50, 49, 49, 49, 1 }, "");
  assert_heap_shape ((int[]){ 10, 20, 30, 40, 50, 60, 70, 69, 0 }, "");
  assert_heap_shape ((int[]){ 10, 20, 30, 40, 50, 35, 35, 35, 35 }, "");
  assert_heap_shape ((int[]){ 10, 20, 30, 40, 50, 1, 2, 3, 4 }, "");
}

/* Live data doubles up to 64 MB in the first 70 ms of three seconds, and is measured once more. */
static void
test_late_major (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();

  ts_test_log_block (log, 0, 0);
  ts_test_log_event (log, TS_EVENT_RUN_THREAD, MS (0), 1);
  for (int i = 0; i < 7; i++)
    ts_test_log_event (log, TS_EVENT_HEAP_LIVE, MS (1 << i), 0, TS_U64 (1000000) << i);
  ts_test_log_event (log, TS_EVENT_HEAP_LIVE, MS (2700), 0, TS_U64 (110000000));
  ts_test_log_event (log, TS_EVENT_STOP_THREAD, MS (3000), 1, TS_STOP_FINISHED, 0);
  assert_warnings (log, "");
}

/* Live data doubles for the first quarter of two seconds, and is not sampled again. Each 50 ms end
 * with a pause. */
static void
assert_early_peak (int pause, const char *ids)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();

  ts_test_log_block (log, 0, 0);
  for (int i = 1; i <= 40; i++)
    {
      ts_test_log_run (log, 1, MS (50 * i - 50), MS (50 * i - pause), TS_STOP_HEAP_OVERFLOW);
      ts_test_log_event (log, TS_EVENT_GC_START, MS (50 * i - pause));
      ts_test_log_event (log, TS_EVENT_GC_END, MS (50 * i));
      if (i <= 10)
        ts_test_log_event (log, TS_EVENT_HEAP_LIVE, MS (50 * i), 0, TS_U64 (100000) << i);
    }
  ts_test_log_run (log, 1, MS (2000), MS (2001), TS_STOP_FINISHED);
  assert_warnings (log, ids);
}

static void
test_early_peak (void)
{
  assert_early_peak (30, "heap-growth gc-heavy");
  assert_early_peak (2, "");
}

/* As +RTS -l logs it: with a label, and no event for making a spark thread. */
static TsTestLog *
spark_thread_log (guint64 runs_until)
{
  TsTestLog *log = ts_test_log_new ();

  ts_test_log_block (log, 1, 0);
  ts_test_log_event (log, TS_EVENT_CREATE_THREAD, MS (1), 2);
  ts_test_log_event (log, TS_EVENT_THREAD_LABEL, MS (1), 2, "spark evaluator");
  ts_test_log_run (log, 2, MS (1), runs_until, TS_STOP_FINISHED);
  ts_test_log_block (log, 0, 0);
  return log;
}

static void
test_uneven_sparks (void)
{
  g_autoptr (TsTestLog) log = spark_thread_log (MS (1000));
  g_autoptr (TsTestJson) rows = NULL;

  ts_test_log_event (log, TS_EVENT_RUN_THREAD, MS (0), 1);
  ts_test_log_event (log, TS_EVENT_STOP_THREAD, MS (100), 1, TS_STOP_BLACK_HOLE, 2);
  ts_test_log_run (log, 1, MS (1000), MS (1001), TS_STOP_FINISHED);
  rows = diagnose (log);
  assert_ids (rows, "warning", "imbalance");
  assert_ids (rows, "note", "no-gc-events no-spark-events");
}

/* A hundred sparks are converted while main runs for a second. */
static void
assert_sparks_taking (guint64 time, const char *ids)
{
  g_autoptr (TsTestLog) log = spark_thread_log (MS (1) + time);

  ts_test_log_run (log, 1, MS (0), MS (999), TS_STOP_YIELD);
  ts_test_log_event (log, TS_EVENT_SPARK_COUNTERS, MS (999), TS_U64 (100), TS_U64 (0), TS_U64 (0),
                     TS_U64 (100), TS_U64 (0), TS_U64 (0), TS_U64 (0));
  ts_test_log_run (log, 1, MS (999), MS (1000), TS_STOP_FINISHED);
  assert_warnings (log, ids);
}

static void
test_trivial_sparks (void)
{
  assert_sparks_taking (MS (1), "sparks-trivial");
  assert_sparks_taking (MS (5), "serial-phase");
}

static void
run_and_wake (TsTestLog *log, guint32 thread, int start, int end, guint32 woken)
{
  ts_test_log_event (log, TS_EVENT_RUN_THREAD, MS (start), thread);
  ts_test_log_event (log, TS_EVENT_WAKE_THREAD, MS (end), woken, 0);
  ts_test_log_event (log, TS_EVENT_STOP_THREAD, MS (end), thread, TS_STOP_YIELD, 0);
}

typedef struct
{
  int gap;            /* between the arrivals of four waiters */
  gboolean are_old;   /* they have all been busy from the start */
  gboolean is_fanned; /* the holder wakes each itself, as readMVar does */
  gboolean sleeps;    /* the holder does */
} Queue;

/* Threads 3 to 6 block while thread 2 works, and main waits for the last of them. */
static TsTestLog *
queue_log (Queue queue)
{
  TsTestLog *log = ts_test_log_new ();
  int at = 10;

  ts_test_log_block (log, 0, 0);
  ts_test_log_run (log, 1, MS (0), MS (1), TS_STOP_MVAR);
  ts_test_log_event (log, TS_EVENT_THREAD_LABEL, MS (1), 2, "vacuum");
  for (int i = 0; i < 4 && queue.are_old; i++)
    ts_test_log_run (log, 3 + i, MS (1 + i), MS (2 + i), TS_STOP_YIELD);
  ts_test_log_run (log, 2, MS (9), MS (10), TS_STOP_YIELD);
  for (int i = 0; i < 4; i++, at += queue.gap)
    {
      ts_test_log_run (log, 3 + i, MS (at), MS (at + 1), TS_STOP_MVAR);
      ts_test_log_run (log, 2, MS (at + 1), MS (at + queue.gap),
                       queue.sleeps ? TS_STOP_MVAR : TS_STOP_YIELD);
    }
  for (int i = 0; i < 5; i++, at++)
    run_and_wake (log, queue.is_fanned ? 2 : 2 + i, at, at + 1, i < 4 ? 3 + i : 1);
  ts_test_log_run (log, 1, MS (at), MS (at + 1), TS_STOP_FINISHED);
  return log;
}

static void
test_convoy (void)
{
  static const Queue harmless[] = {
    { 20 }, { 100, .are_old = TRUE }, { 100, .is_fanned = TRUE }, { 100, .sleeps = TRUE }
  };
  g_autoptr (TsTestLog) log = queue_log ((Queue){ 100 });
  g_autoptr (TsTestJson) rows = diagnose (log);

  assert_ids (rows, "warning", "mvar-held");
  ts_assert_contains (ts_test_json_string (rows, "0.evidence"),
                      "vacuum (thread 2) worked for 400 ms, 4 threads");
  g_assert_cmpint (ts_test_json_int (rows, "0.thread"), ==, 2);
  g_assert_cmpint (ts_test_json_int (rows, "0.start_ns"), ==, MS (11));
  g_assert_cmpint (ts_test_json_int (rows, "0.end_ns"), ==, MS (414));
  for (gsize i = 0; i < G_N_ELEMENTS (harmless); i++)
    {
      g_autoptr (TsTestLog) quiet = queue_log (harmless[i]);

      assert_warnings (quiet, "");
    }
}

/* Threads 2 and 3 wake each other on two capabilities. Each takes @start_us to start, runs for
 * @turn_us, and also wakes @n_others, which block again at once. */
static void
assert_hand_off_advice (guint status, TsTime start_us, TsTime turn_us, guint32 n_others,
                        const char *advice)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (TsTestJson) rows = NULL;

  for (guint cap = 0; cap < 2; cap++)
    {
      ts_test_log_block (log, cap, 0);
      ts_test_log_run (log, cap == 0 ? 1 : 3, 0, 1, cap == 0 ? TS_STOP_MVAR : status);
      for (TsTime turn = cap; turn < 400; turn += 2)
        {
          guint64 now = (turn * (start_us + turn_us) + start_us) * TS_US;

          ts_test_log_event (log, TS_EVENT_RUN_THREAD, now, 2 + cap);
          now += turn_us * TS_US;
          for (guint32 i = 0; i < n_others; i++)
            ts_test_log_event (log, TS_EVENT_WAKE_THREAD, now, 10 + cap * n_others + i, cap);
          ts_test_log_event (log, TS_EVENT_WAKE_THREAD, now, 3 - cap, 1 - cap);
          ts_test_log_event (log, TS_EVENT_STOP_THREAD, now, 2 + cap, status, 0);
          for (guint32 i = 0; i < n_others; i++)
            ts_test_log_run (log, 10 + cap * n_others + i, now + i, now + i + 1, status);
        }
    }
  rows = diagnose (log);
  ts_assert_contains (ts_test_json_string (rows, "0.advice"), advice);
}

static void
test_hand_off_advice (void)
{
  assert_hand_off_advice (TS_STOP_MVAR, 20, 400, 0, "before taking the MVar");
  assert_hand_off_advice (TS_STOP_MVAR, 400, 20, 0, "batches");
  assert_hand_off_advice (TS_STOP_STM, 20, 400, 0, "before taking the TMVar");
  assert_hand_off_advice (TS_STOP_STM, 20, 400, 50, "wakes every thread");
}

/* Each request runs for @usual ms, and the last waits for thread 2 for 300 ms more. */
static TsTestJson *
diagnose_requests (int count, int usual)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();

  ts_test_log_block (log, 0, 0);
  for (int i = 0, at = 0; i < count; i++)
    {
      g_autofree char *start = g_strdup_printf ("START %d request", i);
      g_autofree char *stop = g_strdup_printf ("STOP %d request", i);

      ts_test_log_event (log, TS_EVENT_RUN_THREAD, MS (at), 1);
      ts_test_log_event (log, TS_EVENT_USER_MESSAGE, MS (at), start);
      at += usual;
      if (i == count - 1)
        {
          ts_test_log_event (log, TS_EVENT_STOP_THREAD, MS (at), 1, TS_STOP_MVAR, 0);
          at += 300;
          run_and_wake (log, 2, at - 1, at, 1);
          ts_test_log_event (log, TS_EVENT_RUN_THREAD, MS (at), 1);
        }
      ts_test_log_event (log, TS_EVENT_USER_MESSAGE, MS (at), stop);
      ts_test_log_event (log, TS_EVENT_STOP_THREAD, MS (at), 1, TS_STOP_YIELD, 0);
      at++;
    }
  return diagnose (log);
}

static void
test_slow_span (void)
{
  g_autoptr (TsTestJson) slow = diagnose_requests (30, 2);
  g_autoptr (TsTestJson) few = diagnose_requests (10, 2);
  g_autoptr (TsTestJson) alike = diagnose_requests (30, 20);

  assert_ids (slow, "note", "slow-span no-gc-events");
  ts_assert_contains (ts_test_json_string (slow, "0.evidence"),
                      "“29 request” took 302 ms, where the median of 30 is 2");
  ts_assert_contains (ts_test_json_string (slow, "0.evidence"),
                      "For 300 ms of it, it was waiting for an MVar, which no thread ends");
  assert_ids (few, "note", "no-gc-events");
  assert_ids (alike, "note", "no-gc-events");
}

/* Ten major collections take 40% of the run. The first @n_censuses take a census, in which the
 * smaller band grows by 2 MB each time. */
static TsTestLog *
leak_log (int n_censuses)
{
  TsTestLog *log = ts_test_log_new ();

  ts_test_log_block (log, 0, 0);
  for (int i = 1; i <= 10; i++)
    {
      guint64 end = MS (100 * i);

      ts_test_log_run (log, 1, end - MS (100), end - MS (40), TS_STOP_HEAP_OVERFLOW);
      ts_test_log_event (log, TS_EVENT_GC_START, end - MS (40));
      if (i <= n_censuses)
        {
          ts_test_log_event (log, TS_EVENT_CENSUS_BEGIN, end - MS (1), TS_U64 (i));
          ts_test_log_event (log, TS_EVENT_CENSUS_LABEL, end - MS (1), 0, TS_U64 (30000000),
                             "ARR_WORDS");
          ts_test_log_event (log, TS_EVENT_CENSUS_LABEL, end - MS (1), 0, TS_U64 (i) * 2000000,
                             "THUNK");
          ts_test_log_event (log, TS_EVENT_CENSUS_END, end - MS (1), TS_U64 (i));
        }
      ts_test_log_event (log, TS_EVENT_GC_END, end);
      ts_test_log_event (log, TS_EVENT_GC_STATS, end, 0, 1, TS_U64 (0), TS_U64 (0), TS_U64 (0), 1,
                         TS_U64 (0), TS_U64 (0), TS_U64 (0));
      ts_test_log_event (log, TS_EVENT_HEAP_LIVE, end, 0, TS_U64 (30 + 3 * i) * 1000000);
    }
  ts_test_log_run (log, 1, MS (1000), MS (1010), TS_STOP_FINISHED);
  return log;
}

static void
test_heap_profile (void)
{
  g_autoptr (TsTestLog) often_log = leak_log (10);
  g_autoptr (TsTestLog) seldom_log = leak_log (2);
  g_autoptr (TsTestJson) often = diagnose (often_log);
  g_autoptr (TsTestJson) seldom = diagnose (seldom_log);

  assert_ids (often, "warning", "heap-growth");
  assert_ids (often, "note", "profiler");
  ts_assert_contains (ts_test_json_string (often, "0.advice"),
                      "“THUNK” grows steadily, by 1.2 GB a minute");
  g_assert_cmpint (ts_test_json_int (often, "0.end_ns"), ==, MS (1000) + 1);
  ts_assert_contains (ts_test_json_string (often, "1.advice"), "without -h");
  assert_ids (seldom, "warning", "heap-growth gc-heavy");
}

/* Thread 3 queues behind thread 2 for a second, after a brief collection which the other capability
 * leaves at @left ms. */
static void
assert_queue_advice (gboolean has_moved, int left, const char *advice)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (TsTestJson) rows = NULL;

  ts_test_log_block (log, 1, 0);
  ts_test_log_run (log, has_moved ? 2 : 4, MS (1), MS (2),
                   has_moved ? TS_STOP_YIELD : TS_STOP_FINISHED);
  ts_test_log_event (log, TS_EVENT_GC_START, MS (3));
  ts_test_log_event (log, TS_EVENT_GC_END, MS (left));
  ts_test_log_block (log, 0, 0);
  ts_test_log_run (log, 1, MS (0), MS (1), TS_STOP_MVAR);
  ts_test_log_run (log, 3, MS (1), MS (2), TS_STOP_HEAP_OVERFLOW);
  ts_test_log_event (log, TS_EVENT_REQUEST_PAR_GC, MS (2));
  ts_test_log_event (log, TS_EVENT_GC_START, MS (3));
  ts_test_log_event (log, TS_EVENT_GC_END, MS (4));
  ts_test_log_event (log, TS_EVENT_GC_STATS, MS (4), 0, 0, TS_U64 (0), TS_U64 (0), TS_U64 (0), 2,
                     TS_U64 (0), TS_U64 (0), TS_U64 (0));
  for (int at = 4; at < 1000; at += 12)
    ts_test_log_run (log, 2, MS (at), MS (at + 12),
                     at + 12 < 1000 ? TS_STOP_YIELD : TS_STOP_FINISHED);
  ts_test_log_run (log, 3, MS (1000), MS (1001), TS_STOP_FINISHED);
  rows = diagnose (log);
  ts_assert_contains (ts_test_json_string (rows, "0.advice"), advice);
}

static void
test_queue_advice (void)
{
  assert_queue_advice (TRUE, 600, "-qg");
  assert_queue_advice (TRUE, 4, "Threads do move");
  assert_queue_advice (FALSE, 4, "forkOn");
}

static void
test_nonsense (void)
{
  for (int i = 0; i < 20; i++)
    {
      g_autoptr (GBytes) log = ts_test_random_log (2000);
      g_autofree char *path = ts_test_write ("random.eventlog", g_bytes_get_data (log, NULL),
                                             (gssize) g_bytes_get_size (log));

      assert_status (ts_test_cli ("diagnose", path), 0);
    }
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (expected); i++)
    {
      g_autofree char *name = g_strconcat ("/diagnose/", expected[i].log, NULL);

      g_test_add_data_func (name, &expected[i], test_workload);
    }
  g_test_add_func ("/diagnose/idleness-advice", test_idleness_advice);
  g_test_add_func ("/diagnose/options", test_options);
  g_test_add_func ("/diagnose/server", test_server);
  g_test_add_func ("/diagnose/long-pause", test_long_pause);
  g_test_add_func ("/diagnose/heap-shapes", test_heap_shapes);
  g_test_add_func ("/diagnose/late-major", test_late_major);
  g_test_add_func ("/diagnose/early-peak", test_early_peak);
  g_test_add_func ("/diagnose/uneven-sparks", test_uneven_sparks);
  g_test_add_func ("/diagnose/trivial-sparks", test_trivial_sparks);
  g_test_add_func ("/diagnose/convoy", test_convoy);
  g_test_add_func ("/diagnose/hand-off-advice", test_hand_off_advice);
  g_test_add_func ("/diagnose/slow-span", test_slow_span);
  g_test_add_func ("/diagnose/heap-profile", test_heap_profile);
  g_test_add_func ("/diagnose/queue-advice", test_queue_advice);
  g_test_add_func ("/diagnose/nonsense", test_nonsense);
  return g_test_run ();
}
