/* Built logs: layouts that the corpus lacks, and logs that are odd but whole. */
#include "analysis/run/summary.h"
#include "support/describe.h"
#include "support/files.h"
#include "support/log.h"
#include "support/run.h"

#define VARIABLE TS_TEST_VARIABLE

/* Ends @log, which must load with no problem and list as @expected. */
static TsSnapshot *
load_expecting (TsTestLog *log, const char *expected)
{
  TsSnapshot *snapshot;
  g_autofree char *events = NULL;
  g_autofree char *everything = NULL;

  ts_test_log_end (log);
  snapshot = ts_test_log_load (log);
  events = ts_test_list_events (snapshot);
  everything = ts_test_describe (snapshot);
  ts_assert_same_lines (events, expected);
  ts_assert_contains (everything, "\ntruncated,false\n");
  g_assert_cmpuint (snapshot->problems.length, ==, 0);
  return snapshot;
}

static void
expect (TsTestLog *log, const char *expected)
{
  ts_snapshot_unref (load_expecting (log, expected));
}

static gint64
figure (const TsSnapshot *snapshot, const char *key)
{
  g_autoptr (TsFigures) stats =
      ts_stats_new (&(TsScope){ .snapshot = snapshot, .range = TS_RANGE_ALL });

  return ts_figures_find (stats, key)->value.integer;
}

/* ghc-events prints one more than the period. */
static void
test_perf (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();

  ts_test_log_block (log, 0, 0);
  ts_test_log_run (log, 1, 10, 40, TS_STOP_FINISHED);
  ts_test_log_block (log, TS_NO_CAP, 0);
  ts_test_log_event (log, 140, 5, 7, "cycles");
  ts_test_log_event (log, 141, 20, 7, TS_U64 (4242), TS_U64 (999));
  ts_test_log_event (log, 142, 30, 8, TS_U64 (4243));
  expect (log, "5: perf event 7 named \"cycles\"\n"
               "10: cap 0: running thread 1\n"
               "20: perf event counter 7 incremented by 1000 in OS thread 4242\n"
               "30: perf event tracepoint 8 reached in OS thread 4243\n"
               "40: cap 0: stopping thread 1 (thread finished)\n");
}

static void
test_eden (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new_bare ();

  ts_test_log_header_with (log, 62, 4, 64, 8, 65, 10, 67, 19, 68, 23, 69, 17);
  ts_test_log_block (log, TS_NO_CAP, 100);
  ts_test_log_event_as (log, 62, 110, "4", 3);
  ts_test_log_event_as (log, 65, 2, "28", 1, TS_U64 (77));
  ts_test_log_event_as (log, 64, 120, "44", 9, 3);
  ts_test_log_event_as (log, 67, 130, "144244", 0x57, 3, 9, 2, 4, 5);
  ts_test_log_event_as (log, 68, 140, "1442444", 0x5c, 3, 6, 2, 4, 8, 512);
  ts_test_log_event_as (log, 69, 150, "14444", 0x50, 3, 9, 4, 5);
  expect (log, "2: creating machine 1 at 77\n"
               "110: creating process 3\n"
               "120: assigning thread 9 to process 3\n"
               "130: sending message with tag DataMes from process 3, thread 9 to machine 2, "
               "process 4 on inport 5\n"
               "140: receiving message with tag Packet at process 3, inport 6 from machine 2, "
               "process 4, thread 8 with size 512\n"
               "150: sending/receiving message with tag Ready from process 3, thread 9 to process "
               "4 on inport 5\n");
}

static void
test_mercury (void)
{
  for (int early = 0; early < 2; early++)
    {
      g_autoptr (TsTestLog) log = ts_test_log_new_bare ();
      int intern = early ? 39 : 42;
      int call_main = early ? 40 : 113;

      ts_test_log_header_with (log, intern, VARIABLE, call_main, 0, 100, 12, 104, 12, 110, 4);
      ts_test_log_event_as (log, intern, 1, "vt4", "main.m:3", 6);
      ts_test_log_event_as (log, call_main, 2, "");
      ts_test_log_event_as (log, 100, 3, "84", TS_U64 (0xabc), 6);
      ts_test_log_event_as (log, 104, 4, "84", TS_U64 (0xdef), 6);
      ts_test_log_event_as (log, 110, 5, "4", 2);
      expect (log, "1: Interned string: \"main.m:3\" with id 6\n"
                   "2: About to call the program entry point\n"
                   "3: Start a parallel conjunction 0xabc, static_id: 6\n"
                   "4: Create future 0xdef named 6\n"
                   "5: Releasing thread 2 to the free pool\n");
    }
}

