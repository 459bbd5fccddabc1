/* Writes a few perf.data files, in both of their forms, to the current folder. */
#include <linux/perf_event.h>
#include <zstd.h>

#include "harness.h"
#include "support/perf-file.h"

#define PID 100
#define CODE 0x400000
#define COMPRESSED 81
#define COMPRESSED_WITH_SIZE 83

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

static void
add_tracepoints (TsTestPerf *perf)
{
  struct perf_event_attr attr = { .type = PERF_TYPE_TRACEPOINT,
                                  .config = 55,
                                  .sample_period = 1,
                                  .sample_type =
                                      PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_RAW };
  struct
  {
    guint32 pid, tid;
    guint64 time;
    guint32 size;
    char raw[20];
  } sample = { PID, PID, 0, 20, "\67\0\376\377ab\0x\14\0\10\0/bin/sh" };

  ts_test_perf_attr (perf, "sched:tick", &attr);
  ts_test_perf_tracing_data (perf);
  for (sample.time = TS_MS; sample.time <= 3 * TS_MS; sample.time += TS_MS)
    ts_test_perf_record (perf, TS_PERF_SAMPLE, 0, &sample, sizeof sample, NULL);
}

/* The records of @plain, packed, and dealt out to a record of each of the two types. */
static void
add_compressed (TsTestPerf *perf, const TsTestPerf *plain)
{
  g_autoptr (GBytes) bytes = ts_test_perf_bytes (plain, FALSE);
  const guint64 *header = g_bytes_get_data (bytes, NULL);
  guint64 packed[512];
  gsize size =
      ZSTD_compress (packed, sizeof packed, (const char *) header + header[5], header[6], -1);

  g_assert_false (ZSTD_isError (size));
  ts_test_perf_record (perf, COMPRESSED, 0, packed, sizeof *packed, NULL);
  packed[0] = size - sizeof *packed;
  ts_test_perf_record (perf, COMPRESSED_WITH_SIZE, 0, packed, size, NULL);
}

static TsTestPerf *
new_recording (void)
{
  TsTestPerf *perf = ts_test_perf_new (PID);

  ts_test_perf_event (perf, "cpu-clock");
  ts_test_perf_event (perf, "page-faults");
  ts_test_perf_clock (perf, 1700000000 * TS_SECOND, 0);
  ts_test_perf_build_id (perf, "/other", (const guint8 *) "12345678", 8);
  return perf;
}

static void
save (const TsTestPerf *perf, const char *name)
{
  for (int as_pipe = 0; as_pipe < 2; as_pipe++)
    {
      g_autoptr (GBytes) bytes = ts_test_perf_bytes (perf, as_pipe);
      g_autofree char *path = g_strconcat (name, as_pipe ? "-pipe" : "", NULL);

      g_assert_true (g_file_set_contents (path, g_bytes_get_data (bytes, NULL),
                                          (gssize) g_bytes_get_size (bytes), NULL));
    }
}

int
main (void)
{
  g_autoptr (TsTestPerf) plain = new_recording ();
  g_autoptr (TsTestPerf) compressed = new_recording ();
  g_autoptr (TsTestPerf) traced = ts_test_perf_new (PID);

  add_records (plain);
  add_compressed (compressed, plain);
  add_tracepoints (traced);
  save (plain, "plain");
  save (compressed, "compressed");
  save (traced, "traced");
  return 0;
}
