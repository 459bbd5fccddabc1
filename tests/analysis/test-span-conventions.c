/* The spans that libraries and the compiler write, against recordings, GHC's own timings, and logs
 * whose answers follow from how they are written. */
#include "support/files.h"
#include "support/log.h"
#include "support/run.h"

#define N_PACKAGE_MODULES 14

static void
assert_row (TsTestJson *rows, const char *name, gint64 count, gint64 unmatched, gint64 total)
{
  g_assert_cmpint (ts_test_json_int (ts_test_json_named (rows, name), "count"), ==, count);
  g_assert_cmpint (ts_test_json_int (ts_test_json_named (rows, name), "unmatched"), ==, unmatched);
  g_assert_cmpint (ts_test_json_int (ts_test_json_named (rows, name), "total_ns"), ==, total);
}

/* Each line is "TIME THREAD TEXT", and threads 1 and 2 have a capability each. A text that begins
 * with "GHC:allocs" is a marker. */
static char *
write_log (const char *const *lines)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();

  for (guint thread = 1; thread <= 2; thread++)
    {
      ts_test_log_block (log, thread - 1, 0);
      ts_test_log_event (log, TS_EVENT_RUN_THREAD, 1, thread);
      for (const char *const *line = lines; *line != NULL; line++)
        {
          g_auto (GStrv) parts = g_strsplit (*line, " ", 3);

          if (g_ascii_strtoull (parts[1], NULL, 10) == thread)
            ts_test_log_event (log,
                               g_str_has_prefix (parts[2], "GHC:allocs") ? TS_EVENT_MARKER
                                                                         : TS_EVENT_USER_MESSAGE,
                               g_ascii_strtoull (parts[0], NULL, 10), parts[2]);
        }
      ts_test_log_event (log, TS_EVENT_STOP_THREAD, 1000, thread, TS_STOP_YIELD, 0);
    }
  ts_test_log_end (log);
  return ts_test_log_save (log, "lines.eventlog");
}

#define LOG_OF(...) write_log ((const char *const[]){ __VA_ARGS__, NULL })

static void
test_cases (void)
{
  g_autofree char *binary = ts_test_case_path ("otel-binary.eventlog.xz");
  g_autofree char *text = ts_test_case_path ("otel-text.eventlog.xz");
  g_autofree char *numbers = ts_test_case_path ("span-numbers.eventlog.xz");
  g_autofree char *compiler = ts_test_case_path ("ghc-j2.eventlog.xz");
  g_autoptr (TsTestJson) of_binary = ts_test_cli_json ("spans", binary);
  g_autoptr (TsTestJson) of_text = ts_test_cli_json ("spans", text, "--name", "GetHieAst");
  g_autoptr (TsTestJson) of_numbers = ts_test_cli_json ("spans", numbers);
  g_autoptr (TsTestJson) phases = ts_test_cli_json ("spans", compiler);
  g_autoptr (TsTestJson) modules = ts_test_cli_json ("spans", compiler, "--group-by", "module");
  g_autoptr (TsTestJson) passes = ts_test_cli_json ("spans", compiler, "--group-by", "pass");

  assert_row (of_binary, "GetHieAst", 1, 0, TS_MS);
  g_assert_cmpint (ts_test_json_int (of_text, "0.duration_ns"), ==, 2 * TS_MS);
  g_assert_cmpstr (ts_test_json_string (of_text, "0.tags"), ==, "file=A.hs");
  g_assert_cmpuint (ts_test_json_length (of_numbers, ""), ==, 2);
  assert_row (of_numbers, "req", 3, 0, 3 * TS_MS);
  assert_row (of_numbers, "job", 1, 0, TS_MS);
  g_assert_cmpstr (ts_test_json_string (phases, "0.name"), ==, "Simplifier [Shop.Types]");
  g_assert_cmpstr (ts_test_json_string (modules, "0.name"), ==, "Shop.Types");
  g_assert_cmpstr (ts_test_json_string (passes, "0.name"), ==, "Simplifier");
  g_assert_cmpint (ts_test_json_int (ts_test_json_named (passes, "Parser"), "count"), ==, 9);
}

static void
assert_warning (char *path, const char *part)
{
  g_autoptr (TsTestRun) run = ts_test_cli ("spans", path);

  g_assert_cmpint (run->status, ==, 0);
  ts_assert_contains (run->err, part);
  g_free (path);
}

