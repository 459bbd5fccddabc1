/* A hundred opens and closes, through the shared library. */
#include <threadscope/threadscope.h>

#include "support/files.h"
#include "support/footprint.h"

#define EXAMPLE (TS_SOURCE_DIR "/tests/fixtures/search-engine.eventlog")

static void
open_and_close (void)
{
  g_autoptr (TsLog) log = ts_log_open (EXAMPLE, NULL, NULL, NULL);
  g_autoptr (TsLog) part = ts_log_select (log, 0, G_MAXINT64, "0", "1-9", NULL, NULL);
  g_autoptr (TsResult) stats = ts_log_make_stats (part);
  g_autoptr (TsResult) threads = ts_log_make_table (log, "threads", NULL, NULL, NULL);
  g_autoptr (TsEventReader) events = ts_log_read_events (log, "thread", NULL, NULL);

  g_assert_true (stats != NULL && threads != NULL && events != NULL);
  g_assert_null (ts_log_open (TS_SOURCE_DIR "/README.md", NULL, NULL, NULL));
  g_assert_null (ts_log_open (EXAMPLE, EXAMPLE, NULL, NULL));
}

static void
test_opens_and_closes (void)
{
  ts_test_assert_levels_off (open_and_close, 100, 4096);
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/library-leaks/opens-and-closes", test_opens_and_closes);
  return g_test_run ();
}
