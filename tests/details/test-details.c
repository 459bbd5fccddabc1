/* The details of each kind of item, on logs whose figures follow from how they are written, and on
 * recorded ones against +RTS -s and the workloads' README. */
#include "details/details.h"
#include "index/loader.h"
#include "support/files.h"
#include "support/log.h"

#define EXAMPLE (TS_SOURCE_DIR "/data/examples/example.eventlog")

static TsDetails *
details_of (const TsSnapshot *snapshot, TsItem item)
{
  return ts_details_new (&(TsScope){ snapshot, TS_RANGE_ALL }, &(TsDetailsRequest){ item }, NULL);
}

static const TsDetailsRow *
row_of (const TsDetails *details, const char *label)
{
  for (guint i = 0; i < details->rows->len; i++)
    if (g_str_equal (ts_details_row (details, i)->label, label))
      return ts_details_row (details, i);
  g_error ("No row “%s” in:\n%s", label, ts_details_to_text (details));
}

#define assert_row(details, label, text) g_assert_cmpstr (row_of (details, label)->value, ==, text)
#define assert_peer(details, peer, time)                                                           \
  g_assert_cmpint ((details)->peers[peer].range.start, ==, time)

static void
write_span (TsTestLog *log, guint64 start, guint64 end, const char *name)
{
  g_autofree char *first = g_strconcat ("START ", name, NULL);
  g_autofree char *last = g_strconcat ("STOP ", name, NULL);

  ts_test_log_event (log, TS_EVENT_USER_MESSAGE, start, first);
  ts_test_log_event (log, TS_EVENT_USER_MESSAGE, end, last);
}

/* Thread 1 blocks at 100, is woken by thread 2 at 300, runs from 340, and asks for a collection at
 * 500, for which thread 2 stops at 590. */
static TsSnapshot *
load_story (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();

  ts_test_log_block (log, 0, 0);
  ts_test_log_event (log, TS_EVENT_CREATE_THREAD, 0, 1);
  ts_test_log_event (log, TS_EVENT_THREAD_LABEL, 0, 1, "<reader>");
  ts_test_log_run (log, 1, 10, 100, TS_STOP_MVAR);
  ts_test_log_run (log, 1, 340, 500, TS_STOP_HEAP_OVERFLOW);
  ts_test_log_event (log, TS_EVENT_REQUEST_SEQ_GC, 500);
  ts_test_log_event (log, TS_EVENT_GC_START, 600);
  ts_test_log_event (log, TS_EVENT_GC_END, 700);
  ts_test_log_event (log, TS_EVENT_GC_STATS, 700, 0, 1, TS_U64 (80), TS_U64 (0), TS_U64 (0), 1,
                     TS_U64 (80), TS_U64 (80), TS_U64 (0));
  ts_test_log_run (log, 1, 720, 1000, TS_STOP_FINISHED);
  ts_test_log_block (log, 1, 0);
  ts_test_log_event (log, TS_EVENT_CREATE_THREAD, 0, 2);
  ts_test_log_event (log, TS_EVENT_THREAD_LABEL, 0, 2, "writer");
  ts_test_log_event (log, TS_EVENT_RUN_THREAD, 0, 2);
  ts_test_log_event (log, TS_EVENT_MARKER, 20, "load");
  ts_test_log_event (log, TS_EVENT_USER_MESSAGE, 30, "START job");
  write_span (log, 40, 50, "step");
  write_span (log, 60, 90, "step");
  ts_test_log_event (log, TS_EVENT_USER_MESSAGE, 130, "STOP job");
  ts_test_log_event (log, TS_EVENT_MARKER, 220, "work");
  ts_test_log_event (log, TS_EVENT_WAKE_THREAD, 300, 1, 0);
  ts_test_log_event (log, TS_EVENT_STOP_THREAD, 590, 2, TS_STOP_STM, 0);
  ts_test_log_end (log);
  return ts_test_log_load (log);
}

