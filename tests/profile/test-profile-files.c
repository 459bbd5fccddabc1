/* .hp and .prof files, against the figures printed in them and those of their eventlogs. */
#include "profile/heap.h"
#include "support/files.h"
#include "support/run.h"

#define CASES TS_SOURCE_DIR "/tests/cases/profiles/"
#define ROUNDING 0.0501 /* of a printed percentage */

static TsTestJson *
find_row (TsTestJson *rows, const char *name, const char *module)
{
  for (gsize i = 0; i < ts_test_json_length (rows, ""); i++)
    {
      TsTestJson *row = ts_test_json_item (rows, "", i);

      if (g_str_equal (ts_test_json_string (row, "name"), name)
          && g_str_equal (ts_test_json_string (row, "module"), module))
        return row;
    }
  g_error ("No row is %s.%s", module, name);
}

static double
sum_column (TsTestJson *rows, const char *key)
{
  gint64 sum = 0;

  for (gsize i = 0; i < ts_test_json_length (rows, ""); i++)
    sum += ts_test_json_int (ts_test_json_item (rows, "", i), key);
  return (double) sum;
}

static double
percent_of (TsTestJson *rows, const char *name, const char *module, const char *key)
{
  return 100 * (double) ts_test_json_int (find_row (rows, name, module), key)
         / sum_column (rows, key);
}

static void
expect (TsTestRun *run, int status, const char *message)
{
  ts_assert_contains (run->err, message);
  g_assert_cmpint (run->status, ==, status);
  ts_test_run_free (run);
}

static void
test_sent (void)
{
  g_autoptr (TsTestJson) text = ts_test_cli_json ("profile", (CASES "sent.prof"));
  g_autoptr (TsTestJson) json = ts_test_cli_json ("profile", (CASES "sent.json"));
  g_autofree char *heap = ts_test_cli_output ("heap", (CASES "sent.hp"));
  TsTestJson *score = find_row (json, "$wscore", "Job.Score");

  g_assert_cmpfloat_with_epsilon (percent_of (text, "$wscore", "Job.Score", "self_samples"), 80.1,
                                  ROUNDING);
  g_assert_cmpfloat_with_epsilon (percent_of (text, "$wscore", "Job.Score", "self_bytes"), 87.0,
                                  ROUNDING);
  g_assert_cmpfloat (sum_column (text, "self_bytes"), ==, 2787558240);
  g_assert_cmpint (ts_test_json_int (find_row (text, "$wgo1", "Job.Score"), "entries"), ==, 600000);
  g_assert_cmpfloat (sum_column (json, "self_samples"), ==, 284);
  g_assert_cmpint (ts_test_json_int (score, "self_bytes"), ==, 808795632);
  g_assert_cmpint (ts_test_json_int (score, "total_samples"), ==, 211 + 3);
  ts_assert_contains (heap, "$wparseEv");
}

static void
test_exact_counts (void)
{
  static const char *const paths[] = { CASES "detail.prof", CASES "json.prof",
                                       CASES "retainers.prof" };

  for (gsize i = 0; i < G_N_ELEMENTS (paths); i++)
    {
      g_autoptr (TsTestJson) rows = ts_test_cli_json ("profile", paths[i]);

      g_assert_cmpint (ts_test_json_int (find_row (rows, "fib", "Main"), "entries"), ==, 4356617);
      g_assert_cmpint (ts_test_json_int (find_row (rows, "a/b\\c", "Main"), "total_bytes"), ==,
                       348529296);
      g_assert_cmpint (ts_test_json_int (find_row (rows, "größe", "Main"), "entries"), ==, 1);
    }
}

/* Each line of the file's tree, as a folded stack with its individual and inherited percentages. */
static const char tree_script[] =
    "\"$0\" profile --event \"$2\" --format folded \"$1\" | sed 's/ \\[[^]]*\\]//g' | awk -v "
    "at=\"$3\" '"
    "NR == FNR { n = $NF; all += n; own[$1] += n; for (s = $1; s; ) { total[s] += n;"
    "  if (!sub(/;[^;]*$/, \"\", s)) s = \"\" }; next }"
    "/ entries / { in_tree = 1; next }"
    "in_tree && NF { d = match($0, /[^ ]/); path[d] = (d > 1 ? path[d - 1] \";\" : \"\") $1;"
    "  lines[path[d]]++; mine[path[d]] += $(NF - at - 2); theirs[path[d]] += $(NF - at) }"
    "function far(x, y, n) { return (100 * x / all - y) ^ 2 > (0.0501 * n) ^ 2 }"
    "END { for (s in lines) if (far(own[s], mine[s], lines[s]) || far(total[s], theirs[s], "
    "lines[s]))"
    "  print s; if (!in_tree) print \"no tree\" }' - \"$1\"";

