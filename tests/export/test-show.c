/* `show` against the listings of ghc-events. */
#include "support/files.h"
#include "support/log.h"
#include "support/run.h"

static void
rewrite (char **text, const char *pattern, const char *replacement)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  char *result = g_regex_replace (regex, *text, -1, 0, replacement, 0, NULL);

  /* An allowance that is no longer needed must go. */
  g_assert_true (strcmp (result, *text) != 0);
  g_free (*text);
  *text = result;
}

/* Older releases of ghc-events wrote these references. */
static void
allow_for_old_release (const char *name, char **actual, char **reference)
{
  gboolean is_mdl = g_str_has_prefix (name, "mdlLogMPI1");
  gboolean is_warshall = g_str_has_prefix (name, "warshall0");

  if (g_str_has_prefix (name, "queens-") || is_warshall)
    rewrite (actual, "\\(stack overflow, size \\d+\\)$", "(stack overflow)");
  if (is_mdl || is_warshall)
    {
      rewrite (reference, "^ +(\\d+: )", "\\1");
      rewrite (reference, "\n\n\n\\z", "\n\n");
    }
  if (is_warshall)
    rewrite (reference, "^(Events:\n)(.*\n)(.*\n)", "\\1\\3\\2");
  if (g_str_has_prefix (name, "mandelbrot"))
    {
      rewrite (actual, "Interned string: .*", "Register an id->string mapping");
      rewrite (actual, "About to call the program entry point$", "spark fizzled");
    }
}

static void
test_reference (gconstpointer path)
{
  g_autofree char *log = ts_test_sibling (path, "");
  g_autofree char *name = g_path_get_basename (log);
  g_autofree char *reference = ts_test_read_text (path);
  g_autofree char *actual = strstr (reference, "event block") != NULL
                                ? ts_test_cli_output ("show", "--blocks", log)
                                : ts_test_cli_output ("show", log);

  allow_for_old_release (name, &actual, &reference);
  ts_assert_same_lines (actual, reference);
}

static char *
show_events (TsTestLog *log)
{
  g_autofree char *path = NULL;
  g_autofree char *listing = NULL;

  ts_test_log_end (log);
  path = ts_test_log_save (log, "built.eventlog");
  listing = ts_test_cli_output ("show", path);
  ts_assert_contains (listing, "Event Types:\n0: Type 0 (size 4)\n");
  ts_assert_contains (listing, "\n19: Type 19 (size variable)\n");
  return g_strdup (strstr (listing, "\n\nEvents:\n") + strlen ("\n\nEvents:\n"));
}

static void
test_events_without_reference (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autofree char *listing = NULL;

  ts_test_log_event (log, 35, 1);
  ts_test_log_event (log, 36, 2);
  ts_test_log_event (log, 37, 3);
  ts_test_log_event (log, 41, 4);
  ts_test_log_event (log, 47, 5, 3);
  ts_test_log_event (log, 48, 6, 3);
  ts_test_log_event (log, 56, 7, TS_U64 (0xbeef), 1, 2);
  ts_test_log_event (log, 58, 8, "phase");
  ts_test_log_event (log, 38, 9);
  ts_test_log_event (log, 39, 10, 2);
  listing = show_events (log);
  ts_assert_same_lines (listing, "1: spark created\n"
                                 "2: dud spark discarded\n"
                                 "3: overflowed spark discarded\n"
                                 "4: spark GCed\n"
                                 "5: disabled cap 3\n"
                                 "6: enabled cap 3\n"
                                 "7: task 0xbeef migrated from cap 1 to cap 2\n"
                                 "8: marker: phase\n"
                                 "9: running a local spark\n"
                                 "10: stealing a spark from cap 2\n\n");
}

static void
test_statuses_without_reference (void)
{
  static const guint statuses[] = { 2, 9, 11, 12, 13, 18, 77 };
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autofree char *listing = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (statuses); i++)
    ts_test_log_event (log, 2, statuses[i], 4, statuses[i], 512);
  listing = show_events (log);
  ts_assert_same_lines (listing, "2: stopping thread 4 (stack overflow, size 512)\n"
                                 "9: stopping thread 4 (blocked on I/O read)\n"
                                 "11: stopping thread 4 (blocked on threadDelay)\n"
                                 "12: stopping thread 4 (blocked in STM retry)\n"
                                 "13: stopping thread 4 (blocked on asyncDoProc)\n"
                                 "18: stopping thread 4 (blocked in throwTo)\n"
                                 "77: stopping thread 4 (blocked (status 77))\n\n");
}

static void
test_breakdowns_without_reference (void)
{
  static const char *const names[] = {
    [5] = "retainer", [7] = "closure type", [8] = "info table", [9] = "era"
  };

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    if (names[i] != NULL)
      {
        g_autoptr (TsTestLog) log = ts_test_log_new ();
        g_autofree char *expected = g_strconcat ("broken down by ", names[i], "\n", NULL);
        g_autofree char *listing = NULL;

        ts_test_log_event (log, 160, 1, 0, TS_U64 (100), i, "", "", "", "", "", "", "");
        listing = show_events (log);
        ts_assert_contains (listing, expected);
      }
}

static void
test_haskell_strings (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autofree char *listing = NULL;

  ts_test_log_event_as (log, 30, 1, "v4sss", 0, "a\"b\\", "λ1", "x\ny");
  listing = show_events (log);
  ts_assert_contains (listing, "[\"a\\\"b\\\\\",\"\\955\\&1\",\"x\\ny\"]\n");
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/show/wording/events", test_events_without_reference);
  g_test_add_func ("/show/wording/statuses", test_statuses_without_reference);
  g_test_add_func ("/show/wording/breakdowns", test_breakdowns_without_reference);
  g_test_add_func ("/show/wording/haskell-strings", test_haskell_strings);
  ts_test_add_for_corpus ("/show/reference", ".reference", test_reference);
  return g_test_run ();
}
