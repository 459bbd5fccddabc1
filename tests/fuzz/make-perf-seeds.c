/* Writes a perf.data in both of its forms to the current folder. */
#include "harness.h"
#include "support/perf-file.h"

#define PID 100
#define CODE 0x400000

static void
add_records (TsTestPerf *perf)
{
  ts_test_perf_comm (perf, TS_AT (1000, PID), "program", TRUE);
  ts_test_perf_mmap (perf, TS_AT (2000, PID), CODE, 1 << 16, 0, TS_FUZZ_BINARY_NAME);
  ts_test_perf_fork (perf, TS_AT (3000, PID + 1), PID, PID);
  for (guint i = 0; i < 4; i++)
    {
      guint64 time = (i + 1) * TS_MS;
      guint64 chain[] = { G_MAXUINT64 << 31, CODE + 0x1100 + 16 * i, CODE + 0x1120 };
      guint32 tid = PID + i % 2;

      ts_test_perf_switch_in (perf, TS_AT (time, tid, i % 2));
      ts_test_perf_sample (perf, TS_AT (time + 1000, tid, i % 2, 0, i / 2), 1000, chain, 3);
      ts_test_perf_switch_out (perf, TS_AT (time + 2000, tid, i % 2), i < 2);
      ts_test_perf_round (perf);
    }
  ts_test_perf_lost (perf, TS_AT (5 * TS_MS, PID), 3);
  ts_test_perf_throttle (perf, TS_AT (6 * TS_MS, PID), TRUE);
  ts_test_perf_throttle (perf, TS_AT (7 * TS_MS, PID), FALSE);
  ts_test_perf_exit (perf, TS_AT (8 * TS_MS, PID + 1));
}

static gboolean
save (const TsTestPerf *perf, const char *path, gboolean as_pipe)
{
  g_autoptr (GBytes) bytes = ts_test_perf_bytes (perf, as_pipe);

  return g_file_set_contents (path, g_bytes_get_data (bytes, NULL),
                              (gssize) g_bytes_get_size (bytes), NULL);
}

int
main (void)
{
  g_autoptr (TsTestPerf) perf = ts_test_perf_new (PID);

  ts_test_perf_event (perf, "cpu-clock");
  ts_test_perf_event (perf, "page-faults");
  ts_test_perf_clock (perf, 1700000000 * TS_SECOND, 0);
  ts_test_perf_build_id (perf, "/other", (const guint8 *) "12345678", 8);
  add_records (perf);
  return !save (perf, "file", FALSE) || !save (perf, "pipe", TRUE);
}