static void
test_corpus_prof (gconstpointer path)
{
  g_autofree char *log = ts_test_sibling (path, ".eventlog");
  g_autoptr (TsTestJson) alone = NULL;
  g_autoptr (TsTestJson) joined = NULL;
  double ticks;

  if (strstr (path, "retainer") != NULL)
    {
      expect (ts_test_cli ("profile", path), 1, "only the names of sets");
      return;
    }
  for (int i = 0; i < 2; i++)
    {
      g_autofree char *wrong = ts_test_take_output (
          ts_test_shell (tree_script, path, i == 0 ? "cpu" : "bytes", i == 0 ? "1" : "0"));

      g_assert_cmpstr (wrong, ==, "");
    }
  alone = ts_test_cli_json ("profile", path);
  joined = ts_test_cli_json ("profile", log, "--no-idle", "--no-gc", "--no-system");
  ticks = sum_column (joined, "self_samples");
  g_assert_cmpfloat (sum_column (alone, "self_samples"), ==, ticks);
  for (gsize i = 0; i < ts_test_json_length (joined, ""); i++)
    {
      TsTestJson *logged = ts_test_json_item (joined, "", i);
      TsTestJson *row = find_row (alone, ts_test_json_string (logged, "name"),
                                  ts_test_json_string (logged, "module"));

      g_assert_cmpfloat_with_epsilon ((double) ts_test_json_int (row, "total_samples"),
                                      (double) ts_test_json_int (logged, "total_samples"),
                                      ticks / 1000);
      g_assert_cmpint (ts_test_json_int (row, "entries"), ==, ts_test_json_int (logged, "entries"));
    }
}

static void
test_corpus_hp (gconstpointer path)
{
  g_autofree char *log_path = ts_test_sibling (path, ".eventlog");
  g_autoptr (TsSnapshot) file = ts_load (path, NULL, NULL);
  g_autoptr (TsSnapshot) log = ts_load (log_path, NULL, NULL);
  const TsHeap *heap = ts_heap (file, NULL);
  const TsHeap *logged = ts_heap (log, NULL);
  g_autofree char *peaks = ts_test_take_output (ts_test_shell (
      ("awk -F'\\t' '/^BEGIN/ { delete n } NF == 2 && (n[$1] += $2) > peak[$1] { peak[$1] = n[$1] }"
       "END { for (b in peak) print \"|\" b \"|\" peak[b] \"|\" }' \"$1\""),
      path));

  g_assert_cmpuint (file->problems.length, ==, 0);
  g_assert_cmpint (heap->breakdown, ==, logged->breakdown);
  g_assert_cmpuint (heap->n_censuses, ==, logged->n_censuses);
  for (guint i = 0; i < heap->n_censuses; i++)
    g_assert_cmpint (heap->censuses[i].bytes, ==, logged->censuses[i].bytes);
  for (const TsHeapBand *band = heap->bands; band < heap->bands + heap->n_bands; band++)
    {
      g_autofree char *line = g_strdup_printf (
          "|%s|%" G_GINT64_FORMAT "|", band->label,
          ts_heap_band_figures (band, (TsCensusRange){ 0, heap->n_censuses }).peak);

      ts_assert_contains (peaks, line);
    }
}

/* 1,000 stacks of `small` have 0.04% each, which the file prints as 0.0. */
static void
test_small_stacks (void)
{
  g_autoptr (GString) text = g_string_new (
      "\tMon Jan  1 12:00 2007 Time and Allocation Profiling Report  (Final)\n\n\t   old +RTS -p "
      "-RTS\n\n"
      "\ttotal time  =      200,00 secs   (10000 ticks @ 20 ms)\n"
      "\ttotal alloc = 1,000,000 bytes  (excludes profiling overheads)\n\n"
      "COST CENTRE  MODULE  %time %alloc\n\nMAIN  MAIN  60.0 100.0\nsmall  Main  40.0 0.0\n\n"
      "                                individual    inherited\n"
      "COST CENTRE  MODULE  no.  entries  %time %alloc   %time %alloc\n\n"
      "MAIN  MAIN  1  0  60.0 100.0  100.0 100.0\n");
  g_autofree char *path = NULL;
  g_autoptr (TsTestJson) rows = NULL;

  for (int i = 0; i < 1000; i++)
    g_string_append_printf (
        text, " f%d  Main  2  1  0.0 0.0  0.0 0.0\n  small  Main  3  1  0.0 0.0  0.0 0.0\n", i);
  path = ts_test_write ("old.prof", text->str, -1);
  rows = ts_test_cli_json ("profile", path);
  g_assert_cmpfloat_with_epsilon (percent_of (rows, "small", "Main", "self_samples"), 40, ROUNDING);
  g_assert_cmpfloat (sum_column (rows, "self_ns"), ==, 200e9);
}

static void
test_other_forms (void)
{
  static const char *const cases[][2] = { { "profile", CASES "sent.prof" },
                                          { "profile", CASES "sent.json" },
                                          { "heap", CASES "sent.hp" } };
  static const char *const filters[] = { "sed 's/$/\\r/'", "gzip", "sed '1s/^/\\xef\\xbb\\xbf/'",
                                         "head -c -1" };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    for (gsize k = 0; k < G_N_ELEMENTS (filters); k++)
      g_free (ts_test_take_output (
          ts_test_shell ("diff <(\"$0\" $1 \"$2\") <(eval \"$3\" < \"$2\" | \"$0\" $1 - 2>&1)",
                         cases[i][0], cases[i][1], filters[k])));
}

