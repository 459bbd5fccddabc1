#include "support/capped.h"

#include <sys/resource.h>

#include "support/files.h"
#include "support/run.h"

#define DATA_KIB 500000
#define SECONDS 30 /* of processor time, which a busy machine can double */

gboolean
ts_test_need_caps (void)
{
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  g_test_skip ("a sanitizer needs more memory than the cap allows");
  return FALSE;
#else
  return TRUE;
#endif
}

gboolean
ts_test_enter_caps (void)
{
  const rlim_t data = (rlim_t) DATA_KIB * 1024;

  if (!ts_test_need_caps ())
    return FALSE;
  if (!g_test_subprocess ())
    {
      g_test_trap_subprocess (NULL, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
      g_test_trap_assert_passed ();
      return FALSE;
    }
  g_assert_cmpint (setrlimit (RLIMIT_DATA, &(struct rlimit){ data, data }), ==, 0);
  g_assert_cmpint (setrlimit (RLIMIT_CPU, &(struct rlimit){ SECONDS, SECONDS }), ==, 0);
  return TRUE;
}

static TsTestRun *
run_capped (const char *script, const char *path)
{
  g_autofree char *capped = g_strdup_printf ("ulimit -d %d -t %d && %s", DATA_KIB, SECONDS, script);
  g_autofree char *scratch = ts_test_scratch_path ("scratch");
  TsTestRun *run = ts_test_shell (capped, path, scratch,
                                  (TS_SOURCE_DIR "/tests/fixtures/search-engine.eventlog"));

  g_test_message ("%s: %d %.300s", script, run->status, run->err);
  g_assert_cmpint (run->status, <, 128);
  return run;
}

void
ts_assert_capped_says (const char *script, const char *path, const char *message)
{
  g_autoptr (TsTestRun) run = run_capped (script, path);

  ts_assert_contains (run->err, message);
}

void
ts_assert_survives_caps (const char *command, const char *path)
{
  g_autofree char *script = g_strconcat ("IFS= && \"$0\" ", command, NULL);
  g_autoptr (TsTestRun) run = run_capped (script, path);

  g_assert_null (strstr (run->err, "--help"));
  g_assert_null (strstr (run->err, "memory"));
}