static void
test_hints (void)
{
  assert_warning (ts_test_case_path ("ghc-plain.eventlog.xz"), "-ddump-timings");
  assert_warning (ts_test_case_path ("start-end.eventlog"), "prefixes: --span-stop END\n");
  assert_warning (LOG_OF ("10 1 enter:a", "20 1 enter:b", "30 1 leave:b", "40 1 leave:a"),
                  "--span-start enter: --span-stop leave:");
  assert_warning (LOG_OF ("10 1 >> a", "40 1 << a"), "--span-start '>>' --span-stop '<<'");
  assert_warning (LOG_OF ("10 1 got 1", "20 1 got 2", "30 1 got 3", "40 1 lost 3"),
                  "Mark them with");
}

/* The compiler prints CPU time, which here is close to the time on the clock. It also counts some
 * microseconds of its own for each phase. */
static void
test_against_timings (void)
{
  g_autofree char *path = ts_test_case_path ("ghc-package.eventlog.xz");
  g_autofree char *timings_path = ts_test_case_path ("ghc-package.timings");
  g_autofree char *timings = ts_test_read_text (timings_path);
  g_auto (GStrv) lines = g_strsplit (timings, "\n", -1);
  g_autoptr (TsTestJson) rows = ts_test_cli_json ("spans", path, "--group-by", "module");

  g_assert_cmpuint (ts_test_json_length (rows, ""), ==, N_PACKAGE_MODULES + 1);
  for (gsize i = 0; i <= N_PACKAGE_MODULES; i++)
    {
      TsTestJson *row = ts_test_json_item (rows, "", i);
      g_autofree char *key = g_strdup_printf ("[%s]: alloc=", ts_test_json_string (row, "name"));
      gint64 bytes = 0;
      double ms = 0;

      if (row == ts_test_json_named (rows, "(no module)"))
        continue;
      for (char **line = lines; *line != NULL; line++)
        if (strstr (*line, key) != NULL)
          {
            bytes += g_ascii_strtoll (strstr (*line, key) + strlen (key), NULL, 10);
            ms += g_ascii_strtod (strstr (*line, " time=") + strlen (" time="), NULL);
          }
      g_assert_cmpint (ts_test_json_int (row, "bytes_allocated"), ==, bytes);
      g_assert_cmpfloat_with_epsilon ((double) ts_test_json_int (row, "total_ns") / TS_MS, ms,
                                      MAX (0.02 * ms, 0.2));
    }
}

static char *
write_text_forms (void)
{
  return LOG_OF (
      "10 1 ot2 begin span 1 request", "11 1 ot2 set spanid 1 00000000000000ab",
      "12 1 ot2 set tag 1 file My File.hs", "20 2 ot2 begin span 2 rule",
      "21 2 ot2 set parent 2 0000000000000001 00000000000000ab", "30 2 ot2 begin span 3 rule",
      "40 2 ot2 end span 3", "50 1 ot2 add event 2 cache miss", "60 2 ot2 end span 2",
      "65 2 ot2 set tag 1 error true", "70 2 ot2 end span 1", "80 2 ot2 end span 9",
      "81 2 ot2 begin span x bad", "82 2 ot2 metric capture 1 5", "100 1 ot1 begin span outer",
      "110 1 ot1 begin span inner", "115 2 ot1 end span", "120 1 ot1 set tag k inner",
      "130 1 ot1 end span", "140 1 ot1 set tag k outer", "150 1 ot1 end span",
      "160 1 ot1 begin specific span 5 6 passed", "190 2 ot1 end specific span 5 6");
}

static void
test_text_forms (void)
{
  g_autofree char *path = write_text_forms ();
  g_autoptr (TsTestJson) rows = ts_test_cli_json ("spans", path);
  g_autoptr (TsTestJson) request = ts_test_cli_json ("spans", path, "--name", "request");
  g_autoptr (TsTestJson) rule = ts_test_cli_json ("spans", path, "--name", "rule");
  g_autoptr (TsTestJson) outer = ts_test_cli_json ("spans", path, "--name", "outer");

  g_assert_cmpuint (ts_test_json_length (rows, ""), ==, 6);
  assert_row (rows, "request", 1, 0, 60);
  assert_row (rows, "rule", 2, 0, 40);
  assert_row (rows, "(no name)", 0, 2, 0);
  assert_row (rows, "outer", 1, 0, 50);
  assert_row (rows, "inner", 1, 0, 20);
  assert_row (rows, "passed", 1, 0, 30);
  g_assert_cmpstr (ts_test_json_string (request, "0.tags"), ==,
                   "file=My File.hs, error=true, span_id=00000000000000ab");
  g_assert_cmpstr (ts_test_json_string (rule, "0.parent"), ==, "request");
  g_assert_cmpstr (ts_test_json_string (rule, "0.events"), ==, "cache=miss at +30 ns");
  g_assert_cmpstr (ts_test_json_string (rule, "1.parent"), ==, "rule");
  g_assert_cmpstr (ts_test_json_string (outer, "0.tags"), ==, "k=outer");
}