/* Wherever a file is cut, it opens or is refused. A cut in its figures is always reported. */
static void
test_every_cut (void)
{
  g_autofree char *prof = ts_test_read_text (CASES "detail.prof");
  g_autofree char *hp = ts_test_read_text (CASES "sent.hp");
  const char *texts[] = { prof, hp };

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    for (gsize size = 1; size < strlen (texts[i]) - 1; size += 7)
      {
        g_autofree char *path = ts_test_write ("cut", texts[i], (gssize) size);
        g_autoptr (TsSnapshot) log = ts_load (path, NULL, NULL);
        const char *begin = g_strrstr_len (texts[i], (gssize) size, "BEGIN_SAMPLE");

        if (log != NULL
            && (begin == NULL
                || g_strstr_len (begin, texts[i] + size - begin, "END_SAMPLE") == NULL))
          g_assert_cmpint (log->state, ==, TS_TRACE_TRUNCATED);
      }
  expect (ts_test_shell ("head -n 23 \"$1\" | \"$0\" profile -", (CASES "sent.prof")), 0,
          "do not add up");
  expect (ts_test_shell ("head -c -9 \"$1\" | \"$0\" profile -", (CASES "sent.json")), 0,
          "cut short");
  expect (ts_test_shell ("sed '40s/$/ kB/' \"$1\" | \"$0\" heap -", (CASES "sent.hp")), 0,
          "Line 40 should be");
}

static void
test_beside (void)
{
  g_autofree char *log = ts_test_corpus_path ("ghc-9.0/time-profile.eventlog");
  g_autofree char *prof = ts_test_sibling (log, ".prof");
  g_autofree char *copy = ts_test_scratch_path ("copy");
  const char *script = "cp \"$1\" \"$3.eventlog\"; sed \"$4\" \"$2\" | gzip > \"$3.prof.gz\";"
                       "\"$0\" profile --event bytes \"$3.eventlog\"";
  g_autofree char *part = ts_test_cli_output ("profile", log, "--start=start", "--csv");

  expect (ts_test_shell (script, log, prof, copy, ""), 0, "");
  expect (ts_test_shell (script, log, prof, copy, "s/1103 ticks/1104 ticks/"), 1,
          "no .prof file of this run");
  expect (ts_test_shell (script, log, prof, copy, "s/ -l-au / /"), 1, "no .prof file of this run");
  expect (ts_test_cli ("profile", log, "--event=bytes", "--start=start"), 1, "whole run");
  expect (ts_test_cli ("profile", prof, "--to=0.5s"), 1, "whole run");
  g_assert_null (strstr (part, "bytes"));
}

static void
test_retainer_sets (void)
{
  g_autoptr (TsSnapshot) log = ts_test_corpus_load ("ghc-9.6/heap-profile-retainer.eventlog");
  g_autofree char *alone = ts_test_cli_output ("heap", (CASES "retainers.hp"));
  const TsHeap *heap = ts_heap (log, NULL);

  g_assert_cmpint (
      ts_heap_find_band (heap, ts_text ("(43)GHC.IO.Encoding.CAF, GHC.IO.Handle.FD.CAF")), >=, 0);
  g_assert_cmpint (ts_heap_find_band (heap, ts_text ("(75)SYSTEM.SYSTEM, MAIN")), >=, 0);
  ts_assert_contains (alone, "(3)GHC.Conc.Signal.CAF");
}

static void
test_commands (void)
{
  g_autofree char *speedscope = ts_test_cli_output ("speedscope", (CASES "sent.prof"), "-o", "-");
  g_autofree char *report = ts_test_cli_output ("report", (CASES "sent.prof"), "-o", "-");
  g_autofree char *heap_report = ts_test_cli_output ("report", (CASES "sent.hp"), "-o", "-");
  g_autofree char *changes =
      ts_test_cli_output ("compare", (CASES "sent.prof"), (CASES "sent.json"));

  ts_assert_contains (speedscope, "\"endValue\":995000000");
  ts_assert_contains (report, "Allocation profile");
  ts_assert_contains (heap_report, "$wparseEv");
  ts_assert_contains (changes, "$wscore");
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/profile-files/sent", test_sent);
  g_test_add_func ("/profile-files/exact-counts", test_exact_counts);
  ts_test_add_for_corpus ("/profile-files/prof", ".prof", test_corpus_prof);
  ts_test_add_for_corpus ("/profile-files/hp", ".hp", test_corpus_hp);
  g_test_add_func ("/profile-files/small-stacks", test_small_stacks);
  g_test_add_func ("/profile-files/other-forms", test_other_forms);
  g_test_add_func ("/profile-files/every-cut", test_every_cut);
  g_test_add_func ("/profile-files/beside", test_beside);
  g_test_add_func ("/profile-files/retainer-sets", test_retainer_sets);
  g_test_add_func ("/profile-files/commands", test_commands);
  return g_test_run ();
}
