#include "support/secrets.h"

#include "support/log.h"

char *
ts_test_save_secrets (const char *name)
{
  g_autoptr (TsTestLog) log = ts_test_log_new_bare ();

  ts_test_log_header_with (log, 31, TS_TEST_VARIABLE);
  ts_test_log_block (log, TS_NO_CAP, 0);
  ts_test_log_event (log, 45, 1, 0);
  ts_test_log_event_as (log, 30, 2, "v4ssssssss", 0, "./service", "--password=SECRET", "+RTS",
                        "-N2", "-ol/SECRET/run.eventlog", "-hT", "-RTS", "SECRET");
  ts_test_log_event_as (log, 31, 3, "v4ss", 0, "TOKEN=SECRET", "LANG=C");
  ts_test_log_event (log, 162, 2000, TS_U64 (0));
  ts_test_log_event (log, 164, 2001, 0, TS_U64 (64), "THUNK");
  ts_test_log_event (log, 165, 2002, TS_U64 (0));
  ts_test_log_block (log, 0, 0);
  ts_test_log_event (log, 0, 1000, 1);
  ts_test_log_event (log, 1, 1001, 1);
  ts_test_log_event (log, 19, 1002, "START " TS_TEST_MESSAGE);
  ts_test_log_event (log, 58, 1003, TS_TEST_MESSAGE);
  ts_test_log_event (log, 19, 8000, "STOP " TS_TEST_MESSAGE);
  ts_test_log_event (log, 2, 9000, 1, TS_STOP_FINISHED, 0);
  ts_test_log_end (log);
  return ts_test_log_save (log, name);
}