/* Its numbers are little-endian. Some messages are also written cut short at every length, once
 * their span has ended. */
static char *
write_binary_form (void)
{
#define SERIAL(n) n "\0\0\0\0\0\0\0"
#define MESSAGE(bytes)                                                                             \
  {                                                                                                \
    "OT\3" bytes, sizeof (bytes) + 2                                                               \
  }
  static const TsText messages[] = {
    MESSAGE ("\1" SERIAL ("\1") "first"),
    MESSAGE ("\7" SERIAL ("\1") SERIAL ("\x11")),
    MESSAGE ("\1" SERIAL ("\2") "between"),
    MESSAGE ("\1" SERIAL ("\3") "last"),
    MESSAGE ("\5" SERIAL ("\3") SERIAL ("\x11") SERIAL ("\x22")),
    MESSAGE ("\3" SERIAL ("\3") "\3\0\0\0\5\0\0\0keyvalue"),
    MESSAGE ("\3" SERIAL ("\3") "\xff\xff\xff\xff\5\0\0\0too long"),
    MESSAGE ("\4" SERIAL ("\3") "\1\0\0\0\1\0\0\0kv"),
    MESSAGE ("\x09" SERIAL ("\3") SERIAL ("\1")),
    MESSAGE ("\2" SERIAL ("\3")),
    MESSAGE ("\2" SERIAL ("\2")),
    MESSAGE ("\2" SERIAL ("\1")),
  };
  g_autoptr (TsTestLog) log = ts_test_log_new ();

  ts_test_log_block (log, 0, 0);
  ts_test_log_event (log, TS_EVENT_RUN_THREAD, 1, 1);
  for (gsize i = 0; i < G_N_ELEMENTS (messages); i++)
    {
      ts_test_log_event_as (log, TS_EVENT_USER_BINARY, 10 * (i + 1), "2", (int) messages[i].length);
      g_byte_array_append (log->bytes, (const guint8 *) messages[i].bytes, messages[i].length);
    }
  for (gsize i = 4; i < 8; i++)
    for (guint length = 0; length < messages[i].length; length++)
      {
        ts_test_log_event_as (log, TS_EVENT_USER_BINARY, 500, "2", (int) length);
        g_byte_array_append (log->bytes, (const guint8 *) messages[i].bytes, length);
      }
  ts_test_log_event (log, TS_EVENT_STOP_THREAD, 1000, 1, TS_STOP_YIELD, 0);
  ts_test_log_end (log);
  return ts_test_log_save (log, "binary.eventlog");
}

static void
test_binary_form (void)
{
  g_autofree char *path = write_binary_form ();
  g_autoptr (TsTestJson) rows = ts_test_cli_json ("spans", path);
  g_autoptr (TsTestJson) last = ts_test_cli_json ("spans", path, "--name", "last");

  g_assert_cmpuint (ts_test_json_length (rows, ""), ==, 3);
  assert_row (rows, "first", 1, 0, 110);
  assert_row (rows, "last", 1, 0, 60);
  g_assert_cmpstr (ts_test_json_string (last, "0.parent"), ==, "first");
  g_assert_cmpstr (ts_test_json_string (last, "0.tags"), ==,
                   "key=value, parent_id=0000000000000011");
  g_assert_cmpstr (ts_test_json_string (last, "0.events"), ==, "k=v at +40 ns");
}

static char *
write_phases (void)
{
  return LOG_OF ("10 1 GHC:started: Check [A.B]", "11 1 GHC:allocs:-100",
                 "20 1 GHC:started: loading interface", "21 1 GHC:allocs:-110",
                 "30 1 GHC:finished: loading interface", "31 1 GHC:allocs:-150",
                 "40 1 GHC:started: CorePrep [Ghci1]", "41 1 GHC:allocs:-200",
                 "50 1 GHC:finished: CorePrep [Ghci1]", "51 1 GHC:allocs:-207",
                 "60 1 GHC:finished: Check [A.B]", "61 1 GHC:allocs:-400",
                 "15 2 GHC:started: Check [C]", "16 2 GHC:allocs:5", "35 2 GHC:finished: Check [C]",
                 "36 2 GHC:allocs:-5", "70 2 GHC:started: WriteIface [C.hi]",
                 "75 2 GHC:finished: WriteIface [C.hi]", "80 2 GHC:started: Throws [C]");
}

