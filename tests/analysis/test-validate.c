/* `validate`: each breach is found, and real logs have none. */
#include "support/files.h"
#include "support/log.h"
#include "support/run.h"

static void
test_corpus (gconstpointer path)
{
  g_autoptr (TsTestRun) run = ts_test_cli ("validate", "--json", path);
  g_autoptr (TsTestJson) json = ts_test_json_parse (run->out);
  gboolean is_cut_short = g_str_has_suffix (path, "/killed.eventlog")
                          || g_str_has_suffix (path, "/testlog-part.eventlog");

  g_assert_cmpint (run->status, ==, is_cut_short ? 3 : 0);
  g_assert_cmpuint (ts_test_json_length (json, ""), ==, is_cut_short);
  if (is_cut_short)
    g_assert_cmpstr (ts_test_json_string (json, "0.kind"), ==, "damage");
}

static TsTestRun *
validate (TsTestLog *log)
{
  g_autofree char *path = NULL;

  ts_test_log_end (log);
  path = ts_test_log_save (log, "built.eventlog");
  return ts_test_cli ("validate", "--csv", path);
}

static void
add_spark_counters (TsTestLog *log, guint64 time, guint64 created)
{
  const guint64 none = 0;

  ts_test_log_event_as (log, 34, time, "8888888", created, none, none, none, none, none, none);
}

static void
test_breaches (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (TsTestRun) run = NULL;

  ts_test_log_event (log, 45, 1, 0);
  ts_test_log_event_as (log, 55, 2, "828", TS_U64 (0xa), 0, TS_U64 (1));
  ts_test_log_event_as (log, 55, 3, "828", TS_U64 (0xa), 0, TS_U64 (1));
  ts_test_log_event_as (log, 57, 4, "8", TS_U64 (0xb));
  ts_test_log_block (log, 0, 0);
  ts_test_log_event (log, 0, 10, 1);
  ts_test_log_event (log, 0, 11, 1);
  ts_test_log_event (log, 1, 12, 1);
  ts_test_log_event (log, 38, 13);
  ts_test_log_event (log, 4, 14, 1, 1);
  ts_test_log_run (log, 2, 20, 21, TS_STOP_FINISHED);
  ts_test_log_run (log, 2, 22, 23, TS_STOP_YIELD);
  ts_test_log_run (log, 3, 24, 25, TS_STOP_YIELD);
  ts_test_log_event (log, 2, 26, 3, TS_STOP_YIELD, 0);
  ts_test_log_event (log, 8, 27, 4, 0);
  ts_test_log_event (log, 38, 28);
  add_spark_counters (log, 30, 5);
  add_spark_counters (log, 31, 4);
  ts_test_log_block (log, 1, 0);
  ts_test_log_run (log, 1, 15, 16, TS_STOP_YIELD);
  run = validate (log);
  g_assert_cmpint (run->status, ==, 3);
  ts_assert_same_lines (
      run->out, "kind,offset,time_ns,cap,message\n"
                "task,,3,,Task 0xa is created while it exists\n"
                "task,,4,,\"Task 0xb is deleted, but does not exist\"\n"
                "thread,,11,0,Thread 1 is created while it is alive\n"
                "spark,,13,0,\"A spark is taken by thread 1, which is no spark thread\"\n"
                "thread,,14,0,Thread 1 migrates while it is running\n"
                "thread,,15,1,Thread 1 runs while it is running elsewhere\n"
                "thread,,20,0,Thread 2 runs on a capability where thread 1 has not stopped\n"
                "thread,,22,0,Thread 2 runs after it has finished\n"
                "thread,,24,0,\"Thread 3 runs, but was never created\"\n"
                "thread,,26,0,Thread 3 stops on a capability where it is not running\n"
                "thread,,27,0,\"Thread 4 is woken, but was never created\"\n"
                "spark,,28,0,A spark is taken while no thread is running\n"
                "spark,,31,0,A running total of sparks goes down\n");
}

/* The lost stop of thread 1 is part of the damage, and no breach of its own. */
static void
test_damage (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (TsTestRun) run = NULL;
  g_autofree char *row = NULL;

  ts_test_log_block (log, 0, 0);
  ts_test_log_event (log, 1, 10, 1);
  row = g_strdup_printf ("\ndamage,%u,,,", log->bytes->len);
  ts_test_log_event (log, 0, 10, 3);
  ts_test_log_event_as (log, 999, 11, "4", 1);
  ts_test_log_block (log, 0, 12);
  ts_test_log_run (log, 2, 20, 21, TS_STOP_YIELD);
  run = validate (log);
  g_assert_cmpint (run->status, ==, 3);
  ts_assert_contains (run->out, row);
  g_assert_null (strstr (run->out, "\nthread"));
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/validate/breaches", test_breaches);
  g_test_add_func ("/validate/damage", test_damage);
  ts_test_add_for_corpus ("/validate/corpus", ".eventlog", test_corpus);
  return g_test_run ();
}