static void
test_run_and_wait (void)
{
  g_autoptr (TsSnapshot) log = load_story ();
  g_autoptr (TsDetails) run = details_of (log, (TsItem){ TS_ITEM_RUN, { 340, 500 }, 1, 0 });
  g_autoptr (TsDetails) wait = details_of (log, (TsItem){ TS_ITEM_WAIT, { 100, 300 }, 1, 0 });
  g_autoptr (TsDetails) queued = details_of (log, row_of (run, "After")->target);
  g_autoptr (TsDetails) stuck = details_of (log, (TsItem){ TS_ITEM_WAIT, { 590, 1000 }, 2, 1 });

  g_assert_cmpstr (run->title, ==, "Running on HEC 0");
  assert_row (run, "Thread", "<reader> (thread 1)");
  assert_row (run, "Ran for", "160 ns");
  assert_row (run, "Had been runnable for", "40 ns");
  assert_row (run, "Why it stopped", "heap overflow");
  g_assert_cmpint (row_of (run, "End")->target.range.start, ==, 500);
  assert_peer (run, TS_PEER_PREVIOUS, 10);
  assert_peer (run, TS_PEER_NEXT, 720);
  assert_peer (run, TS_PEER_LONGEST, 720);

  assert_row (wait, "Lasted", "200 ns");
  assert_row (wait, "Woken by", "writer (thread 2), on HEC 1");
  g_assert_cmpuint (row_of (wait, "Woken by")->target.thread, ==, 2);
  g_assert_cmpint (wait->peers[TS_PEER_NEXT].kind, ==, TS_ITEM_NONE);
  assert_row (queued, "Lasted", "220 ns");
  assert_row (queued, "of which stopped by GC", "200 ns");
  assert_row (stuck, "Woken by", "Still blocked when the log ends");
}

static void
test_tags (void)
{
  g_autoptr (TsSnapshot) log = ts_test_case_load ("otel-text.eventlog.xz");
  g_autoptr (TsDetails) span =
      details_of (log, (TsItem){ TS_ITEM_SPAN, { 300 * TS_MS, 302 * TS_MS }, 33, 0 });

  assert_row (span, "Tags", "file=A.hs");
}

static void
test_thread (void)
{
  g_autoptr (TsSnapshot) log = load_story ();
  g_autoptr (TsDetails) thread = details_of (log, ts_item_of_thread (1));

  assert_row (thread, "Running", "530 ns (53.0%)");
  assert_row (thread, "Runnable", "70 ns (7.0%)");
  assert_row (thread, "Runs", "3");
  g_assert_cmpint (row_of (thread, "Longest run")->target.range.start, ==, 720);
  g_assert_cmpint (row_of (thread, "Finished")->target.range.start, ==, 1000);
  g_assert_cmpuint (thread->peers[TS_PEER_NEXT].thread, ==, 2);
}

static void
test_pause (void)
{
  g_autoptr (TsSnapshot) log = load_story ();
  g_autoptr (TsDetails) pause = details_of (log, (TsItem){ TS_ITEM_PAUSE, { 610, 620 }, 0, 0 });

  g_assert_cmpstr (pause->title, ==, "Generation 1 collection");
  g_assert_true (ts_range_equal (pause->item.range, (TsRange){ 500, 700 }));
  assert_row (pause, "Stopped the program for", "200 ns");
  assert_row (pause, "of which waiting to start", "100 ns");
  assert_row (pause, "Copied", "80 B");
  assert_row (pause, "Asked for by", "<reader> (thread 1), on HEC 0");
  assert_row (pause, "Waited for", "writer (thread 2), on HEC 1");
}

