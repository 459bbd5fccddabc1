#include "support/haskell.h"

#include "support/files.h"
#include "support/run.h"

#define SOURCE (TS_SOURCE_DIR "/tests/fixtures/Recorded.hs")

/* Test programs may run side by side, hence the lock. */
static const char build[] = "mkdir -p \"$1\" && cd \"$1\" && exec 9>lock && flock 9 && "
                            "test -x recorded || ghc -v0 $2 -outputdir . -o recorded \"$3\"";

static char *
build_program (const char *source, const char *flags)
{
  g_autofree char *text = ts_test_read_text (source);
  g_autofree char *key = g_strconcat (flags, text, NULL);
  g_autofree char *sum = g_compute_checksum_for_string (G_CHECKSUM_MD5, key, -1);
  g_autofree char *folder = g_canonicalize_filename (sum, TS_BIN_DIR "/../tests/haskell");
  g_autofree char *program = g_build_filename (folder, "recorded", NULL);

  if (!ts_test_need_program ("ghc"))
    return NULL;
  g_free (ts_test_take_output (ts_test_shell (build, folder, flags, source)));
  return g_steal_pointer (&program);
}

char *
ts_test_haskell_program (const char *flags)
{
  return build_program (SOURCE, flags);
}

char *
ts_test_haskell_case (const char *name, const char *flags)
{
  g_autofree char *source = g_strconcat (TS_SOURCE_DIR "/tests/cases/programs/", name, ".hs", NULL);

  return build_program (source, flags);
}

guint64
ts_test_ghc_release (void)
{
  g_autofree char *version =
      ts_test_take_output (ts_test_run ((const char *[]){ "ghc", "--numeric-version", NULL }));
  char *dot;
  guint64 major = g_ascii_strtoull (version, &dot, 10);

  return 100 * major + g_ascii_strtoull (dot + 1, NULL, 10);
}
