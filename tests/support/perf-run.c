#include "support/perf-run.h"

#include <glib/gstdio.h>
#include <stdlib.h>

#include "perf/reader.h"
#include "support/files.h"
#include "support/run.h"

static char *folder;

gboolean
ts_test_need_perf (void)
{
  static int status = -1;

  if (!ts_perf_check_support (NULL))
    {
      g_test_skip ("This build leaves out perf");
      return FALSE;
    }
  if (status < 0)
    {
      g_autoptr (TsTestRun) run = ts_test_shell (
          "perf record -q -N --no-bpf-event -e cpu-clock -g -o - -- \"$1\" >/dev/null", "true");

      status = run->status;
    }
  if (status != 0)
    g_test_skip ("perf is not installed, or may not record call chains");
  return status == 0;
}

static void
remove_folder (void)
{
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);

  for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);

      g_unlink (path);
    }
  g_rmdir (folder);
}

char *
ts_test_perf_pair (const char *name)
{
  const char *script = TS_SOURCE_DIR "/tests/workloads/perf/record";

  if (!ts_test_need_perf () || !ts_test_need_program ("ghc"))
    return NULL;
  if (folder == NULL)
    {
      folder = g_mkdtemp (g_canonicalize_filename ("perf-XXXXXX", TS_BIN_DIR "/../tests"));
      g_assert_nonnull (folder);
      g_assert_cmpint (atexit (remove_folder), ==, 0);
      g_free (ts_test_take_output (ts_test_shell ("sh \"$1\" \"$2\"", script, folder)));
    }
  return g_build_filename (folder, name, NULL);
}