static void
test_capability (void)
{
  g_autoptr (TsSnapshot) log = load_story ();
  g_autoptr (TsDetails) idle = details_of (log, (TsItem){ TS_ITEM_CAPABILITY, { 300, 340 }, 0, 0 });
  g_autoptr (TsDetails) all =
      details_of (log, (TsItem){ TS_ITEM_CAPABILITY, { 50, 150 }, 0, TS_NO_CAP });

  g_assert_cmpstr (idle->title, ==, "HEC 0: Idle while work waits");
  assert_row (idle, "Runnable", "<reader> (thread 1), for 40 ns");
  g_assert_cmpint (row_of (idle, "After")->target.range.end, ==, 500);
  assert_peer (idle, TS_PEER_NEXT, 700);
  assert_row (all, "Running", "150 ns (75.0%)");
  assert_row (all, "Ran", "writer (thread 2), for 100 ns");
  assert_peer (all, TS_PEER_NEXT, 150);
}

static void
test_span_and_phase (void)
{
  g_autoptr (TsSnapshot) log = load_story ();
  g_autoptr (TsDetails) step = details_of (log, (TsItem){ TS_ITEM_SPAN, { 40, 50 }, 2, 1 });
  g_autoptr (TsDetails) marker = details_of (log, (TsItem){ TS_ITEM_MARKER, { 20, 20 } });
  g_autoptr (TsDetails) phase = details_of (log, row_of (marker, "Begins a phase of")->target);

  g_assert_cmpstr (step->title, ==, "Span: step");
  assert_row (step, "Within", "job");
  g_assert_cmpint (step->peers[TS_PEER_PREVIOUS].kind, ==, TS_ITEM_NONE);
  assert_peer (step, TS_PEER_LONGEST, 60);
  assert_row (marker, "Marked by", "writer (thread 2), on HEC 1");
  assert_peer (marker, TS_PEER_NEXT, 220);
  g_assert_cmpstr (phase->title, ==, "Phase: load");
  assert_row (phase, "Time of all capabilities", "400 ns");
  assert_row (phase, "Running", "280 ns (70.0%)");
  assert_peer (phase, TS_PEER_LONGEST, 220);
}

static void
test_missing_items (void)
{
  g_autoptr (TsSnapshot) log = load_story ();

  for (TsItemKind kind = TS_ITEM_NONE; kind <= TS_ITEM_THREAD; kind++)
    {
      g_autoptr (TsDetails) details = details_of (log, (TsItem){ kind, { 5, 5 }, 99, 7, 99 });

      g_assert_cmpstr (details->title, ==, "The log has no details of this");
      g_assert_cmpuint (details->rows->len, ==, 0);
    }
}

/* +RTS -s counts 16 collections, and the longest wait for the spinner is 177 ms. */
static void
test_recorded_pauses (void)
{
  g_autoptr (TsSnapshot) log = ts_test_corpus_load ("ghc-9.0/gc-sync.eventlog");
  g_autoptr (GPtrArray) pauses = ts_pauses_list (log, TS_RANGE_ALL);
  g_autoptr (TsDetails) details = details_of (log, ts_item_of_pause (pauses->pdata[0]));
  g_autoptr (TsDetails) longest = details_of (log, details->peers[TS_PEER_LONGEST]);
  guint count = 1;

  assert_row (longest, "of which waiting to start", "177 ms");
  g_assert_true (g_str_has_prefix (row_of (longest, "Asked for by")->value, "allocator"));
  g_assert_true (g_str_has_prefix (row_of (longest, "Waited for")->value, "spinner"));
  g_assert_cmpint (row_of (longest, "Finding")->link, ==, TS_LINK_FINDING);
  for (; details->peers[TS_PEER_NEXT].kind != TS_ITEM_NONE; count++)
    {
      g_autoptr (TsDetails) before = details;

      details = details_of (log, before->peers[TS_PEER_NEXT]);
      g_assert_true (ts_item_equal (&details->peers[TS_PEER_PREVIOUS], &before->item));
    }
  g_assert_cmpuint (count, ==, 16);
  g_assert_true (g_str_has_prefix (row_of (details, "Asked for by")->value, "The program’s exit"));
}

