#include "support/run.h"

#include <sys/wait.h>

gboolean
ts_test_need_program (const char *name)
{
  g_autofree char *path = g_find_program_in_path (name);

  if (path == NULL && g_getenv ("CI") != NULL)
    g_test_fail_printf ("%s is not installed", name);
  else if (path == NULL)
    g_test_skip_printf ("%s is not installed", name);
  return path != NULL;
}

TsTestRun *
ts_test_run (const char *const *argv)
{
  g_auto (GStrv) environment = g_environ_setenv (g_get_environ (), "LC_ALL", "C.UTF-8", TRUE);
  g_autoptr (GError) error = NULL;
  TsTestRun *run = g_new0 (TsTestRun, 1);
  int status;

  g_spawn_sync (NULL, (char **) argv, environment, G_SPAWN_SEARCH_PATH, NULL, NULL, &run->out,
                &run->err, &status, &error);
  g_assert_no_error (error);
  run->status = WIFEXITED (status) ? WEXITSTATUS (status) : 128 + WTERMSIG (status);
  /* A sanitizer's exit status is one that tests of bad input expect. */
  if (strstr (run->err, "Sanitizer") != NULL || strstr (run->err, "runtime error:") != NULL)
    g_error ("%s", run->err);
  return run;
}

void
ts_test_run_free (TsTestRun *run)
{
  g_free (run->out);
  g_free (run->err);
  g_free (run);
}

char *
ts_test_take_output (TsTestRun *run)
{
  g_autoptr (TsTestRun) owned = run;

  if (owned->status != 0)
    g_error ("Exit status %d: %s", owned->status, owned->err);
  return g_steal_pointer (&owned->out);
}

TsTestJson *
ts_test_take_json (TsTestRun *run)
{
  g_autofree char *output = ts_test_take_output (run);

  return ts_test_json_parse (output);
}

void
ts_assert_contains (const char *text, const char *part)
{
  if (strstr (text, part) == NULL)
    g_error ("“%s” is missing from “%.4000s”", part, text);
}

void
ts_assert_same_lines (const char *actual, const char *expected)
{
  gsize start = 0;
  guint line = 1;

  for (gsize i = 0; actual[i] == expected[i]; i++)
    if (actual[i] == '\0')
      return;
    else if (actual[i] == '\n')
      {
        start = i + 1;
        line++;
      }
  g_error ("Line %u is “%.*s”, not “%.*s”", line, (int) strcspn (actual + start, "\n"),
           actual + start, (int) strcspn (expected + start, "\n"), expected + start);
}
