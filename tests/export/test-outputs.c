/* What an output may replace, who may read it, and what a killed one leaves. */
#include <errno.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "export/destination.h"
#include "support/files.h"
#include "support/run.h"
#include "support/secrets.h"

static gboolean refuses_links;

/* This takes the place of the C library's, to play a file system that has no links. */
int
linkat (int fromfd, const char *from, int tofd, const char *to, int flags)
{
  errno = EPERM;
  return refuses_links ? -1 : (int) syscall (SYS_linkat, fromfd, from, tofd, to, flags);
}

/* Runs @script in a new folder, with the recorded logs a.eventlog, b.eventlog and c.eventlog. */
static TsTestRun *
run_among_logs (const char *script)
{
  g_autofree char *path = ts_test_save_secrets ("recorded");
  g_autofree char *whole = g_strconcat ("umask 022; cd \"$(mktemp -d -p \"${1%/*}\")\" || exit 9; "
                                        "for name in a b c; do cat \"$1\" >$name.eventlog; done; ",
                                        script, NULL);

  return ts_test_shell (whole, path);
}

static void
expect_output (const char *script, const char *expected)
{
  g_autofree char *output = NULL;

  g_test_message ("%s", script);
  output = ts_test_take_output (run_among_logs (script));
  g_assert_cmpstr (output, ==, expected);
}

