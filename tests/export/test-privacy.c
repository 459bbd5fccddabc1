/* What is made for sharing leaves out the environment and the program's own arguments. The rules
 * for +RTS, -RTS, --RTS and -- are those of GHC's user guide. */
#include "support/files.h"
#include "support/log.h"
#include "support/peer.h"
#include "support/run.h"
#include "support/secrets.h"

static char *
save_command (const char *command, gboolean is_invocation)
{
  g_autoptr (TsTestLog) log = ts_test_log_new_bare ();
  g_auto (GStrv) words = g_strsplit (command, " ", -1);

  ts_test_log_header_with (log, 24, TS_TEST_VARIABLE);
  ts_test_log_block (log, TS_NO_CAP, 0);
  if (is_invocation)
    ts_test_log_event_as (log, 24, 1, "vt", command);
  else
    {
      ts_test_log_put (log, "2824", 30, TS_U64 (1), (int) (4 + strlen (command) + 1), 0);
      for (char **word = words; *word != NULL; word++)
        ts_test_log_put (log, "s", *word);
    }
  ts_test_log_end (log);
  return ts_test_log_save (log, "command.eventlog");
}

static void
test_commands (gconstpointer is_invocation)
{
  static const char *const cases[][2] = {
    { "./p", "./p" },
    { "p a -N2 b", "p" },
    { "p a +RTS -N2 -A8m", "p +RTS -N2 -A8m" },
    { "p +RTS -l -RTS -a +RTS --nonmoving-gc -RTS -b", "p +RTS -l -RTS +RTS --nonmoving-gc -RTS" },
    { "p +RTS -olrun.log -pomine -pj -RTS", "p +RTS -pj -RTS" },
    { "p +RTS -sa -Sb -tc -rd -T", "p +RTS -s -S -t -r -T" },
    { "p +RTS word --later=/home/me -l", "p +RTS -l" },
    { "p +RTS -l --RTS -a +RTS -b", "p +RTS -l" },
    { "p -- +RTS -a", "p" },
    { "p -RTS  -a", "p" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = save_command (cases[i][0], is_invocation != NULL);
      g_autoptr (TsTestJson) stats =
          ts_test_take_json (ts_test_shell ("$0 cut \"$1\" -o - | $0 stats - --json", path));

      g_assert_cmpstr (ts_test_json_string (stats, "process.command"), ==, cases[i][1]);
    }
}

static gboolean
writes (const char *command, const char *option, const char *text)
{
  g_autofree char *path = ts_test_save_secrets ("service.eventlog");
  g_autofree char *script = g_strdup_printf (
      "cd \"${1%%/*}\"; rm -f out.*; $0 %s %s && cat out.* | tr -cd '[:print:]'", command, option);
  g_autofree char *output = ts_test_take_output (ts_test_shell (script, path));

  g_assert_cmpstr (output, !=, "");
  return strstr (output, text) != NULL;
}

static void
test_left_out_unless_asked (void)
{
  static const char *const commands[] = {
    "cut service.eventlog -o out.eventlog",
    "cut service.eventlog --from 1500 --to 5000 -o out.eventlog",
    "merge out.eventlog service.eventlog service.eventlog",
    "heap service.eventlog -o out.hp",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    {
      g_assert_false (writes (commands[i], "", "SECRET"));
      g_assert_true (writes (commands[i], "", "-N2"));
      g_assert_true (writes (commands[i], "--include-private", "--password=SECRET"));
    }
  g_assert_true (writes (commands[1], "--include-private", "TOKEN=SECRET"));
  g_assert_true (writes (commands[2], "--include-private", "TOKEN=SECRET"));
}

static void
test_never_written (void)
{
  static const char *const commands[] = {
    "report service.eventlog -o out.html",
    "convert service.eventlog --to chrome -o out.json",
    "export service.eventlog --labels -o out.svg",
    "heap service.eventlog -o out.svg",
    "profile service.eventlog --event wall -o out.svg",
    "profile service.eventlog --event wall -o out.html",
    "profile service.eventlog --event wall --format speedscope -o out.json",
    "profile service.eventlog --event wall --format pprof | zcat >out.pb",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    g_assert_false (writes (commands[i], "", "SECRET"));
}

static void
test_ghc_events_reads_it (void)
{
  g_autofree char *path = ts_test_save_secrets ("service.eventlog");
  g_autofree char *out = ts_test_scratch_path ("cut.eventlog");
  g_autofree char *listing = NULL;

  if (!ts_test_need_program ("ghc-events"))
    return;
  g_free (ts_test_cli_output ("cut", path, "-o", out));
  listing = ts_test_peer_show (NULL, out);
  ts_assert_contains (listing, "args: [\"./service\",\"+RTS\",\"-N2\",\"-hT\",\"-RTS\"]\n");
  ts_assert_contains (listing, TS_TEST_MESSAGE);
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_data_func ("/privacy/arguments", NULL, test_commands);
  g_test_add_data_func ("/privacy/invocation", "", test_commands);
  g_test_add_func ("/privacy/left-out-unless-asked", test_left_out_unless_asked);
  g_test_add_func ("/privacy/never-written", test_never_written);
  g_test_add_func ("/privacy/ghc-events-reads-it", test_ghc_events_reads_it);
  return g_test_run ();
}
