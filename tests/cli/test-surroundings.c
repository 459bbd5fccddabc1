/* The command line in other locales, with odd file names, and with nowhere to write. */
#include "support/comma-locale.h"
#include "support/files.h"
#include "support/run.h"

#define EXAMPLE (TS_SOURCE_DIR "/tests/fixtures/search-engine.eventlog")

/* Each writes to standard output what another program will read. */
static const char *const commands[] = {
  "stats --json --from 1.5ms",
  "breakdown --csv",
  "threads --csv",
  "gc --csv",
  "spans --csv",
  "diagnose --json",
  "show",
  "cut -o -",
  "convert --to chrome -o -",
  "export --format svg -o -",
};

static char *
digest (const char *command, const char *locale, const char *folder)
{
  return ts_test_take_output (ts_test_shell (
      "env ${4:+LOCPATH=\"$4\"} LC_ALL=\"$3\" \"$0\" $1 \"$2\" | cksum && echo \"$1\"", command,
      EXAMPLE, locale, folder));
}

static void
test_locales (void)
{
  g_autofree char *folder = ts_test_make_comma_locale ();

  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      g_autofree char *usual = digest (commands[i], "C.UTF-8", "");
      g_autofree char *plain = digest (commands[i], "C", "");
      g_autofree char *comma = digest (commands[i], TS_TEST_COMMA_LOCALE, folder);

      g_assert_cmpstr (plain, ==, usual);
      g_assert_cmpstr (comma, ==, usual);
    }
}

static void
test_full_disk (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      g_autoptr (TsTestRun) run =
          ts_test_shell ("\"$0\" $1 \"$2\" >/dev/full", commands[i], EXAMPLE);

      g_assert_cmpint (run->status, ==, 1);
      ts_assert_contains (run->err, "No space left");
    }
}

/* Like any filter, it ends by the signal and says nothing. */
static void
test_closed_pipe (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      g_autoptr (TsTestRun) run =
          ts_test_shell ("exec 3> >(:); wait $!; env --default-signal=PIPE \"$0\" $1 \"$2\" >&3",
                         commands[i], EXAMPLE);

      g_assert_cmpint (run->status, ==, 128 + SIGPIPE);
      g_assert_cmpstr (run->err, ==, "");
    }
}

static void
test_file_names (void)
{
  static const char *const names[] = { "a b", "-x", "λ", "\xff\xfe", "a\nb%s" };
  static const char *const locales[] = { "C", "C.UTF-8" };
  g_autofree char *folder = ts_test_scratch_path (".");
  const char *script = "cd \"$1\" && export LC_ALL=$4 && cp -- \"$2\" \"$3\" && "
                       "\"$0\" gc --csv --output=\"$3.csv\" -- \"$3\" && cat -- \"$3.csv\"";
  g_autofree char *expected = ts_test_cli_output ("gc", "--csv", EXAMPLE);

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    for (gsize j = 0; j < G_N_ELEMENTS (locales); j++)
      {
        g_autofree char *table =
            ts_test_take_output (ts_test_shell (script, folder, EXAMPLE, names[i], locales[j]));

        ts_assert_same_lines (table, expected);
      }
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/surroundings/locales", test_locales);
  g_test_add_func ("/surroundings/full-disk", test_full_disk);
  g_test_add_func ("/surroundings/closed-pipe", test_closed_pipe);
  g_test_add_func ("/surroundings/file-names", test_file_names);
  return g_test_run ();
}