/* With or without an end marker, and with or without the stray block marker of GHC 9.0. */
static void
test_restart (void)
{
  for (guint form = 0; form < 4; form++)
    {
      g_autoptr (TsTestLog) log = ts_test_log_new ();

      ts_test_log_block (log, 0, 0);
      ts_test_log_event (log, 1, 10, 1);
      ts_test_log_close_block (log);
      if (form & 1)
        ts_test_log_end (log);
      if (form & 2)
        ts_test_log_event (log, TS_EVENT_BLOCK, 15, 9999, TS_U64 (16), TS_NO_CAP);
      ts_test_log_header_with (log, 2, 6, 230, 1);
      ts_test_log_event_as (log, 230, 18, "1", 0);
      ts_test_log_block (log, 0, 20);
      ts_test_log_event_as (log, 2, 30, "42", 1, TS_STOP_YIELD);
      expect (log, "10: cap 0: running thread 1\n18: Type 230\n30: cap 0: stopping thread 1 "
                   "(thread yielding)\n");
    }
}

static void
test_unknown_types (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new_bare ();
  g_autofree char *filler = g_strnfill (300, 'x');

  ts_test_log_header_with (log, 230, 3, 231, VARIABLE, 255, 0, 257, 300, 65534, 2);
  ts_test_log_block (log, 1, 0);
  ts_test_log_event_as (log, 230, 1, "12", 0xff, 0xffff);
  ts_test_log_event_as (log, 231, 2, "vt", "hdrbhetb");
  ts_test_log_event_as (log, 255, 3, "");
  ts_test_log_event_as (log, 257, 4, "t", filler);
  ts_test_log_event_as (log, 65534, 5, "2", 0);
  ts_test_log_event (log, 0, 6, 1);
  expect (log, "1: cap 1: Type 230\n2: cap 1: Type 231\n3: cap 1: Type 255\n4: cap 1: Type 257\n"
               "5: cap 1: Type 65534\n6: cap 1: creating thread 1\n");
}

static void
test_grown_payloads (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new_bare ();
  g_autoptr (TsSnapshot) snapshot = NULL;

  ts_test_log_header_with (log, 0, 8, 1, 12, 2, 14, 9, 4, 18, 18, 51, 20);
  ts_test_log_event_as (log, 18, 0, "4824", 1000, TS_U64 (9), 3, 0xffffffff);
  ts_test_log_event_as (log, 0, 1, "44", 5, 0xffffffff);
  ts_test_log_event_as (log, 1, 2, "48", 5, G_MAXUINT64);
  ts_test_log_event_as (log, 2, 3, "4244", 5, TS_STOP_BLACK_HOLE, 6, 0xffffffff);
  ts_test_log_event_as (log, 9, 4, "4", 0xffffffff);
  ts_test_log_event_as (log, 51, 5, "488", 0, TS_U64 (4096), G_MAXUINT64);
  ts_test_log_event_as (log, 164, 6, "v18s4", 0, TS_U64 (16), "band", 0xffffffff);
  snapshot =
      load_expecting (log, "1: cap 3: creating thread 5\n"
                           "2: cap 3: running thread 5\n"
                           "3: cap 3: stopping thread 5 (blocked on black hole owned by thread 6)\n"
                           "4: cap 3: starting GC\n"
                           "5: cap 3: live data in heap capset 0: 4096 bytes\n"
                           "6: cap 3: heap prof sample 0, residency 16, label band\n");
  g_assert_cmpint (figure (snapshot, "max_live_bytes"), ==, 4096);
}

/* Too short, fixed in place of variable, and the reverse. */
static void
test_unusable_payloads (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new_bare ();
  g_autoptr (TsSnapshot) snapshot = NULL;

  ts_test_log_header_with (log, 51, 4, 19, 2, 1, VARIABLE);
  ts_test_log_event_as (log, 51, 1, "4", 0);
  ts_test_log_event_as (log, 19, 2, "t", "hi");
  ts_test_log_event_as (log, 1, 3, "v4", 7);
  ts_test_log_event_as (log, 44, 4, "v2", 7);
  snapshot = load_expecting (log, "1: Type 51\n2: Type 19\n3: Type 1\n4: Type 44\n");
  g_assert_cmpint (figure (snapshot, "max_live_bytes"), ==, TS_NULL);
  g_assert_cmpint (figure (snapshot, "threads"), ==, TS_NULL);
}

