/* The server harms neither the program nor the disk, however it ends. */
#include "support/files.h"
#include "support/record-script.h"

#define PLAIN "-eventlog -rtsopts"
#define THREADED "-eventlog -rtsopts -threaded"

/* "written PID N" is true once the process has written N MB. "valid" uses our own parser. */
#define HELP                                                                                       \
  "serve () { exec $CLI serve --listen 127.0.0.1:0 \"$@\" >url; };"                                \
  "written () { (($(sed -n 's/^wchar: //p' /proc/$1/io) >= $2 * 1000000)); };"                     \
  "valid () { $CLI validate $1 | head -1; };"                                                      \
  "metric () { local port=$(<url); port=${port##*:}; exec 8<>/dev/tcp/127.0.0.1/${port%/};"        \
  "  printf 'GET /metrics HTTP/1.1\\r\\nHost: localhost\\r\\n\\r\\n' >&8;"                         \
  "  grep -a \"^$1\" <&8 >/dev/null; };"

/* A program that writes a megabyte in a moment. */
#define BUSY "./Srv 600 0 +RTS -A16k"
#define START_BUSY(options)                                                                        \
  "serve " options " -- " BUSY " & server=$!; await child $server Srv >id; program=$(<id);"

/* Twice --keep, a block that was begun, and the header. */
#define CHECK_SIZE "(($(stat -c %s Srv.eventlog) < 2 * 3000000 + 2200000)) && echo small;"

static void
test_sigterm (void)
{
  ts_test_record_script (
      "Srv", PLAIN,
      HELP "busy () { grep -q '^voluntary.*[0-9][0-9][0-9]' /proc/$(child $1 Srv)/status; };"
           "serve -- ./Srv 30 20000 & await busy $!; kill $!; wait $!;"
           "echo $? $(whole Srv.eventlog) $(count ready Srv.eventlog) $(stat -c %a Srv.eventlog);"
           "(($(count 'STOP request' Srv.eventlog) >= 4)) && echo requests",
      "143 whole 1 600\nrequests\n");
}

static void
test_fork (void)
{
  ts_test_record_script ("Fork", THREADED,
                         HELP "(serve -- ./Fork); for log in Fork.eventlog Fork.[0-9]*; do echo"
                              "  $(count 'parent ' $log) $(count 'child ' $log) $(stat -c %a $log);"
                              "done",
                         "151000 0 600\n0 1000 600\n");
}

/* The labels were given in the part that is dropped. What is left counts as a recording. */
static void
test_bounded (void)
{
  ts_test_record_script (
      "Srv", PLAIN,
      HELP START_BUSY ("--keep 3M") "await written $program 20;" CHECK_SIZE
                                    "kill $server; wait $server; echo $?;" CHECK_SIZE
                                    "valid Srv.eventlog; stat -c %a Srv.*;"
                                    "count worker-4 Srv.eventlog;"
                                    "$0 stats Srv.eventlog | grep -c ' 600 0';"
                                    "cp Srv.eventlog b; $0 cut b -o Srv.eventlog || echo kept",
      "small\n143\nsmall\nNo problems found\n600\n1\n1\nkept\n");
}

static void
test_whole_with_output (void)
{
  ts_test_record_script (
      "Srv", PLAIN,
      HELP START_BUSY ("--keep 3M -o all") "await written $program 12; kill $server; wait;"
                                           "(($(stat -c %s all) >= 12000000)) && whole all;"
                                           "count ready all; stat -c %a all",
      "whole\n1\n600\n");
}

static void
test_server_stopped_and_killed (void)
{
  ts_test_record_script (
      "Srv", PLAIN,
      HELP START_BUSY ("--keep 3M") "spooler=$(child $server ts-spooler);"
                                    "await written $program 1; kill -STOP $server;"
                                    "await written $program 20; kill -9 $server;"
                                    "await gone $program; await gone $spooler;" CHECK_SIZE
                                    "whole Srv.eventlog; valid Srv.eventlog; stat -c %a Srv.*;"
                                    "count worker-4 Srv.eventlog",
      "small\nwhole\nNo problems found\n600\n1\n");
}

static void
test_spooler_killed (void)
{
  ts_test_record_script ("Srv", PLAIN,
                         HELP START_BUSY ("") "await written $program 3;"
                                              "kill -9 $(child $server ts-spooler);"
                                              "await written $program 12; kill $server;"
                                              "wait $server; echo $?; head -c4 Srv.eventlog",
                         "143\nhdrb");
}

/* The pipe holds 1 MiB, so the program can write 6 MB more only if something reads. Each server but
 * the first joins the log in the middle, and the last process to read must end with the program. */
static void
test_fifo (void)
{
  ts_test_record_script (
      "Srv", PLAIN,
      HELP
      "mkfifo fifo;" BUSY " -l -olfifo & program=$!;"
      "for signal in TERM KILL TERM; do rm -f url; serve --follow fifo 2>>said &"
      "  await test -s url; await metric 'ghc_gc_collections_total.* [1-9]';"
      "  kill -$signal $!; wait $!;"
      "  await written $program $(($(sed -n 's/^wchar: //p' /proc/$program/io) / 1000000 + 6));"
      "done; grep -c discards said; kill -INT $program; await gone $program;"
      "unread () { [[ -z $(find /proc/[0-9]*/fd -lname \"$(pwd -P)/fifo\") ]]; };"
      "await unread",
      "2\n");
}

/* A command that loads the FIFO plainly leaves a standby too, with the header. */
static void
test_fifo_after_loading (void)
{
  ts_test_record_script ("Srv", PLAIN,
                         HELP "mkfifo fifo;" BUSY " -l -olfifo & program=$!; $0 stats fifo &"
                              "await written $program 2; kill -9 $!; await written $program 9;"
                              "serve --follow fifo & await test -s url;"
                              "await metric 'ghc_gc_collections_total.* [1-9]';"
                              "kill -INT $program $!; wait; echo ended",
                         "ended\n");
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/serve-harmless/sigterm", test_sigterm);
  g_test_add_func ("/serve-harmless/fork", test_fork);
  g_test_add_func ("/serve-harmless/bounded", test_bounded);
  g_test_add_func ("/serve-harmless/whole-with-output", test_whole_with_output);
  g_test_add_func ("/serve-harmless/server-stopped-and-killed", test_server_stopped_and_killed);
  g_test_add_func ("/serve-harmless/spooler-killed", test_spooler_killed);
  g_test_add_func ("/serve-harmless/fifo", test_fifo);
  g_test_add_func ("/serve-harmless/fifo-after-loading", test_fifo_after_loading);
  return g_test_run ();
}
