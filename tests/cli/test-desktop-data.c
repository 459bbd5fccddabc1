/* The AppStream metadata, and completion in bash and zsh. */
#include "support/files.h"
#include "support/run.h"

#define DATA TS_SOURCE_DIR "/data"

/* The project has no homepage to name, which AppStream 1.0 warns of. */
static void
test_appstream (void)
{
  const char *const argv[] = { "appstreamcli", "validate", "--no-net",
                               (DATA "/org.haskell.ThreadScope.metainfo.xml"), NULL };
  g_autoptr (TsTestRun) run = ts_test_run (argv);

  if (run->status == 0)
    return;
  ts_assert_contains (run->out, "url-homepage-missing");
  ts_assert_contains (run->out, "failed: warnings: 1,");
}

/* Each prints what it offers for the last of its words, a line each. Those of zsh's functions that
 * need a terminal are replaced. */
static const char bash[] =
    "source \"$0/completion/threadscope-cli.bash\"; COMP_WORDS=(\"$@\"); COMP_CWORD=$(($# - 1))\n"
    "_threadscope \"$1\" \"${!#}\"; printf '%s\\n' '' \"${COMPREPLY[@]}\"";
static const char zsh[] =
    "fpath=($0/completion); autoload _threadscope; words=(\"$@\"); CURRENT=$#; PREFIX=$words[-1]\n"
    "service=${1:t}; compset() {}; _files() {}; _describe() { print -rl -- ${${(P)2}%%:*} }\n"
    "echo; _threadscope";

static void
test_completion (gconstpointer script)
{
  const char *shell = script == bash ? "bash" : "zsh";
  g_autofree char *commands = NULL;
  g_autofree char *options = NULL;
  g_autofree char *after = NULL;

  if (!ts_test_need_program (shell))
    return;
#define complete(...)                                                                              \
  ts_test_take_output (ts_test_run (                                                               \
      (const char *[]){ shell, "-c", script, (DATA), TS_TEST_CLI, __VA_ARGS__, NULL }))
  commands = complete ("");
  ts_assert_contains (commands, "\nstats\n");
  ts_assert_contains (commands, "\nspeedscope\n");
  g_assert_null (strstr (commands, "threadscope"));
  options = complete ("gc", "run.eventlog", "--");
  ts_assert_contains (options, "\n--mmu\n");
  ts_assert_contains (options, "\n--output\n");
  ts_assert_contains (options, "\n--from\n");
  g_assert_null (strstr (options, "--group"));
  after = complete ("record", "--", "./program", "--");
  g_assert_cmpstr (after, ==, "\n");
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/desktop-data/appstream", test_appstream);
  g_test_add_data_func ("/desktop-data/bash", bash, test_completion);
  g_test_add_data_func ("/desktop-data/zsh", zsh, test_completion);
  return g_test_run ();
}
