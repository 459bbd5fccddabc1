/* Text from a log never reaches a terminal as control sequences. Every name in the log "text" has
 * ESC, CR, BS and the C1 control CSI in it. */
#include <fcntl.h>
#include <gio/gio.h>
#include <termios.h>
#include <unistd.h>

#include "support/files.h"
#include "support/run.h"

#define NAME "\033[31mRED\033[0m\r\n\302\233<i>&\"',\ufffd\b"

static void
assert_harmless (const char *text)
{
  g_assert_true (g_utf8_validate (text, -1, NULL));
  g_assert_false (g_regex_match_simple ("[\\x00-\\x08\\x0b-\\x1f\\x7f-\\x9f]", text, 0, 0));
}

/* Standard output is a pseudo-terminal that passes on every byte unchanged. */
static char *
run_on_terminal (const char *arguments)
{
  g_autofree char *log = ts_test_case_path ("text.eventlog.xz");
  g_autofree char *script = g_strconcat ("exec \"$0\" ", arguments, NULL);
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_NONE);
  g_autoptr (GSubprocess) child = NULL;
  GString *text = g_string_new (NULL);
  int screen = posix_openpt (O_RDWR | O_NOCTTY | O_CLOEXEC);
  struct termios modes;
  char bytes[4096];

  g_assert_true (screen >= 0 && unlockpt (screen) == 0 && tcgetattr (screen, &modes) == 0);
  cfmakeraw (&modes);
  g_assert_no_errno (tcsetattr (screen, TCSANOW, &modes));
  g_subprocess_launcher_take_stdout_fd (launcher,
                                        open (ptsname (screen), O_WRONLY | O_NOCTTY | O_CLOEXEC));
  child = g_subprocess_launcher_spawn (launcher, NULL, "sh", "-c", script, TS_TEST_CLI, log, NULL);
  g_clear_object (&launcher);
  for (gssize size; (size = read (screen, bytes, sizeof bytes)) > 0;)
    g_string_append_len (text, bytes, size);
  g_assert_true (g_subprocess_wait_check (child, NULL, NULL));
  g_assert_cmpuint (strlen (text->str), ==, text->len);
  close (screen);
  return g_string_free (text, FALSE);
}

static void
test_commands (void)
{
  static const char *const commands[] = {
    "diagnose",
    "diagnose --csv",
    "diagnose --json",
    "show",
    "show threads",
    "show caps",
    "show -o /dev/stdout",
    "stats",
    "stats --csv",
    "threads",
    "threads --csv",
    "threads --json",
    "spans --csv",
    "heap --csv",
    "heap",
    "ticky --csv",
    "profile --csv",
    "profile --format tree",
    "profile --format folded",
    "profile --format svg",
    "profile --format html",
    "speedscope -o -",
    "convert --to chrome",
    "compare --csv \"$1\"",
  };
  g_autofree char *matches = run_on_terminal ("query \"$1\" type=marker");

  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      g_autofree char *arguments = g_strconcat (commands[i], " \"$1\"", NULL);
      g_autofree char *text = run_on_terminal (arguments);

      g_test_message ("%s", commands[i]);
      ts_assert_contains (text, "RED");
      assert_harmless (text);
    }
  ts_assert_contains (matches, "2000: cap 0: marker: ␛[31mRED␛[0m␍\n\ufffd<i>&\"',\ufffd␈marker\n");
}

static void
test_pipes (void)
{
  g_autofree char *log = ts_test_case_path ("text.eventlog.xz");
  g_autofree char *events = ts_test_cli_output ("query", log, "type=marker");
  g_autofree char *csv = ts_test_cli_output ("threads", "--csv", log);
  g_autofree char *hp = ts_test_scratch_path ("text.hp");
  g_autofree char *bands =
      ts_test_take_output (ts_test_shell ("$0 heap \"$1\" -o \"$2\" && cat \"$2\"", log, hp));
  g_autofree char *findings = ts_test_cli_output ("diagnose", log);
  g_autofree char *text = ts_test_cli_output ("threads", "--json", log);
  g_autoptr (TsTestJson) json = ts_test_json_parse (text);

  ts_assert_contains (events, NAME "marker\n");
  ts_assert_contains (csv, "\033[31mRED\033[0m\r\n\302\233");
  assert_harmless (findings);
  assert_harmless (bands);
  assert_harmless (text);
  g_assert_cmpstr (ts_test_json_string (json, "0.label"), ==, NAME "label");
}

static void
test_messages (void)
{
  g_autofree char *log = ts_test_case_path ("text.eventlog.xz");
  g_autofree char *path = ts_test_write ("\033]0;title\a\177", "no eventlog", -1);
  g_autoptr (TsTestRun) refused = ts_test_cli ("stats", path);
  g_autoptr (TsTestRun) markers = ts_test_cli ("stats", log, "--start", "\033c");

  ts_assert_contains (refused->err, "␛]0;title␇");
  assert_harmless (refused->err);
  ts_assert_contains (markers->err, "RED");
  assert_harmless (markers->err);
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/terminal/commands", test_commands);
  g_test_add_func ("/terminal/pipes", test_pipes);
  g_test_add_func ("/terminal/messages", test_messages);
  return g_test_run ();
}
