/* The limits of docs/limits.md, with little memory and processor time to spare. */
#include "support/files.h"
#include "support/log.h"
#include "support/run.h"

/* Bash sets these with setrlimit (): 500 MB of data, and 10 s. */
#define CAPPED "ulimit -d 500000 -t 10 && "
#define EXAMPLE TS_SOURCE_DIR "/data/examples/example.eventlog"

static gboolean
need_caps (void)
{
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  g_test_skip ("a sanitizer needs more memory than the cap allows");
  return FALSE;
#else
  return TRUE;
#endif
}

/* In @script, $1 is @path and $2 is a scratch path. */
static void
assert_says (const char *script, const char *path, const char *message)
{
  g_autofree char *capped = g_strconcat (CAPPED, script, NULL);
  g_autofree char *scratch = ts_test_scratch_path ("scratch");
  g_autoptr (TsTestRun) run = ts_test_shell (capped, path, scratch);

  ts_assert_contains (run->err, message);
  g_assert_cmpint (run->status, <, 128);
}

static void
test_arguments (void)
{
  if (!need_caps ())
    return;
  assert_says ("\"$0\" query \"$1\" \"text~$(printf %03000d 0)\"", EXAMPLE, "2000");
  assert_says ("\"$0\" export --width 99999 -o \"$2.png\" \"$1\"", EXAMPLE, "32,000");
  assert_says ("\"$0\" export --width 15000 --height 15000 -o \"$2.png\" \"$1\"", EXAMPLE,
               "128 million");
}

static void
test_eventlog (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autofree char *header = ts_test_log_save (log, "header");
  g_autofree char *path = NULL;

  if (!need_caps ())
    return;
  assert_says ("{ cat \"$1\"; head -c 200M /dev/zero; } | zstd >\"$2\" && \"$0\" stats \"$2\"",
               header, "limit of 500 times");
  ts_test_log_block (log, 0, 1);
  ts_test_log_run (log, 1, 10, 20, 5);
  ts_test_log_block (log, 60000, 30);
  ts_test_log_run (log, 2, 40, 50, 5);
  ts_test_log_end (log);
  path = ts_test_log_save (log, "caps.eventlog");
  assert_says ("\"$0\" stats \"$1\"", path, "limit of 4096");
}

static char *
save_huge_claims (void)
{
  const guint64 late = TS_U64 (1) << 61;
  g_autoptr (TsTestLog) log = ts_test_log_new ();

  ts_test_log_block (log, TS_MAX_CAPS - 1, 1);
  ts_test_log_event (log, 0, TS_U64 (2), G_MAXUINT32 - 1);
  ts_test_log_run (log, G_MAXUINT32 - 1, 10, late, 3);
  ts_test_log_event (log, 9, late + 1);
  ts_test_log_event (log, 50, late + 2, 0, G_MAXUINT64);
  ts_test_log_event (log, 49, late + 3, 0, G_MAXUINT64);
  ts_test_log_event (log, 10, late + 4);
  ts_test_log_event (log, 161, late + 5, G_MAXUINT32, "name", "Module", "place", 0);
  ts_test_log_event (log, 162, late + 6, G_MAXUINT64);
  ts_test_log_event (log, 164, late + 7, 0, G_MAXUINT64, "band");
  ts_test_log_event (log, 165, late + 8, G_MAXUINT64);
  ts_test_log_end (log);
  return ts_test_log_save (log, "huge.eventlog");
}

static void
test_huge_claims (void)
{
  static const char *const commands[] = { "stats $1",
                                          "breakdown $1",
                                          "diagnose $1",
                                          "show $1",
                                          "query $1 cap=4095",
                                          "threads $1",
                                          "gc $1",
                                          "spans $1",
                                          "export $1 -o $2.png",
                                          "report $1 -o $2.html",
                                          "profile $1",
                                          "speedscope $1",
                                          "heap $1",
                                          "ticky $1",
                                          "perf $1",
                                          "compare $1 $1",
                                          "convert $1 --to chrome -o $2.json",
                                          "validate $1",
                                          "cut $1 --from 1s -o $2.eventlog",
                                          "merge $2.eventlog $1 $1" };
  g_autofree char *path = save_huge_claims ();
  g_autofree char *scratch = ts_test_scratch_path ("output");

  if (!need_caps ())
    return;
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      g_autofree char *script = g_strdup_printf (CAPPED "IFS= && \"$0\" %s", commands[i]);
      g_autoptr (TsTestRun) run = ts_test_shell (script, path, scratch);

      g_test_message ("%s: %d %s", commands[i], run->status, run->err);
      g_assert_cmpint (run->status, <, 128);
      g_assert_null (strstr (run->err, "--help"));
      g_assert_null (strstr (run->err, "memory"));
    }
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/limits/arguments", test_arguments);
  g_test_add_func ("/limits/eventlog", test_eventlog);
  g_test_add_func ("/limits/huge-claims", test_huge_claims);
  return g_test_run ();
}
