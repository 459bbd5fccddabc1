/* A glance has to agree with loading the whole log. */
#include "index/glance.h"
#include "index/loader.h"
#include "support/files.h"
#include "support/run.h"

static char *
pack (const char *path)
{
  char *packed = ts_test_scratch_path ("packed.eventlog.gz");
  g_autoptr (TsTestRun) run = ts_test_shell ("gzip -1 <\"$1\" >\"$2\"", path, packed);

  g_assert_cmpint (run->status, ==, 0);
  return packed;
}

static void
glance_at (const char *path, const TsSnapshot *whole)
{
  g_autoptr (TsSnapshot) glance = ts_glance (path, NULL);

  g_assert_nonnull (glance);
  g_assert_cmpuint (glance->n_caps, ==, whole->n_caps);
  g_assert_cmpint (glance->span.start, ==, whole->span.start);
  g_assert_cmpint (glance->span.end, ==, whole->span.end);
}

static void
test_log (gconstpointer path)
{
  g_autoptr (TsLoader) loader = ts_loader_new ();
  g_autoptr (TsSnapshot) whole =
      ts_loader_read (loader, path, NULL, NULL) ? ts_loader_snapshot (loader) : NULL;
  g_autofree char *packed = pack (path);

  g_assert_nonnull (whole);
  glance_at (path, whole);
  glance_at (packed, whole);
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  ts_test_add_for_corpus ("/glance", ".eventlog", test_log);
  return g_test_run ();
}
