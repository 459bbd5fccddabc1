/* Queries as people type them: spellings, mistakes, limits, completion and the command. */
#include "query/query.h"
#include "support/files.h"
#include "support/log.h"
#include "support/run.h"

static char *
save_log (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();

  ts_test_log_block (log, 0, 0);
  ts_test_log_event (log, 1, 1000, 7);
  ts_test_log_event (log, 19, 2000, "START Größe");
  ts_test_log_event (log, 19, 3000, "STOP a=\"b\" /tmp");
  ts_test_log_event (log, 2, 4000, 7, TS_STOP_MVAR, 0);
  ts_test_log_block (log, 1, 0);
  ts_test_log_event (log, 19, 2500, "STOP aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!");
  ts_test_log_event (log, 50, 5000, 0, TS_U64 (1536));
  ts_test_log_event (log, 44, 6000, 7, "Worker-1");
  ts_test_log_event (log, 161, 7000, 3, "fib", "Main", "Main.hs:1", 0);
  ts_test_log_end (log);
  return ts_test_log_save (log, "small.eventlog");
}

static void
test_spellings (void)
{
  static const char *const cases[][2] = {
    { "GRÖSSE", "2000" },
    { "“start größe”", "2000" },
    { "\u00a0start\u200b", "2000" },
    { "\"a=\\\"b\\\"\"", "3000" },
    { "/\\/tmp$/", "3000" },
    { "time >= 4 µs time<5US", "4000" },
    { "bytes=1.5KiB", "5000" },
    { "bytes = 1, 0x600", "5000" },
    { "bytes>1.5 kB", "5000" },
    { "thread=worker-1 type~thread cap=0", "1000 4000" },
    { "thread~/^W/ status=MVar", "4000" },
    { "module=main label!~x", "7000" },
    { "start or stop cap=1", "2000 2500" },
    { "type=user-message START then type=user-message STOP", "2000 2500" },
    { "type=user-message START then STOP within 1us by thread", "2000 3000" },
    { "START then STOP by thread within 999ns", "" },
    { "stop && tmp", "3000" },
    { "start||tmp", "2000 3000" },
    { "start | type=user-message & aaa", "2000 2500" },
    { "type=user-message !stop", "2000" },
    { "type=user-message&&!(start||!cap=0)", "3000" },
    { "!!start", "2000" },
    { "aaa! or text=!x or \"&&\"", "2500" },
    { "type:user-message cap:1", "2500" },
    { "TYPE: user-message text:größe", "2000" },
    { "thread:work status:mvar", "4000" },
    { "bytes:>1k", "5000" },
    { "Main.hs:1", "7000" },
    { "type=user-message cap=0-1", "2000 2500 3000" },
    { "type=user-message cap!=1..3,9", "2000 3000" },
    { "time=2us..3us", "2000 2500" },
    { "bytes=1k–2k", "5000" },
    { "thread=5-9 type=run-thread", "1000" },
    { "thread=worker-# type=run-thread", "1000" },
    { "thread=worker# or thread=#", "" },
  };
  g_autofree char *path = save_log ();

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *times = ts_test_take_output (
          ts_test_shell ("$0 query \"$1\" \"$2\" | cut -d: -f1 | xargs", path, cases[i][0]));

      g_assert_cmpstr (g_strchomp (times), ==, cases[i][1]);
    }
}

static void
assert_refused (const char *text, const char *from_fault, const char *message)
{
  g_autoptr (GError) error = NULL;
  TsQueryPlace fault;

  g_assert_null (ts_query_parse (text, &fault, &error));
  g_assert_cmpstr (text + fault.start, ==, from_fault);
  ts_assert_contains (error->message, message);
}

static void
test_mistakes (void)
{
  assert_refused ("", "", "missing");
  assert_refused ("a or", "", "missing");
  assert_refused ("cap=", "", "missing");
  assert_refused ("a && !", "", "missing");
  assert_refused ("|| a", "|| a", "out of place");
  assert_refused ("type:stop", "stop", "stop-thread");
  assert_refused ("cap=0-", "0-", "whole number");
  assert_refused ("é colour=red", "colour=red", "no field");
  assert_refused ("type=stop x", "stop x", "stop-thread");
  assert_refused ("status=asleep", "asleep", "no status");
  assert_refused ("cap=>1", "=>1", "comparisons");
  assert_refused ("cap=-1", "-1", "whole number");
  assert_refused ("cap=99999999999999999999", "99999999999999999999", "whole number");
  assert_refused ("bytes>1,000", ",000", "commas");
  assert_refused ("time>1.5", "1.5", "unit");
  assert_refused ("text>a", "a", "is text");
  assert_refused ("a (b or c", "(b or c", "never closed");
  assert_refused ("a) b", ") b", "out of place");
  assert_refused ("a \"b", "\"b", "closing");
  assert_refused ("a /[/", "/[/", "[");
  assert_refused ("/usr/bin", "/usr/bin", "quotation marks");
  assert_refused ("owned by thread", "by thread", "sequence");
  assert_refused ("(a then b)", "then b)", "brackets");
  assert_refused ("a then b by colour", "colour", "by thread");
  assert_refused ("a\xff", "\xff", "UTF-8");
}