static void
test_refusals (void)
{
  static const struct
  {
    const char *setup;
    const char *command;
    const char *reason;
  } cases[] = {
    { ":", "$0 merge *.eventlog", "a.eventlog, which is a recorded eventlog" },
    { ":", "$0 report -o a.eventlog b.eventlog", "recorded eventlog" },
    { "echo main >Main.hs", "$0 merge Main.hs a.eventlog b.eventlog", "not an earlier merge" },
    { ":", "{ cat a.eventlog || :; } | $0 stats - -o a.eventlog", "recorded eventlog" },
    { "ln -s a.eventlog link", "$0 show b.eventlog -o link", "recorded eventlog" },
    { "gzip <a.eventlog >x", "$0 cut b.eventlog -o x", "recorded eventlog" },
    { "xz <a.eventlog >x", "$0 stats b.eventlog -o x", "recorded eventlog" },
    { "zstd -q <a.eventlog >x", "$0 convert b.eventlog --to chrome -o x", "recorded eventlog" },
    { "gzip <a.eventlog >y; head -c 12 y >x", "$0 stats b.eventlog -o x", "may be a recording" },
    { "head -c 30 a.eventlog >x.svg", "$0 export b.eventlog -o x.svg", "recorded eventlog" },
    { "printf 'PERFILE2%100s' >perf.data", "$0 stats a.eventlog -o perf.data", "perf recording" },
    { "cat a.eventlog | $0 cut - -o x", "$0 cut b.eventlog -o x", "recorded eventlog" },
    { "$0 cut a.eventlog -o x", "$0 merge x b.eventlog", "first name is the output" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *script =
          g_strdup_printf ("%s; before=$(cksum *); %s; echo $?; [[ $before == $(cksum *) ]] && "
                           "%s --force && [[ $before != $(cksum *) ]]",
                           cases[i].setup, cases[i].command, cases[i].command);
      g_autoptr (TsTestRun) run = run_among_logs (script);

      ts_assert_contains (run->err, cases[i].reason);
      ts_assert_contains (run->err, "--force");
      g_assert_cmpstr (run->out, ==, "2\n");
      g_assert_cmpint (run->status, ==, 0);
    }
  expect_output ("$0 cut a.eventlog -o a.eventlog --force; echo $?; cmp a.eventlog b.eventlog",
                 "2\n");
}

static void
test_replacing (void)
{
  static const char *const scripts[] = {
    "$0 cut a.eventlog -o x && $0 cut b.eventlog -o x",
    "$0 cut - -o x <a.eventlog && $0 merge x a.eventlog b.eventlog",
    "$0 merge x a.eventlog b.eventlog && $0 merge x b.eventlog c.eventlog",
    "$0 cut a.eventlog -o - | gzip >x && $0 cut b.eventlog -o x",
    "touch x && $0 merge x a.eventlog b.eventlog",
    "echo text | gzip >x && $0 cut a.eventlog -o x",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (scripts); i++)
    {
      g_autofree char *script = g_strconcat (scripts[i], " && head -c 4 x && ls -A | wc -l", NULL);

      expect_output (script, "hdrb4\n");
    }
}

static void
test_recording_that_appears_meanwhile (void)
{
  g_autofree char *path = ts_test_scratch_path ("late.eventlog");
  g_autoptr (TsOutput) output =
      ts_destination_open (&(TsDestination){ .sources = (const char *[]){ NULL } }, path, NULL);
  g_autofree char *recorded = ts_test_save_secrets ("late.eventlog");
  g_autofree char *text = NULL;
  g_autoptr (GError) error = NULL;

  ts_output_write (output, "new", 3);
  g_assert_false (ts_output_close (output, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_EXISTS);
  text = ts_test_read_text (recorded);
  g_assert_true (g_str_has_prefix (text, "hdrb"));
}

/* The command opens its output and then the FIFO, which is when the shell can open that too. */
static void
test_killed (void)
{
  expect_output ("mkfifo in; echo old >old.svg; for out in new.svg old.svg; do "
                 "$0 export in -o $out & exec 3>in; kill -KILL $!; wait; exec 3>&-; done; "
                 "ls -A | xargs; cat old.svg",
                 "a.eventlog b.eventlog c.eventlog in old.svg\nold\n");
}

static void
test_without_links (void)
{
  g_autofree char *path = ts_test_write ("out", "old", -1);
  g_autoptr (TsOutput) output = NULL;
  g_autofree char *left = NULL;

  g_assert_no_errno (chmod (path, 0604));
  output = ts_output_open (path, NULL);
  ts_output_write (output, "new", 3);
  refuses_links = TRUE;
  g_assert_true (ts_output_close (output, NULL));
  refuses_links = FALSE;
  left = ts_test_take_output (
      ts_test_shell ("ls -A \"${1%/*}\"; stat -c %a \"$1\"; cat \"$1\"", path));
  g_assert_cmpstr (left, ==, "out\n604\nnew");
}

static void
test_modes (void)
{
  static const char *const cases[][2] = {
    { "$0 cut a.eventlog -o x", "644\n" },
    { "umask 077; $0 cut a.eventlog -o x", "600\n" },
    { "chmod 400 a.eventlog; $0 cut a.eventlog -o x", "600\n" },
    { "chmod 640 a.eventlog; $0 report a.eventlog -o x", "640\n" },
    { "chmod 604 a.eventlog; $0 stats a.eventlog -o x", "600\n" },
    { "chmod 600 a.eventlog; $0 cut - -o x <a.eventlog", "600\n" },
    { "chmod 600 a.eventlog; echo old >x; $0 convert a.eventlog --to chrome -o x", "600\n" },
    { "chmod 600 b.eventlog; $0 merge x a.eventlog b.eventlog c.eventlog", "600\n" },
    { "cat a.eventlog | $0 cut - -o x", "600\n" },
    { "chmod 600 a.eventlog; $0 report a.eventlog >x", "600\n" },
    { "chmod 600 a.eventlog; $0 stats a.eventlog >>x", "644\n" },
    { "$0 query a.eventlog order -o x", "644\n" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *script = g_strconcat (cases[i][0], " && stat -c %a x", NULL);

      expect_output (script, cases[i][1]);
    }
}

static void
test_groups (void)
{
  g_autofree char *probe = ts_test_write ("probe", "", 0);

  if (chown (probe, (uid_t) -1, 4001) != 0)
    {
      g_test_skip ("Only root can give a file to any group");
      return;
    }
  expect_output ("chmod 640 [ab].eventlog; chgrp 4001 a.eventlog; chgrp 4002 b.eventlog; "
                 "$0 merge x a.eventlog c.eventlog; $0 merge y a.eventlog b.eventlog; "
                 "stat -c '%a %g' x; stat -c %a y",
                 "640 4001\n600\n");
}

/* The mode shows as 640, but the list lets in one other user and not the group. */
static void
test_access_list (void)
{
  static const char list[] = "\2\0\0\0"
                             "\1\0\6\0\377\377\377\377"
                             "\2\0\4\0\0\0\0\0"
                             "\4\0\0\0\377\377\377\377"
                             "\20\0\4\0\377\377\377\377"
                             "\40\0\0\0\377\377\377\377";
  g_autofree char *path = ts_test_save_secrets ("listed.eventlog");
  g_autofree char *modes = NULL;

  if (setxattr (path, "system.posix_acl_access", list, sizeof list - 1, 0) != 0)
    {
      g_test_skip ("The file system has no access lists");
      return;
    }
  modes = ts_test_take_output (
      ts_test_shell ("umask 022; $0 cut \"$1\" -o \"$1.cut\"; stat -c %a \"$1\" \"$1.cut\"", path));
  g_assert_cmpstr (modes, ==, "640\n600\n");
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/outputs/refusals", test_refusals);
  g_test_add_func ("/outputs/replacing", test_replacing);
  g_test_add_func ("/outputs/recording-that-appears-meanwhile",
                   test_recording_that_appears_meanwhile);
  g_test_add_func ("/outputs/killed", test_killed);
  g_test_add_func ("/outputs/without-links", test_without_links);
  g_test_add_func ("/outputs/modes", test_modes);
  g_test_add_func ("/outputs/groups", test_groups);
  g_test_add_func ("/outputs/access-list", test_access_list);
  return g_test_run ();
}
