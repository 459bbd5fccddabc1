#include "gui/driver/logs.h"

#include "gui/driver/driver.h"

#define SECOND TS_U64 (1000000000)
#define YIELDING 3

TsTestLog *
ts_gui_log_new (guint n_capabilities)
{
  TsTestLog *log = ts_test_log_new ();

  for (guint cap = 0; cap < n_capabilities; cap++)
    {
      ts_test_log_block (log, cap, 0);
      ts_test_log_run (log, cap + 1, 0, SECOND / 2, YIELDING);
      ts_test_log_event (log, TS_EVENT_USER_MESSAGE, SECOND, "done");
    }
  ts_test_log_end (log);
  return log;
}

char *
ts_gui_log_save (const char *name, guint n_capabilities)
{
  g_autoptr (TsTestLog) log = ts_gui_log_new (n_capabilities);

  return ts_test_log_save (log, name);
}

void
ts_gui_wait_for_capabilities (guint n_capabilities)
{
  g_autofree char *subtitle = g_strdup_printf ("[label] *%u capabilit* event*", n_capabilities);

  ts_gui_wait_for (subtitle);
}