static void
test_wrong_declarations (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new_bare ();

  ts_test_log_header_with (log, 17, 0, 55, 14, 201, 0, 212, 32);
  ts_test_log_event (log, 17, 1, 2);
  ts_test_log_event (log, 55, 2, TS_U64 (0xf00), 1, TS_U64 (4242));
  ts_test_log_event (log, 201, 3, 12);
  ts_test_log_event (log, 212, 4);
  expect (log, "1: startup: 2 capabilities\n"
               "2: task 0xf00 created on cap 1 with OS kernel thread 4242\n"
               "3: concurrent mark ended: marked 12 objects\n"
               "4: ticky begin counter sample\n");
}

static void
test_info_table_length (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();

  for (guint i = 0; i < 4; i++)
    ts_test_log_event_as (log, 169, i + 1, "28ssssss", 8 + 2 * 6 + i % 2, TS_U64 (0x40), "n", "9",
                          "t", "l", "m", "p");
  expect (log, "1: Info Table: 40:9:n - p\n2: Info Table: 40:9:n - p\n3: Info Table: 40:9:n - "
               "p\n4: Info Table: 40:9:n - p\n");
}

static void
test_statuses_of_7_8_2 (void)
{
  static const guint statuses[] = { 7, 8, 9, 13, 19, 20 };
  g_autoptr (TsTestLog) log = ts_test_log_new_bare ();

  ts_test_log_header_with (log, TS_EVENT_STATUS_FLAG, -1);
  for (gsize i = 0; i < G_N_ELEMENTS (statuses); i++)
    ts_test_log_event (log, 2, statuses[i], 1, statuses[i], 2);
  expect (log, "7: stopping thread 1 (blocked on an MVar)\n"
               "8: stopping thread 1 (blocked reading an MVar)\n"
               "9: stopping thread 1 (blocked on black hole owned by thread 2)\n"
               "13: stopping thread 1 (blocked in STM retry)\n"
               "19: stopping thread 1 (blocked in throwTo)\n"
               "20: stopping thread 1 (thread migrating)\n");
}

static void
test_header_only (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (TsSnapshot) snapshot = load_expecting (log, "");

  g_assert_cmpuint (snapshot->n_caps, ==, 0);
  g_assert_cmpint (figure (snapshot, "events"), ==, 0);
  g_assert_cmpint (figure (snapshot, "gc.collections"), ==, TS_NULL);
}

/* A forked child's clock counts from boot. */
static void
test_one_event (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (TsSnapshot) snapshot = NULL;

  ts_test_log_block (log, 0, TS_U64 (900000000000000));
  ts_test_log_event (log, 1, TS_U64 (900000000000001), 1);
  snapshot = load_expecting (log, "900000000000001: cap 0: running thread 1\n");
  g_assert_cmpint (figure (snapshot, "start_ns"), ==, 900000000000001);
  g_assert_cmpint (figure (snapshot, "elapsed_ns"), ==, 0);
  g_assert_cmpint (figure (snapshot, "events"), ==, 1);
  g_assert_cmpint (figure (snapshot, "threads"), ==, 1);
}

static void
test_equal_times (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (GString) expected = g_string_new (NULL);

  for (guint i = 0; i < 3000; i++)
    {
      if (i % 700 == 0)
        ts_test_log_block (log, 1 - i / 700 % 2, 0);
      ts_test_log_event (log, 0, 5, 3000 - i);
      g_string_append_printf (expected, "5: cap %u: creating thread %u\n", 1 - i / 700 % 2,
                              3000 - i);
    }
  expect (log, expected->str);
}

