/* Time profiles, against .prof files, the workloads' known figures and ghc-events. */
#include "export/profile-formats.h"
#include "profile/flat.h"
#include "support/files.h"
#include "support/log.h"
#include "support/run.h"

enum
{
  COST_CENTRE = 161,
  TIME_SAMPLE = 167,
  PROFILE_BEGIN = 168,
  MARKER = 58
};

#define THREADED "ghc-9.0/time-profile-threaded.eventlog"
#define AS_IN_PROF "--no-idle", "--no-gc", "--no-system"

/* The sum of a column over the rows called @name, or over all. */
static gint64
sum_rows (TsTestJson *rows, const char *name, const char *key)
{
  gint64 sum = 0;

  for (gsize i = 0; i < ts_test_json_length (rows, ""); i++)
    {
      TsTestJson *row = ts_test_json_item (rows, "", i);

      if (name == NULL || g_str_equal (ts_test_json_string (row, "name"), name))
        sum += ts_test_json_int (row, key);
    }
  return sum;
}

/* The samples of the folded stack @stack, with those of its callees if @is_inherited. */
static gint64
sum_folded (const char *folded, const char *stack, gboolean is_inherited)
{
  g_auto (GStrv) lines = g_strsplit (folded, "\n", -1);
  gint64 sum = 0;

  for (char **line = lines; *line != NULL; line++)
    if (g_str_has_prefix (*line, stack)
        && strchr (is_inherited ? " ;" : " ", (*line)[strlen (stack)]) != NULL)
      sum += g_ascii_strtoll (strrchr (*line, ' '), NULL, 10);
  return sum;
}

static double
number_at (const GMatchInfo *match, int group)
{
  g_autofree char *text = g_match_info_fetch (match, group);

  return g_ascii_strtod (text, NULL);
}

/* Each line of the file's tree has its individual and inherited share, to a tenth of a percent. */
static void
assert_tree_as_in_prof (const char *prof, const char *folded, double ticks)
{
  g_autoptr (GRegex) line =
      g_regex_new ("^( *)(\\S+) +\\S+ +\\S+ +\\d+ +\\d+ +([\\d.]+) +[\\d.]+ +([\\d.]+) +[\\d.]+$",
                   G_REGEX_MULTILINE, 0, NULL);
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GMatchInfo) match = NULL;

  g_assert_true (g_regex_match (line, prof, 0, &match));
  for (; g_match_info_matches (match); g_match_info_next (match, NULL))
    {
      g_autofree char *indent = g_match_info_fetch (match, 1);
      g_autofree char *stack = NULL;

      g_ptr_array_set_size (names, (int) strlen (indent));
      g_ptr_array_add (names, g_match_info_fetch (match, 2));
      g_ptr_array_add (names, NULL);
      stack = g_strjoinv (";", (GStrv) names->pdata);
      g_assert_cmpfloat_with_epsilon (100 * (double) sum_folded (folded, stack, FALSE) / ticks,
                                      number_at (match, 3), 0.0501);
      g_assert_cmpfloat_with_epsilon (100 * (double) sum_folded (folded, stack, TRUE) / ticks,
                                      number_at (match, 4), 0.0501);
    }
}