static void
test_phases (void)
{
  g_autofree char *path = write_phases ();
  g_autoptr (TsTestJson) modules = ts_test_cli_json ("spans", path, "--group-by", "module");
  g_autoptr (TsTestJson) passes = ts_test_cli_json ("spans", path, "--group-by", "pass");

  g_assert_cmpuint (ts_test_json_length (modules, ""), ==, 3);
  assert_row (modules, "A.B", 1, 0, 50);
  assert_row (modules, "C", 1, 1, 20);
  assert_row (modules, "(no module)", 1, 0, 5);
  g_assert_cmpint (ts_test_json_int (ts_test_json_named (modules, "A.B"), "bytes_allocated"), ==,
                   300);
  assert_row (passes, "Check", 2, 0, 70);
  g_assert_cmpint (ts_test_json_int (ts_test_json_named (passes, "Check"), "self_ns"), ==, 50);
  g_assert_cmpint (ts_test_json_int (ts_test_json_named (passes, "Check"), "bytes_allocated"), ==,
                   310);
}

static void
test_groups (void)
{
  g_autofree char *path =
      LOG_OF ("10 1 START request 17", "20 1 START request 18", "30 1 STOP request 18",
              "50 1 STOP request 17", "10 2 START request 19", "17 2 STOP request 19",
              "60 2 START -1 db", "61 2 STOP 1 db", "63 2 STOP -01 db");
  g_autoptr (TsTestJson) numbers = ts_test_cli_json ("spans", path, "--group");
  g_autoptr (TsTestJson) matched = ts_test_cli_json ("spans", path, "--group-by", "T (1)[79]");
  g_autoptr (TsTestRun) invalid = ts_test_cli ("spans", path, "--group-by", "(");
  g_autoptr (TsTestRun) no_modules = ts_test_cli ("spans", path, "--group-by", "module");

  assert_row (numbers, "request #", 3, 0, 47);
  assert_row (numbers, "db", 1, 1, 3);
  assert_row (matched, "1", 2, 0, 47);
  assert_row (matched, "(others)", 2, 1, 13);
  g_assert_cmpint (invalid->status, ==, 2);
  ts_assert_contains (no_modules->err, "no span names a module");
}

/* A cut, and a merge of it with itself, list the spans called @name as that range of @path does. */
static void
assert_cuts_keep (char *path, const char *name)
{
  static const char script[] =
      "set -e; list () { \"$0\" spans --csv --name \"$name\" \"$@\"; }; name=$2;"
      "for from in 0 15 25; do for to in 31 45 61 135; do range=\"--from ${from}ns --to ${to}ns\";"
      "  \"$0\" cut \"$1\" $range -o \"$3\"; diff <(list \"$1\" $range) <(list \"$3\");"
      "  \"$0\" merge \"$4\" \"$3\" \"$3\";"
      "  diff <(list \"$3\" | cut -d, -f1,13- | sed '2,$p' | sort) "
      "       <(list \"$4\" | cut -d, -f1,13- | sort);"
      "done; done";
  g_autofree char *cut = ts_test_scratch_path ("cut.eventlog");
  g_autofree char *merged = ts_test_scratch_path ("merged.eventlog");
  g_autoptr (TsTestRun) run = ts_test_shell (script, path, name, cut, merged);

  g_test_message ("%s", run->err);
  g_assert_cmpstr (run->out, ==, "");
  g_assert_cmpint (run->status, ==, 0);
  g_free (path);
}

static void
test_cuts_and_merges (void)
{
  assert_cuts_keep (write_text_forms (), "request");
  assert_cuts_keep (write_text_forms (), "rule");
  assert_cuts_keep (write_text_forms (), "outer");
  assert_cuts_keep (write_binary_form (), "last");
  assert_cuts_keep (write_phases (), "Check [A.B]");
  assert_cuts_keep (write_phases (), "loading interface");
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/conventions/cases", test_cases);
  g_test_add_func ("/conventions/hints", test_hints);
  g_test_add_func ("/conventions/against-timings", test_against_timings);
  g_test_add_func ("/conventions/text-forms", test_text_forms);
  g_test_add_func ("/conventions/binary-form", test_binary_form);
  g_test_add_func ("/conventions/phases", test_phases);
  g_test_add_func ("/conventions/groups", test_groups);
  g_test_add_func ("/conventions/cuts-and-merges", test_cuts_and_merges);
  return g_test_run ();
}
