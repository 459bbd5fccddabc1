/* The table of ticky counters, against the listings of ghc-events. */
#include "support/files.h"
#include "support/log.h"
#include "support/run.h"

/* Both sides give sorted lines of name, entries, and the two allocations. */
static void
test_reference (gconstpointer name)
{
  g_autofree char *path = ts_test_corpus_path (name);
  g_autofree char *expected = NULL;
  g_autofree char *actual = NULL;

  if (path == NULL)
    return;
  expected = ts_test_take_output (ts_test_shell (
      "awk '/: ticky counter sample [0-9]/ { id = $5; sub (/:/, \"\", id); e[id] += $8; a[id] += "
      "$9; d[id] += $11 }"
      "/: ticky counter definition/ { id = $5; sub (/,/, \"\", id); sub (/.*, name: /, \"\");"
      "sub (/, itbl.*/, \"\"); n[id] = $0 }"
      "END { for (id in n) printf \"%s,%d,%d,%d\\n\", n[id], e[id], a[id], d[id] }' "
      "\"$1.reference\" | sort",
      path));
  actual = ts_test_take_output (
      ts_test_shell ("\"$0\" ticky --csv \"$1\" | tail -n +2 | cut -d, -f1-4 | sort", path));
  g_assert_cmpstr (expected, !=, "");
  ts_assert_same_lines (actual, expected);
}

static void
test_range_and_source (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new_bare ();
  g_autofree char *path = NULL;
  g_autofree char *csv = NULL;

  ts_test_log_header_with (log, 210, TS_TEST_VARIABLE, 211, 32);
  ts_test_log_block (log, TS_NO_CAP, 0);
  ts_test_log_event (log, TS_EVENT_INFO_TABLE, 1, TS_U64 (64), "go_info", "9", "", "go", "Main",
                     "Main.hs:3:1-9");
  for (guint64 time = 10; time <= 30; time += 10)
    ts_test_log_event_as (log, 211, time, "8888", TS_U64 (7), time, 2 * time, TS_U64 (1));
  ts_test_log_event_as (log, 211, 31, "8888", TS_U64 (255), TS_U64 (1), TS_U64 (0), TS_U64 (0));
  ts_test_log_event_as (log, 210, 50, "v82ss8s", TS_U64 (7), 2, "{\"args\":\"iM\"}", "go",
                        TS_U64 (64), "");
  ts_test_log_end (log);
  path = ts_test_log_save (log, "ticky.eventlog");
  csv = ts_test_cli_output ("ticky", "--csv", "--from", "15", "--to", "40", path);
  ts_assert_contains (csv, "go,50,100,2,2,iM,Main.hs:3:1-9");
  ts_assert_contains (csv, "0xff,1,0,0,,,");
}

static void
test_none (void)
{
  g_autofree char *path = ts_test_corpus_path ("ghc-9.0/nonmoving.eventlog");
  g_autoptr (TsTestRun) run = ts_test_cli ("ticky", path);

  g_assert_cmpint (run->status, ==, 1);
  ts_assert_contains (run->err, "+RTS -lT");
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_data_func ("/ticky/old", "ghc-events/ticky-ticky.eventlog", test_reference);
  g_test_add_data_func ("/ticky/new", "ghc-events/ticky-new.eventlog", test_reference);
  g_test_add_data_func ("/ticky/json", "ghc-events/ticky-json.eventlog", test_reference);
  g_test_add_data_func ("/ticky/begin", "ghc-events/ticky-begin-sample.eventlog", test_reference);
  g_test_add_func ("/ticky/range-and-source", test_range_and_source);
  g_test_add_func ("/ticky/none", test_none);
  return g_test_run ();
}