static void
test_prof_file (gconstpointer path)
{
  g_autofree char *prof = ts_test_read_text (path);
  g_autofree char *log = ts_test_sibling (path, ".eventlog");
  g_autoptr (GRegex) total = g_regex_new ("(\\d+) ticks @ (\\d+) us", 0, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  g_autoptr (TsTestRun) folded = ts_test_cli ("profile", log, AS_IN_PROF, "--format", "folded");
  g_autoptr (TsTestJson) rows = NULL;

  /* Retainer profiling writes a .prof too. */
  if (!g_regex_match (total, prof, 0, &match))
    {
      g_assert_cmpint (folded->status, ==, 1);
      return;
    }
  rows = ts_test_cli_json ("profile", log, AS_IN_PROF);
  g_assert_cmpint (sum_rows (rows, NULL, "self_samples"), ==, (gint64) number_at (match, 1));
  g_assert_cmpint (sum_rows (rows, NULL, "self_ns"), ==,
                   (gint64) (1000 * number_at (match, 1) * number_at (match, 2)));
  assert_tree_as_in_prof (prof, folded->out, number_at (match, 1));
}

static void
test_known_figures (void)
{
  static const char *const names[] = { "setup", "hot", "warm", "teardown", "IDLE", "GC", "SYSTEM" };
  static const struct
  {
    const char *log;
    const char *options[2];
    gint64 all;
    gint64 totals[G_N_ELEMENTS (names)];
  } runs[] = {
    { "ghc-9.0/time-profile.eventlog", { NULL }, 1103, { 244, 519, 175, 164 } },
    { "ghc-9.0/time-profile.eventlog", { "--start=start", "--end=end" }, 695, { 0, 519, 175 } },
    { THREADED, { NULL }, 2874, { 159, 1548, 457, 210, 498, 2 } },
    { THREADED, { "--no-idle" }, 2376, { 159, 1548, 457, 210, 0, 2 } },
    { THREADED, { "--no-gc" }, 2872, { 159, 1548, 457, 210, 498 } },
    { "ghc-9.6/flushed.eventlog", { NULL }, 3144, { 0, 2352, 772, 0, 3, 4, 12 } },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (runs); i++)
    {
      g_autofree char *log = ts_test_corpus_path (runs[i].log);
      g_autoptr (TsTestJson) rows = ts_test_take_json (
          ts_test_cli ("profile", "--json", log, runs[i].options[0], runs[i].options[1]));

      g_assert_cmpint (sum_rows (rows, NULL, "self_samples"), ==, runs[i].all);
      for (gsize k = 0; k < G_N_ELEMENTS (names); k++)
        g_assert_cmpint (sum_rows (rows, names[k], "total_samples"), ==, runs[i].totals[k]);
    }
}

static void
test_filters (void)
{
  g_autofree char *log = ts_test_corpus_path (THREADED);
  g_autoptr (TsTestJson) cap = ts_test_cli_json ("profile", log, "--cap", "1");
  g_autoptr (TsTestJson) threads = NULL;

  g_assert_cmpint (sum_rows (cap, NULL, "self_samples"), ==, 1437);
  threads = ts_test_cli_json ("profile", log, "--thread", "1-100");
  g_assert_cmpint (sum_rows (threads, "hot", "total_samples"), ==, 1548);
  g_assert_cmpint (sum_rows (threads, "IDLE", "total_samples"), ==, 0);
}

/* Counts each innermost cost centre in the text that ghc-events prints. */
static void
test_ghc_events (void)
{
  static const char script[] =
      "diff <(\"$0\" profile --format folded \"$1\" | sed 's/.*;//; s/ \\[.*\\]//' | awk \"$2\" | "
      "sort)"
      "     <(awk '$2 $3 == \"costcentre\" { name[$4] = $5 } /prof sample/ { print name[$11 + 0], "
      "1 }'"
      "         \"$1.reference\" | awk \"$2\" | sort) && \"$0\" profile --json \"$1\"";
  g_autofree char *log = ts_test_corpus_path ("ghc-events/time-prof.eventlog");
  g_autoptr (TsTestJson) rows = NULL;

  if (log == NULL)
    return;
  rows = ts_test_take_json (
      ts_test_shell (script, log, "{ n[$1] += $2 } END { for (k in n) print k, n[k] }"));
  g_assert_cmpint (sum_rows (rows, NULL, "self_samples"), >, 0);
}

static gint64
sum_weights (TsTestJson *profile)
{
  gint64 sum = 0;

  for (gsize i = 0; i < ts_test_json_length (profile, "weights"); i++)
    sum += ts_test_json_int (ts_test_json_item (profile, "weights", i), "");
  return sum;
}

static void
test_speedscope (void)
{
  g_autofree char *log = ts_test_corpus_path (THREADED);
  g_autofree char *copy = ts_test_scratch_path ("Main.eventlog");
  g_autoptr (TsTestJson) json = NULL;

  json = ts_test_take_json (
      ts_test_shell ("cp \"$1\" \"$2\" && \"$0\" speedscope \"$2\" && cat \"$2.json\"", log, copy));
  g_assert_cmpuint (ts_test_json_length (json, "profiles"), ==, 2);
  g_assert_cmpstr (ts_test_json_string (json, "profiles.1.name"), ==, "HEC 1");
  for (gsize i = 0; i < 2; i++)
    {
      TsTestJson *profile = ts_test_json_item (json, "profiles", i);

      g_assert_cmpstr (ts_test_json_string (profile, "unit"), ==, "nanoseconds");
      g_assert_cmpuint (ts_test_json_length (profile, "samples"), ==, 1437);
      g_assert_cmpint (sum_weights (profile), ==, 1437000000);
      g_assert_cmpint (ts_test_json_int (profile, "endValue"), ==, 1437000000);
    }
}

static void
test_speedscope_between_markers (void)
{
  g_autofree char *log = ts_test_corpus_path ("ghc-9.0/time-profile.eventlog");
  g_autoptr (TsTestJson) json = NULL;
  TsTestJson *frame;

  json = ts_test_take_json (ts_test_shell ("cat \"$1\" | \"$0\" speedscope - -s sta -e en", log));
  g_assert_cmpuint (ts_test_json_length (json, "profiles.0.samples"), ==, 695);
  /* MAIN, main, its lambda, middle, hot. */
  frame = ts_test_json_item (json, "shared.frames",
                             ts_test_json_int (json, "profiles.0.samples.100.4"));
  g_assert_cmpstr (ts_test_json_string (frame, "name"), ==, "hot");
  g_assert_cmpstr (ts_test_json_string (frame, "file"), ==, "time-profile.hs");
  g_assert_cmpint (ts_test_json_int (frame, "line"), ==, 17);
  g_assert_cmpint (ts_test_json_int (frame, "col"), ==, 1);
}

static char *
read_with_pprof (const char *log, const char *values)
{
  static const char script[] =
      "\"$0\" profile \"$1\" -o \"$2\" && go tool pprof -top -nodefraction=0 -unit=\"${3#*/}\""
      " -sample_index=\"${3%/*}\" \"$2\" | awk '{ $2 = $3 = $5 = \"\"; print }' | tr -s ' '";
  g_autofree char *path = ts_test_scratch_path ("out.pprof");

  return ts_test_take_output (ts_test_shell (script, log, path, values));
}

static void
test_pprof (void)
{
  g_autofree char *log = ts_test_corpus_path (THREADED);
  g_autofree char *samples = read_with_pprof (log, "samples/minimum");
  g_autofree char *time = read_with_pprof (log, "time/ms");

  ts_assert_contains (samples, " of 2874 total");
  ts_assert_contains (samples, "\n2374 2374 crunch.go\n");
  ts_assert_contains (samples, "\n0 1548 hot\n");
  ts_assert_contains (samples, "\n2 2 GC\n");
  ts_assert_contains (time, " of 2874ms total");
  ts_assert_contains (time, "\n0 457ms warm\n");
}

/* Each of @ids is a digit, the innermost first. */
static void
add_sample (TsTestLog *log, guint64 time, guint32 cap, const char *ids)
{
  gsize depth = strlen (ids);

  ts_test_log_put (log, "282481", TIME_SAMPLE, time, (int) (13 + 4 * depth), cap, time,
                   (int) depth);
  for (gsize i = 0; i < depth; i++)
    ts_test_log_put (log, "4", ids[i] - '0');
}

static char *
save_awkward_log (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autofree char *deep = g_strnfill (255, '1');

  ts_test_log_event (log, COST_CENTRE, 1, 1, "go", "A", "A.hs:1:1-5", 0);
  ts_test_log_event (log, COST_CENTRE, 1, 2, "go", "B", "B.hs:2:1-5", 0);
  ts_test_log_event (log, COST_CENTRE, 1, 3, "go", "B", "B.hs:3:1-5", 0);
  ts_test_log_event (log, PROFILE_BEGIN, 2, TS_U64 (1000));
  add_sample (log, 10, 0, deep);
  add_sample (log, 20, 0, "32");
  add_sample (log, 30, 0, "9");
  add_sample (log, 40, G_MAXUINT32, "4");
  add_sample (log, 50, 0, "");
  ts_test_log_event (log, COST_CENTRE, 60, 4, "a;\"<b>\"\xff", "C", "", 0);
  ts_test_log_end (log);
  return ts_test_log_save (log, "awkward.eventlog");
}

static void
test_awkward_log (void)
{
  g_autofree char *log = save_awkward_log ();
  g_autoptr (TsTestJson) rows = ts_test_cli_json ("profile", log);
  g_autoptr (TsTestJson) json = ts_test_take_json (ts_test_cli ("speedscope", log, "-o", "-"));
  g_autofree char *folded = ts_test_cli_output ("profile", log, "--format", " Folded");
  g_autofree char *tree = ts_test_cli_output ("profile", log, "--format", "tree");
  g_autofree char *pprof = read_with_pprof (log, "samples/minimum");

  g_assert_cmpint (sum_rows (rows, "MAIN", "total_samples"), ==, 5);
  g_assert_cmpint (sum_rows (rows, "go", "total_samples"), ==, 3);
  g_assert_cmpint (sum_rows (rows, "cost centre 9", "self_ns"), ==, 1000);
  g_assert_cmpuint (ts_test_json_length (json, "profiles.0.samples.0"), ==, 256);
  g_assert_cmpstr (ts_test_json_string (json, "profiles.1.name"), ==, "Unknown HEC");
  g_assert_cmpstr (ts_test_json_string (json, "shared.frames.5.name"), ==, "a;\"<b>\"\uFFFD");
  g_assert_true (g_str_has_prefix (folded, "MAIN 1\nMAIN;go [A];go [A];"));
  ts_assert_contains (folded, ";go [A] 1\nMAIN;go [B B.hs:2:1-5];go [B B.hs:3:1-5] 1\nMAIN;cost "
                              "centre_9 1\nMAIN;a；\"<b>\"\uFFFD 1\n");
  g_assert_true (
      g_regex_match_simple ("^ +5 +100.0% +1 +20.0% +MAIN ", tree, G_REGEX_MULTILINE, 0));
  ts_assert_contains (pprof, "\n1 1 go [A]\n");
  ts_assert_contains (pprof, "\n1 1 a;\"<b>\"\uFFFD\n");
}

/* Enough different stacks that the tables which find them have to grow. */
static void
test_many_stacks (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autofree char *path = NULL;
  g_autofree char *counts = NULL;

  for (int i = 0; i < 9000; i++)
    {
      g_autofree char *ids = g_strdup_printf ("%d", i % 3000);

      add_sample (log, i, i % 7, ids);
    }
  ts_test_log_end (log);
  path = ts_test_log_save (log, "many.eventlog");
  counts = ts_test_take_output (
      ts_test_shell ("\"$0\" profile --format folded \"$1\" | sed 's/.* //' | uniq -c", path));
  g_assert_cmpstr (g_strstrip (counts), ==, "3000 3");
}

static void
assert_says (TsTestRun *taken, int status, const char *part)
{
  g_autoptr (TsTestRun) run = taken;

  g_assert_cmpint (run->status, ==, status);
  ts_assert_contains (run->err, part);
}

static void
test_messages (void)
{
  g_autoptr (TsTestLog) plain = ts_test_log_new ();
  g_autofree char *log = save_awkward_log ();
  g_autofree char *unprofiled = NULL;
  g_autofree char *beside = NULL;

  ts_test_log_event (plain, MARKER, 5, "only marker");
  ts_test_log_end (plain);
  unprofiled = ts_test_log_save (plain, "plain.eventlog");
  beside = g_strconcat (unprofiled, ".json", NULL);
  assert_says (ts_test_cli ("speedscope", unprofiled), 1, "+RTS -p -l");
  assert_says (ts_test_cli ("speedscope", unprofiled, "-s", "nothing"), 1, "only marker");
  g_assert_false (g_file_test (beside, G_FILE_TEST_EXISTS));
  assert_says (ts_test_cli ("profile", log, "--from", "11", "--to", "12"), 0,
               "none of the log’s samples");
  assert_says (ts_test_cli ("profile", log, "--format", "flat"), 2, "folded");
  assert_says (ts_test_cli ("profile", log, "--format", "tree", "--json"), 2, "for the table");
  assert_says (ts_test_cli ("profile", log, "--format", "tree", "-o", "x.pprof"), 2, "disagree");
  assert_says (ts_test_cli ("profile", log, "-o", "x.pdf"), 2, ".svg or .html");
  assert_says (ts_test_cli ("profile", log, "--format", "svg", "-o", "x.PNG"), 2, ".svg or .html");
  assert_says (ts_test_cli ("speedscope", log, "-o", log), 2, "replace the input");
}

static void
assert_rows (TsTable *taken, const char *expected)
{
  g_autoptr (TsTable) table = taken;
  g_autoptr (GString) text = g_string_new (NULL);

  for (gsize row = 0; row < table->n_rows; row++)
    g_string_append_printf (
        text, "%u:%" G_GINT64_FORMAT "/%" G_GINT64_FORMAT " ", ts_flat_site_at (table, row),
        ts_table_get (table, row, ts_table_find_column (table, "self_bytes")).integer,
        ts_table_get (table, row, ts_table_find_column (table, "total_bytes")).integer);
  g_assert_cmpstr (text->str, ==, expected);
}

static void
test_recursion (void)
{
  /* Sites by number, the outermost first. They weigh 1, 10, 100 and 1000. */
  static const char *const sampled[] = { "12", "1212", "1223", "32" };
  g_autoptr (TsStacks) stacks = ts_stacks_new ();
  g_autoptr (TsProfile) profile = ts_profile_new (stacks, TS_WEIGHT_BYTES, TS_RANGE_ALL);
  g_autofree TsWeights *groups = NULL;
  gint64 weight = 1;

  for (const char *name = "abc"; *name != '\0'; name++)
    ts_stacks_add_site (stacks, (TsText){ name, 1 }, ts_text (""), ts_text (""), TS_SITE_CODE);
  for (gsize i = 0; i < G_N_ELEMENTS (sampled); i++, weight *= 10)
    {
      guint32 node = TS_ROOT_NODE;

      for (const char *site = sampled[i]; *site != '\0'; site++)
        node = ts_stacks_push (stacks, node, *site - '0');
      ts_profile_add (profile, node, weight);
    }
  ts_profile_sum (profile);
  assert_rows (ts_flat_table (profile), "2:1011/1111 3:100/1100 1:0/111 ");
  assert_rows (ts_flat_callers (profile, 2), "3:1000/1000 1:11/111 2:0/100 ");
  assert_rows (ts_flat_callees (profile, 2), "2:0/100 3:100/100 1:0/10 ");
  groups = ts_flat_weigh_groups (profile, (const guint32[]){ 0, 1, 0, 1 }, 2);
  g_assert_cmpint (groups[1].self, ==, 100);
  g_assert_cmpint (groups[1].total, ==, 1111);
}

static void
test_speedscope_without_samples (void)
{
  g_autoptr (TsStacks) stacks = ts_stacks_new ();
  g_autoptr (TsProfile) profile = ts_profile_new (stacks, TS_WEIGHT_BYTES, TS_RANGE_ALL);
  g_autoptr (TsOutput) output = ts_output_new_in_memory ();
  g_autoptr (TsTestJson) json = NULL;
  guint32 site =
      ts_stacks_add_site (stacks, ts_text ("f"), ts_text (""), ts_text (""), TS_SITE_CODE);

  ts_profile_add (profile, ts_stacks_push (stacks, TS_ROOT_NODE, site), 4096);
  ts_profile_sum (profile);
  ts_write_speedscope (&(TsProfileExport){ .profile = profile, .title = "heap" }, output);
  json = ts_test_json_parse (output->text->str);
  g_assert_cmpstr (ts_test_json_string (json, "profiles.0.unit"), ==, "bytes");
  g_assert_cmpint (ts_test_json_int (json, "profiles.0.samples.0.0"), ==, 0);
  g_assert_cmpint (ts_test_json_int (json, "profiles.0.weights.0"), ==, 4096);
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  ts_test_add_for_corpus ("/profile/prof-file", ".prof", test_prof_file);
  g_test_add_func ("/profile/known-figures", test_known_figures);
  g_test_add_func ("/profile/filters", test_filters);
  g_test_add_func ("/profile/ghc-events", test_ghc_events);
  g_test_add_func ("/profile/speedscope", test_speedscope);
  g_test_add_func ("/profile/speedscope-between-markers", test_speedscope_between_markers);
  g_test_add_func ("/profile/speedscope-without-samples", test_speedscope_without_samples);
  g_test_add_func ("/profile/pprof", test_pprof);
  g_test_add_func ("/profile/awkward-log", test_awkward_log);
  g_test_add_func ("/profile/many-stacks", test_many_stacks);
  g_test_add_func ("/profile/messages", test_messages);
  g_test_add_func ("/profile/recursion", test_recursion);
  return g_test_run ();
}
