/* What "record" keeps: earlier runs, other recordings, forked children, and a program's buffers.
 * The counts of messages are those in the programs' sources. */
#include "support/files.h"
#include "support/record-script.h"
#include "support/run.h"

#define PLAIN "-eventlog -rtsopts"
#define THREADED "-eventlog -rtsopts -threaded"
#define PROFILING "-prof -rtsopts"

#define COUNT_FORK                                                                                 \
  "both () { echo $(count 'parent before' $1) $(count 'parent after' $1) $(count 'child ' $1)"     \
  "  $(whole $1); }\n"
#define PARENT "150000 1000 0 whole\n"
#define CHILD "0 0 1000 whole\n"

static void
test_fork (void)
{
  ts_test_record_script ("Fork", THREADED,
                         COUNT_FORK "$0 record -- ./Fork; both Fork.eventlog;"
                                    "both Fork.[0-9]*.eventlog",
                         PARENT CHILD);
}

static void
test_fork_with_output (void)
{
  static const char *const builds[] = { THREADED, "-dynamic " PLAIN };

  for (gsize i = 0; i < G_N_ELEMENTS (builds); i++)
    ts_test_record_script ("Fork", builds[i],
                           COUNT_FORK "rm -rf logs *.eventlog; mkdir logs;"
                                      "$0 record -o logs/a -- ./Fork; ls | grep -c eventlog;"
                                      "echo notes >Fork.eventlog; $0 record -o logs/b -- ./Fork;"
                                      "cat Fork.eventlog; ls | grep -c eventlog;"
                                      "for log in logs/* Fork.[0-9]*; do both $log; done",
                           "1\nnotes\n3\n" PARENT PARENT CHILD CHILD);
}

static void
test_fork_into_pipe (void)
{
  ts_test_record_script ("Fork", THREADED,
                         COUNT_FORK "$0 record -o /dev/stdout -- ./Fork 2>said | cat >piped;"
                                    "both piped; both Fork.[0-9]*; wc -l <said",
                         PARENT CHILD "1\n");
}

/* Without its arguments, Srv fails at once. */
static void
test_failed_reruns (void)
{
  ts_test_record_script (
      "Srv", PROFILING,
      "record () { $CLI record --time-profile --heap-profile module -- ./Srv \"$@\"; echo $?; };"
      "record 0.1 1000; mkdir good; cp Srv.* good; record; record 2>said; grep -c Srv.old2 said;"
      "for end in eventlog prof hp; do cmp good/Srv.$end Srv.old1.$end; done;"
      "$0 record -- ./Srv 0 1; LC_ALL=C; echo Srv.*",
      "0\n1\n1\n1\nSrv.eventlog Srv.old1.eventlog Srv.old1.hp Srv.old1.prof Srv.old2.eventlog "
      "Srv.old2.hp Srv.old2.prof Srv.old3.eventlog Srv.old3.hp Srv.old3.prof\n");
}

static void
test_own_flags_and_links (void)
{
  ts_test_record_script ("Srv", PLAIN,
                         "for run in 1 2; do $0 record -o a.log -- ./Srv 0 $run +RTS -hT; done;"
                         "chmod 600 a.log; ln -s a.log link; $0 record -o link -- ./Srv 0 3;"
                         "LC_ALL=C; echo Srv.* a.*; readlink link; stat -c %a a.log",
                         "Srv.hp Srv.old1.hp a.log a.log.old1 a.log.old2\na.log\n600\n");
}

/* Each program's mode is in its log's arguments, and in the heading of its profiles. */
static void
test_at_once (void)
{
  static const char *const builds[] = { PLAIN, PROFILING };

  for (gsize i = 0; i < G_N_ELEMENTS (builds); i++)
    ts_test_record_script (
        "Signals", builds[i],
        "rm -f Signals[.-]* out*; for n in 1 2 3 4; do"
        "  $0 record --heap-profile closure-type -- ./Signals mode-$n >out$n 2>err$n & done;"
        "for n in 1 2 3 4; do await grep -q ready out$n; done; kill -INT $(jobs -p); wait;"
        "for n in 1 2 3 4; do log=$(sed -n 's/.*recording to //p' err$n);"
        "  echo $(count mode-$n $log) $(whole $log) $(count JOB ${log%eventlog}hp); done;"
        "LC_ALL=C; echo Signals[.-]*",
        "1 whole 1\n1 whole 1\n1 whole 1\n1 whole 1\nSignals-2.eventlog Signals-2.hp "
        "Signals-3.eventlog Signals-3.hp Signals-4.eventlog Signals-4.hp Signals.eventlog "
        "Signals.hp\n");
}

