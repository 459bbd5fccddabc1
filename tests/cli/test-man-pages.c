/* The man pages name every command and option that --help does. */
#include "support/files.h"
#include "support/run.h"

static char *
read_page (const char *program)
{
  g_autofree char *path = g_strdup_printf ("%s/data/man/%s.1", TS_SOURCE_DIR, program);
  g_autofree char *source = ts_test_read_text (path);
  GString *page = g_string_new (source);

  g_string_replace (page, "\\-", "-", 0);
  return g_string_free (page, FALSE);
}

/* The first group of each match, of which there must be some. */
static GStrv
find_all (const char *pattern, const char *text)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_MULTILINE, 0, NULL);
  g_autoptr (GStrvBuilder) found = g_strv_builder_new ();
  g_autoptr (GMatchInfo) match = NULL;

  g_assert_true (g_regex_match (regex, text, 0, &match));
  for (; g_match_info_matches (match); g_match_info_next (match, NULL))
    {
      g_autofree char *group = g_match_info_fetch (match, 1);

      g_strv_builder_add (found, group);
    }
  return g_strv_builder_end (found);
}

static void
assert_documented (const char *page, const char *prefix, const char *name)
{
  g_autofree char *pattern = g_strdup_printf ("%s%s(?![-a-z])", prefix, name);

  if (!g_regex_match_simple (pattern, page, 0, 0))
    g_test_fail_printf ("The man page lacks “%s%s”", prefix, name);
}

static void
assert_options_documented (const char *page, const char *help)
{
  g_auto (GStrv) options = find_all ("^  (?:-., )?--([-a-z]+)", help);

  for (char **option = options; *option != NULL; option++)
    assert_documented (page, "--", *option);
}

static void
test_cli (void)
{
  g_autofree char *page = read_page ("threadscope-cli");
  g_autofree char *help = ts_test_cli_output ("--help");
  g_auto (GStrv) commands = find_all ("^  ([a-z]+) ", help);

  for (char **command = commands; *command != NULL; command++)
    {
      g_autofree char *options = ts_test_cli_output (*command, "--help");

      assert_documented (page, ".SS ", *command);
      assert_options_documented (page, options);
    }
}

static void
test_window (void)
{
  const char *const argv[] = { TS_BIN_DIR "/threadscope", "--help", NULL };
  g_autofree char *page = read_page ("threadscope");
  g_autofree char *help = NULL;

  if (!g_file_test (argv[0], G_FILE_TEST_EXISTS))
    {
      g_test_skip ("The window is not built");
      return;
    }
  help = ts_test_take_output (ts_test_run (argv));
  assert_options_documented (page, help);
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/man-pages/cli", test_cli);
  g_test_add_func ("/man-pages/window", test_window);
  return g_test_run ();
}
