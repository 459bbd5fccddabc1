#include "support/record-script.h"

#include "support/files.h"
#include "support/haskell.h"
#include "support/run.h"

static const char preamble[] =
    "cd \"$1\" && ln -sf \"$2\" \"$3\" || exit; umask 022; export CLI=$0\n"
    "await () { local end=$((SECONDS + 120)); until \"$@\" 2>/dev/null; do"
    "  ((SECONDS < end)) || { echo \"never: $*\"; kill -9 $(jobs -p); exit; }; sleep 0.02; done; "
    "}\n"
    "count () { grep -aoF -- \"$1\" \"$2\" | wc -l; }\n"
    "whole () { [[ $(head -c4 \"$1\")$(tail -c2 \"$1\" | od -An -tx1) = 'hdrb ff ff' ]] &&"
    "  echo whole; }\n"
    "child () { local id; for id in $(cat /proc/$1/task/*/children); do"
    "  [[ $(</proc/$id/comm) = $2 ]] && echo $id && return; done; false; }\n"
    "gone () { ! grep -qs '^State:.[^Z]' /proc/$1/status; }\n";

void
ts_test_record_script (const char *name, const char *flags, const char *script,
                       const char *expected)
{
  g_autofree char *program = ts_test_haskell_case (name, flags);
  g_autofree char *folder = ts_test_scratch_path ("");
  g_autofree char *whole = g_strconcat (preamble, script, NULL);
  g_autoptr (TsTestRun) run = program != NULL ? ts_test_shell (whole, folder, program, name) : NULL;

  if (run != NULL && !g_str_equal (run->out, expected))
    g_test_fail_printf ("It printed\n%s\nand not\n%s\nwith the messages\n%s", run->out, expected,
                        run->err);
}