static void
test_spark (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (TsSnapshot) snapshot = NULL;
  g_autoptr (TsDetails) spark = NULL;

  ts_test_log_block (log, 0, 0);
  ts_test_log_event (log, TS_EVENT_CREATE_SPARK_THREAD, 0, 3);
  ts_test_log_event (log, TS_EVENT_RUN_THREAD, 5, 3);
  ts_test_log_event (log, TS_EVENT_SPARK_STEAL, 10, 1);
  ts_test_log_event (log, TS_EVENT_SPARK_RUN, 30);
  ts_test_log_event (log, TS_EVENT_STOP_THREAD, 100, 3, TS_STOP_FINISHED, 0);
  ts_test_log_end (log);
  snapshot = ts_test_log_load (log);
  spark = details_of (snapshot, (TsItem){ TS_ITEM_SPARK, { 10, 30 }, 3, TS_NO_CAP });
  g_assert_cmpstr (spark->title, ==, "Spark on HEC 0, stolen from HEC 1");
  assert_row (spark, "Lasted", "20 ns");
  assert_peer (spark, TS_PEER_LONGEST, 30);
}

static void
test_band (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (TsSnapshot) snapshot = NULL;
  g_autoptr (TsDetails) band = NULL;

  ts_test_log_block (log, TS_NO_CAP, 0);
  for (guint64 i = 1; i <= 3; i++)
    {
      ts_test_log_event (log, TS_EVENT_CENSUS_BEGIN, 100 * i, i);
      ts_test_log_event (log, 164, 100 * i, 0, 300 * i, "THUNK");
      ts_test_log_event (log, 164, 100 * i, 0, TS_U64 (100), "FUN");
      ts_test_log_event (log, 165, 100 * i, i);
    }
  ts_test_log_end (log);
  snapshot = ts_test_log_load (log);
  band = details_of (snapshot, (TsItem){ TS_ITEM_BAND, { 100, 100 }, 0, TS_NO_CAP, 0 });
  g_assert_cmpstr (band->title, ==, "Heap band: THUNK");
  assert_row (band, "At this census", "300 B (75.0%)");
  assert_row (band, "Peak", "900 B");
  assert_peer (band, TS_PEER_NEXT, 200);
}

/* Every link must lead to something that has details of its own. */
static void
follow_links (const TsSnapshot *snapshot, TsItem item, guint depth)
{
  g_autoptr (TsDetails) details = details_of (snapshot, item);

  g_assert_cmpuint (details->rows->len, >, 0);
  g_assert_cmpint (details->item.kind, ==, item.kind);
  for (guint i = 0; depth > 0 && i < details->rows->len; i++)
    if (ts_details_row (details, i)->link == TS_LINK_ITEM)
      follow_links (snapshot, ts_details_row (details, i)->target, depth - 1);
  for (TsPeer peer = 0; depth > 0 && peer < TS_N_PEERS; peer++)
    if (details->peers[peer].kind != TS_ITEM_NONE)
      follow_links (snapshot, details->peers[peer], depth - 1);
}

static void
test_no_dead_link (void)
{
  g_autoptr (TsSnapshot) log = ts_load (EXAMPLE, NULL, NULL);
  g_autoptr (GPtrArray) pauses = ts_pauses_list (log, TS_RANGE_ALL);

  follow_links (log, ts_item_of_pause (pauses->pdata[pauses->len / 2]), 4);
  follow_links (log, (TsItem){ TS_ITEM_CAPABILITY, log->span, 0, 1 }, 4);
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/details/run-and-wait", test_run_and_wait);
  g_test_add_func ("/details/thread", test_thread);
  g_test_add_func ("/details/pause", test_pause);
  g_test_add_func ("/details/capability", test_capability);
  g_test_add_func ("/details/span-and-phase", test_span_and_phase);
  g_test_add_func ("/details/spark", test_spark);
  g_test_add_func ("/details/band", test_band);
  g_test_add_func ("/details/missing-items", test_missing_items);
  g_test_add_func ("/details/recorded-pauses", test_recorded_pauses);
  g_test_add_func ("/details/no-dead-link", test_no_dead_link);
  g_test_add_func ("/details/tags", test_tags);
  return g_test_run ();
}
