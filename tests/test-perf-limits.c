/* The limit of docs/limits.md on unpacking a perf.data. */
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

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/perf-limits/promised-size", test_promised_size);
  return g_test_run ();
}