static void
test_limits (void)
{
  g_autofree char *long_word = g_strnfill (TS_QUERY_MAX_LENGTH + 1, 'a');
  g_autofree char *brackets = g_strnfill (TS_QUERY_MAX_DEPTH + 1, '(');
  g_autoptr (TsQuery) longest = ts_query_parse (long_word + 1, NULL, NULL);

  g_assert_nonnull (longest);
  assert_refused (long_word, "a", "2000 characters");
  assert_refused (brackets, "(", "32 deep");
  assert_refused ("1 then 2 then 3 then 4 then 5 then 6 then 7 then 8 then 9", "9", "8 steps");
}

static void
test_completion (void)
{
  static const char *const cases[][3] = {
    { "a STAT", "STAT", "status=" },
    { "(type=gc-st", "gc-st", "gc-start gc-stats" },
    { "type = marker,wake", "wake", "wake-thread" },
    { "a && !type:gc-st", "gc-st", "gc-start gc-stats" },
    { "status=hole", "hole", "black-hole" },
    { "status=fore", "fore", "foreign-call" },
    { "a then b by ", "", "thread cap" },
    { "type=marker", "marker", "" },
    { "cap=t", "t", "" },
    { "a ", "", "" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      TsQueryPlace word;
      g_auto (GStrv) names = ts_query_complete (cases[i][0], strlen (cases[i][0]), &word);
      g_autofree char *joined = g_strjoinv (" ", names);

      g_assert_cmpstr (cases[i][0] + word.start, ==, cases[i][1]);
      g_assert_cmpstr (joined, ==, cases[i][2]);
    }
}

static void
test_command (void)
{
  g_autofree char *path = save_log ();
  g_autofree char *ranged = ts_test_cli_output ("query", path, "stop", "--from", "3us", "--count");
  g_autofree char *filtered = ts_test_cli_output ("query", path, "/STOP|size/", "--cap", "0");
  g_autoptr (TsTestRun) wrong = ts_test_cli ("query", path, "é type=stop");
  g_autoptr (TsTestRun) endless = ts_test_cli ("query", path, "/(a+)+$/");

  g_assert_cmpstr (ranged, ==, "2\n");
  g_assert_cmpstr (filtered, ==, "3000: cap 0: STOP a=\"b\" /tmp\n");
  g_assert_cmpint (wrong->status, ==, 2);
  ts_assert_contains (wrong->err, "\n  é type=stop\n         ^^^^");
  g_assert_cmpint (endless->status, ==, 1);
  ts_assert_contains (endless->err, "backtracks");
}

/* The label is "Worker-1", and "worker-#" is what “threads --group” calls it. */
static void
test_group_names (void)
{
  static const struct
  {
    const char *threads;
    int status;
  } cases[] = { { "worker-#", 0 },   { "^\\w+-#$", 0 }, { "worker-[#]", 1 },
                { "worker-\\#", 1 }, { "worker#", 1 },  { "(?#x)(?<!#)work", 0 } };
  g_autofree char *path = save_log ();

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (TsTestRun) run =
          ts_test_cli ("query", path, "type=run-thread", "--thread", cases[i].threads);

      g_assert_cmpint (run->status, ==, cases[i].status);
      g_assert_cmpstr (run->out, ==, run->status == 0 ? "1000: cap 0: running thread 7\n" : "");
    }
}

/* On a real log, against grep. */
static void
test_real_log (void)
{
  g_autofree char *same = ts_test_take_output (
      ts_test_shell ("for text in 'on an mvar' 'thread 1' 'GC' '0 bytes' 'task 0x' 'capset'; do"
                     "  cmp <($0 query \"$1\" \"'$text'\") <($0 show \"$1\" | sed '1,/^Events:/d'"
                     "    | grep -i \"$text\") && echo -n y; done",
                     TS_SOURCE_DIR "/tests/fixtures/search-engine.eventlog"));

  g_assert_cmpstr (same, ==, "yyyyyy");
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/query-language/spellings", test_spellings);
  g_test_add_func ("/query-language/mistakes", test_mistakes);
  g_test_add_func ("/query-language/limits", test_limits);
  g_test_add_func ("/query-language/completion", test_completion);
  g_test_add_func ("/query-language/command", test_command);
  g_test_add_func ("/query-language/group-names", test_group_names);
  g_test_add_func ("/query-language/real-log", test_real_log);
  return g_test_run ();
}