static void
test_unpaired (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (TsSnapshot) snapshot = NULL;
  TsCapTimes times;

  ts_test_log_block (log, 0, 0);
  ts_test_log_event (log, 2, 10, 1, TS_STOP_YIELD, 0);
  ts_test_log_event (log, 10, 20);
  ts_test_log_event (log, 21, 30);
  ts_test_log_event (log, 1, 100, 1);
  ts_test_log_event (log, 9, 103);
  ts_test_log_event (log, 1, 153, 2);
  ts_test_log_event (log, 19, 853, "end");
  ts_test_log_end (log);
  snapshot = ts_test_log_load (log);
  times = ts_state_series_sum (&snapshot->lanes[0].states, snapshot->span);
  g_assert_cmpint (times.ns[TS_CAP_IDLE], ==, 90);
  g_assert_cmpint (times.ns[TS_CAP_RUNNING], ==, 703);
  g_assert_cmpint (ts_cap_times_gc (&times), ==, 50);
  g_assert_cmpint (figure (snapshot, "gc.collections"), ==, 1);
  g_assert_cmpint (figure (snapshot, "gc.pause_ns.total"), ==, 50);
}

/* A collection whose end was lost lasts only until a thread runs, however many follow. */
static void
test_collection_without_end (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (TsSnapshot) snapshot = NULL;

  ts_test_log_block (log, 0, 0);
  ts_test_log_event (log, 9, 100);
  ts_test_log_block (log, 0, 105);
  for (guint64 time = 110; time < 9000; time += 10)
    ts_test_log_run (log, 1, time, time + 5, TS_STOP_YIELD);
  ts_test_log_event (log, 10, 9000);
  ts_test_log_event (log, 9, 9100);
  ts_test_log_event (log, 10, 9103);
  ts_test_log_end (log);
  snapshot = ts_test_log_load (log);
  g_assert_cmpint (figure (snapshot, "gc.pause_ns.total"), ==, 13);
}

static void
test_out_of_order (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (GString) expected = g_string_new (NULL);

  ts_test_log_block (log, 0, 0);
  for (guint time = 2000; time > 0; time--)
    ts_test_log_event (log, 0, time, time);
  for (guint time = 1; time <= 2000; time++)
    g_string_append_printf (expected, "%u: cap 0: creating thread %u\n", time, time);
  expect (log, expected->str);
}

static void
test_text_that_is_not_utf8 (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();

  ts_test_log_event (log, 19, 1, "caf\xe9");
  ts_test_log_event_as (log, 58, 2, "vst", "a", "z");
  ts_test_log_event (log, 44, 3, 1, "\xff λ");
  ts_test_log_event (log, 29, 4, 0, "GHC\x80");
  ts_test_log_event (log, 30, 5, 0, "\xfe");
  ts_test_log_event (log, 181, 6, "a\xff\nλ");
  expect (log, "1: caf�\n2: marker: a�z\n3: thread 1 has label \"� λ\"\n"
               "4: capset 0: RTS version \"GHC�\"\n5: capset 0: args: [\"\\65533\"]\n6: binary "
               "message a..λ\n");
}

static void
test_longest_text (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (GString) expected = g_string_new (NULL);
  g_autofree char *text = g_strnfill (G_MAXUINT16, 'x');

  for (guint time = 1; time <= 40; time++)
    {
      ts_test_log_event (log, 19, time, text);
      g_string_append_printf (expected, "%u: %s\n", time, text);
    }
  expect (log, expected->str);
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/layouts/perf", test_perf);
  g_test_add_func ("/layouts/eden", test_eden);
  g_test_add_func ("/layouts/mercury", test_mercury);
  g_test_add_func ("/layouts/restart", test_restart);
  g_test_add_func ("/layouts/unknown-types", test_unknown_types);
  g_test_add_func ("/layouts/grown-payloads", test_grown_payloads);
  g_test_add_func ("/layouts/unusable-payloads", test_unusable_payloads);
  g_test_add_func ("/layouts/wrong-declarations", test_wrong_declarations);
  g_test_add_func ("/layouts/info-table-length", test_info_table_length);
  g_test_add_func ("/layouts/statuses-of-7-8-2", test_statuses_of_7_8_2);
  g_test_add_func ("/layouts/header-only", test_header_only);
  g_test_add_func ("/layouts/one-event", test_one_event);
  g_test_add_func ("/layouts/equal-times", test_equal_times);
  g_test_add_func ("/layouts/unpaired", test_unpaired);
  g_test_add_func ("/layouts/collection-without-end", test_collection_without_end);
  g_test_add_func ("/layouts/out-of-order", test_out_of_order);
  g_test_add_func ("/layouts/text-that-is-not-utf8", test_text_that_is_not_utf8);
  g_test_add_func ("/layouts/longest-text", test_longest_text);
  return g_test_run ();
}
