/* The limits of docs/limits.md on unpacking a perf.data. */
#include <linux/perf_event.h>
#include <sys/resource.h>

#include "base/region.h"
#include "perf/load.h"
#include "support/files.h"
#include "support/perf-file.h"
#include "support/run.h"

static void
test_promised_size (void)
{
  const guint64 header[13] = { 0x32454c4946524550, sizeof header, 144, 104, 144, 248, 17000000000 };
  g_autofree char *path = ts_test_write ("perf.data", header, sizeof header);
  g_autoptr (TsTestRun) run =
      ts_test_shell ("ulimit -t 10 && gzip \"$1\" && \"$0\" perf \"$1.gz\"", path);

  ts_assert_contains (run->err, "limit of 16 GB");
  g_assert_cmpint (run->status, !=, 0);
}

/* Three million samples that are nothing but their headers, in a few kilobytes. */
static void
test_expansion (void)
{
  const struct perf_event_attr attr = { PERF_TYPE_SOFTWARE, sizeof attr };
  g_autofree char *packed_path = ts_test_scratch_path ("records.zst");
  g_autoptr (TsTestPerf) perf = ts_test_perf_new (7);
  g_autoptr (GBytes) packed = NULL;
  g_autoptr (TsTestRun) run = NULL;
  g_autofree char *path = NULL;
  struct perf_event_header samples[10000];

  for (gsize i = 0; i < G_N_ELEMENTS (samples); i++)
    samples[i] = (struct perf_event_header){ PERF_RECORD_SAMPLE, 0, sizeof samples[i] };
  path = ts_test_write ("records", samples, sizeof samples);
  g_free (ts_test_take_output (ts_test_shell (
      "seq 300 | sed \"s|.*|$1|\" | xargs -d '\\n' cat | zstd -q >\"$2\"", path, packed_path)));
  packed = ts_test_read_bytes (packed_path);
  ts_test_perf_attr (perf, "cpu-clock", &attr);
  ts_test_perf_record (perf, 81, 0, g_bytes_get_data (packed, NULL), g_bytes_get_size (packed),
                       NULL);
  g_free (path);
  path = ts_test_perf_write (perf, "perf.data");
  run = ts_test_cli ("perf", path);
  ts_assert_contains (run->err, "limit of 16 records for each byte");
}

static void
load_without_room (void)
{
  const gsize cap = (gsize) 256 << 20;
  g_autoptr (TsTestPerf) perf = ts_test_perf_new (7);
  g_autoptr (GError) error = NULL;
  g_autofree char *path = NULL;
  TsRegion region;

  ts_test_perf_event (perf, "cpu-clock");
  ts_test_perf_comm (perf, TS_AT (1, 7), "prog", TRUE);
  path = ts_test_perf_write (perf, "perf.data");
  g_assert_cmpint (setrlimit (RLIMIT_DATA, &(struct rlimit){ cap, cap }), ==, 0);
  g_setenv ("TMPDIR", "/no/such/folder", TRUE);
  region = ts_region_new (cap / 2 + 1);
  g_assert_null (ts_perf_load (NULL, path, NULL, NULL, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_NO_SPACE);
  ts_region_free (region);
}

static void
test_no_room (void)
{
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  g_test_skip ("A sanitizer cannot run under a cap on memory");
  return;
#endif
  if (g_test_subprocess ())
    load_without_room ();
  else
    {
      g_test_trap_subprocess (NULL, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
      g_test_trap_assert_passed ();
    }
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/perf-limits/promised-size", test_promised_size);
  g_test_add_func ("/perf-limits/expansion", test_expansion);
  g_test_add_func ("/perf-limits/no-room", test_no_room);
  return g_test_run ();
}