/* The workers have run once the program has gone to sleep many times. */
static void
test_sigterm (void)
{
  ts_test_record_script (
      "Srv", PLAIN,
      "busy () { grep -q '^voluntary.*[0-9][0-9][0-9]' /proc/$(child $1 Srv)/status; };"
      "for signal in TERM HUP; do $0 record -- ./Srv 30 20000 & await busy $!;"
      "  kill -$signal $!; wait $!; echo $? $(whole Srv.eventlog) $(count ready Srv.eventlog);"
      "  (($(count 'STOP request' Srv.eventlog) >= 4)) && echo requests; done",
      "143 whole 1\nrequests\n129 whole 1\nrequests\n");
}

/* "timeout" passes a signal to its child, and then to their whole group. */
static void
test_timeout (void)
{
  ts_test_record_script ("Signals", THREADED,
                         "for signal in TERM INT; do rm -f out;"
                         "  timeout 600 $0 record -- ./Signals plain >out &"
                         "  await grep -q ready out; kill -$signal $!; wait $!;"
                         "  echo $? $(whole Signals.eventlog); done",
                         "143 whole\n130 whole\n");
}

static void
test_handlers (void)
{
  ts_test_record_script ("Signals", THREADED,
                         "for mode in handler stubborn; do"
                         "  $0 record -- ./Signals $mode >$mode & await grep -q ready $mode;"
                         "  kill $!; wait $!; echo $? $(cat $mode); done",
                         "9 ready terminated\n143 ready interrupted\n");
}

#define TERMINAL                                                                                   \
  "mkfifo keys; exec 7<>keys; shows () { await grep -aq \"$1\" screen; };"                         \
  "PS1= HISTFILE= SHELL=/bin/sh script -qfec 'bash --norc -i' /dev/null <keys >screen &"

static void
test_ctrl_c (void)
{
  if (ts_test_need_program ("script"))
    ts_test_record_script ("Signals", THREADED,
                           TERMINAL "echo 'sh -c \"echo \\$\\$ >id; exec \\$CLI record ./Signals "
                                    "handler\"; exit $?' >&7; shows ready; printf '\\3' >&7;"
                                    "shows interrupted; kill $(<id); wait $!;"
                                    "echo $? $(count interrupted screen)",
                           "9 1\n");
}

/* In the background the program stops on reading the terminal, and "fg" must give it that. */
static void
test_job_control (void)
{
  if (ts_test_need_program ("script"))
    ts_test_record_script ("Signals", PLAIN,
                           TERMINAL "echo '$CLI record ./Signals echo & echo $! >id;"
                                    " until [ \"$(jobs -s)\" ]; do sleep 0.02; done; fg; exit $?'"
                                    " >&7; shows ready; echo word >&7; wait $!;"
                                    "echo $? $(count 'got word' screen)",
                           "9 1\n");
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/record-survival/fork", test_fork);
  g_test_add_func ("/record-survival/fork-with-output", test_fork_with_output);
  g_test_add_func ("/record-survival/fork-into-pipe", test_fork_into_pipe);
  g_test_add_func ("/record-survival/failed-reruns", test_failed_reruns);
  g_test_add_func ("/record-survival/own-flags-and-links", test_own_flags_and_links);
  g_test_add_func ("/record-survival/at-once", test_at_once);
  g_test_add_func ("/record-survival/sigterm", test_sigterm);
  g_test_add_func ("/record-survival/timeout", test_timeout);
  g_test_add_func ("/record-survival/handlers", test_handlers);
  g_test_add_func ("/record-survival/ctrl-c", test_ctrl_c);
  g_test_add_func ("/record-survival/job-control", test_job_control);
  return g_test_run ();
}
