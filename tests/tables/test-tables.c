/* Each table of the list is what its documented command prints. tests/python/test_fronts.py
 * compares the other fronts. */
#include "api/open.h"
#include "export/results.h"
#include "query/event-list.h"
#include "support/files.h"
#include "support/run.h"
#include "tables/list.h"

typedef struct
{
  const char *name;
  const char *argument;
  const char *log;
  const char *command[4];
  const char *key; /* of the table in the command's JSON, unless that is the table */
} Case;

static const Case cases[] = {
  { "threads", NULL, "mvar-contention", { "threads" } },
  { "thread-groups", NULL, "mvar-contention", { "threads", "--group" } },
  { "thread-groups", "^(.)", "mvar-contention", { "threads", "--group-by=^(.)" } },
  { "gc", NULL, "gc-sync", { "gc" } },
  { "gc-percentiles", NULL, "nonmoving", { "gc", "--percentiles" } },
  { "mmu", NULL, "gc-sync", { "gc", "--mmu" } },
  { "latency", NULL, "gc-sync", { "gc", "--latency" } },
  { "latency-percentiles", NULL, "gc-sync", { "gc", "--latency", "--percentiles" } },
  { "phases", NULL, "spans", { "phases" } },
  { "spans", NULL, "spans", { "spans" } },
  { "span-groups", NULL, "spans", { "spans", "--group" } },
  { "span-groups", "^(.)", "spans", { "spans", "--group-by=^(.)" } },
  { "span-instances", "request", "spans", { "spans", "--name=request" } },
  { "waits", NULL, "blackhole", { "waits" } },
  { "waits", "^(.)", "blackhole", { "waits", "--group-by=^(.)" } },
  { "sparks", NULL, "sparks-gcd", { "sparks" } },
  { "longest-sparks", NULL, "sparks-full", { "sparks", "--longest" } },
  { "profile", NULL, "time-profile-threaded", { "profile" } },
  { "profile", "lock", "mvar-contention", { "profile", "--event=lock" } },
  { "heap", NULL, "heap-profile-type", { "heap" } },
  { "ticky", NULL, "../ghc-events/ticky-new", { "ticky" } },
  { "diagnose", NULL, "imbalance", { "diagnose" } },
  { "breakdown", NULL, "imbalance", { "breakdown" }, "parts" },
  { "validate", NULL, "killed", { "validate" } },
  { "capabilities", NULL, "imbalance", { "stats" }, "capabilities" },
  { "generations", NULL, "imbalance", { "stats" }, "generations" },
  { "problems", NULL, "killed", { "stats" }, "problems" },
};

/* The table outlives its snapshot. */
static TsTable *
make_table (const char *path, const char *name, const char *argument)
{
  const TsTableSpec *spec = ts_tables_find (name, NULL);
  g_autoptr (TsSnapshot) snapshot = ts_open (&(TsRunFiles){ path }, NULL, NULL, NULL);
  g_autoptr (TsScope) scope =
      ts_scope_choose (snapshot, &(TsScopeChoice){ TS_RANGE_ALL }, NULL, NULL);
  g_autoptr (GError) error = NULL;
  TsTable *table = ts_table_build (spec, scope, &(TsTableOptions){ argument }, NULL, &error);

  g_assert_no_error (error);
  g_assert_cmpuint (table->n_rows, >, 0);
  /* A profile names its weights by their unit, and a .prof file adds columns to it. */
  if ((argument == NULL && snapshot->prof == NULL) || !g_str_equal (name, "profile"))
    {
      g_assert_cmpuint (table->n_columns, ==, spec->n_columns);
      for (guint i = 0; i < spec->n_columns; i++)
        g_assert_cmpstr (table->columns[i].spec.key, ==, spec->columns[i].key);
    }
  return table;
}

static char *
without_layout (const char *json)
{
  g_autoptr (GRegex) layout = g_regex_new ("\n *", 0, 0, NULL);

  return g_regex_replace_literal (layout, json, -1, 0, "", 0, NULL);
}

static void
assert_printed (const Case *which, const char *path, const TsTable *table, TsResultStyle style)
{
  g_autoptr (TsOutput) output = ts_output_new_in_memory ();
  g_autoptr (TsTestRun) run =
      ts_test_cli (which->command[0], path, style == TS_STYLE_CSV ? "--csv" : "--json",
                   which->command[1], which->command[2]);

  ts_write_table (table, style, output);
  if (which->key == NULL)
    ts_assert_same_lines (output->text->str, run->out);
  else
    {
      g_autofree char *whole = without_layout (run->out);
      g_autofree char *rows = without_layout (output->text->str);
      g_autofree char *member = g_strdup_printf ("\"%s\": %s", which->key, rows);

      ts_assert_contains (whole, member);
    }
}

static void
test_case (gconstpointer data)
{
  const Case *which = data;
  g_autofree char *name = g_strdup_printf ("ghc-9.0/%s.eventlog", which->log);
  g_autofree char *path = ts_test_corpus_path (name);
  g_autoptr (TsTable) table = path != NULL ? make_table (path, which->name, which->argument) : NULL;

  if (table == NULL)
    return;
  assert_printed (which, path, table, TS_STYLE_JSON);
  if (which->key == NULL)
    assert_printed (which, path, table, TS_STYLE_CSV);
}

static void
test_events (void)
{
  const char *path = TS_SOURCE_DIR "/tests/fixtures/search-engine.eventlog";
  g_autoptr (TsTable) table = make_table (path, "events", "cap=1");
  g_autofree char *expected = ts_test_cli_output ("query", path, "cap=1");
  g_autoptr (GString) lines = g_string_new (NULL);

  for (gsize row = 0; row < table->n_rows; row++)
    {
      g_string_append_printf (lines, "%" G_GINT64_FORMAT ": cap 1: ",
                              ts_table_get (table, row, TS_EVENT_COLUMN_TIME).integer);
      ts_text_append_utf8 (ts_table_get (table, row, TS_EVENT_COLUMN_TEXT).text, lines);
      g_string_append_c (lines, '\n');
    }
  ts_assert_same_lines (lines->str, expected);
}

static void
assert_is_column (const TsTableSpec *spec, const char *key)
{
  guint i = 0;

  while (key != NULL && i < spec->n_columns && !g_str_equal (spec->columns[i].key, key))
    i++;
  g_assert_cmpuint (i, <, spec->n_columns);
}

static void
test_declarations (void)
{
  for (const TsTableSpec *const *each = ts_tables; *each != NULL; each++)
    {
      const TsTableSpec *spec = *each;
      g_auto (GStrv) words = g_strsplit (spec->command != NULL ? spec->command : "", " ", -1);

      g_test_message ("%s", spec->name);
      g_assert_true (ts_tables_find (spec->name, NULL) == spec);
      g_assert_true (words[0] == NULL || ts_tables_find (words[0], NULL) != NULL);
      for (guint i = 0; i < spec->n_columns; i++)
        g_assert_nonnull (spec->columns[i].meaning);
      assert_is_column (spec, spec->order);
      assert_is_column (spec, spec->report_order);
      for (const char *const *key = spec->comparison.name_keys; *key != NULL; key++)
        assert_is_column (spec, *key);
      for (const char *const *key = spec->comparison.main_keys; *key != NULL; key++)
        assert_is_column (spec, *key);
    }
}

static void
test_refusals (void)
{
  static const struct
  {
    const char *log;
    const char *arguments;
    int status;
    const char *message;
  } refusals[] = {
    { "time-profile", "sparks", 1, "no spark counters. Build the program with -threaded" },
    { "sparks-gcd", "sparks --longest", 1, "+RTS -lf" },
    { "time-profile", "threads", 0, "warning: The log has no scheduler events" },
    { "spans", "gc --cap 0", 2, "--cap and --thread do not apply" },
    { "spans", "gc --mmu --percentiles", 2, "Choose one of “gc”, “gc --percentiles”" },
    { "spans", "sparks --sort nothing", 2, "there are capability, total" },
    { "spans", "breakdown --sort nothing", 2, "there are id, title" },
    { "spans", "validate --limit 0", 2, "from 1 up" },
    { "time-profile", "profile --format tree --limit 1", 2, "are for the table" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (refusals); i++)
    {
      g_autofree char *name = g_strdup_printf ("ghc-9.0/%s.eventlog", refusals[i].log);
      g_autofree char *path = ts_test_corpus_path (name);
      g_autoptr (TsTestRun) run = ts_test_shell ("$0 $1 \"$2\"", refusals[i].arguments, path);

      ts_assert_contains (run->err, refusals[i].message);
      g_assert_cmpint (run->status, ==, refusals[i].status);
    }
}

/* The runtime's own counts are in the .stats files beside the logs. */
static void
test_sparks_everywhere (void)
{
  g_autofree char *before = ts_test_corpus_path ("ghc-9.0/sparks-gcd.eventlog");
  g_autofree char *after = ts_test_corpus_path ("ghc-9.0/sparks-full.eventlog");
  g_autofree char *plain = ts_test_corpus_path ("ghc-9.0/spans.eventlog");
  g_autofree char *changes = ts_test_cli_output ("compare", "--csv", before, after);
  g_autofree char *report = ts_test_cli_output ("report", after);
  g_autofree char *without = ts_test_cli_output ("report", plain);
  g_autoptr (TsTestRun) check =
      ts_test_cli ("stats", after, "--fail-if", "capability_sparks.All.dud > 49");

  ts_assert_contains (changes, "\ncapability_sparks.All.total,10000,1073,");
  ts_assert_contains (changes, "\ncapability_sparks.All.converted,5,8,3,");
  g_assert_cmpint (check->status, ==, 3);
  ts_assert_contains (report, "<h2>Sparks</h2>");
  g_assert_null (strstr (without, "<h2>Sparks</h2>"));
}

/* In this workload three readers block on a thunk that another thread is evaluating. */
static void
test_waits_everywhere (void)
{
  g_autofree char *path = ts_test_corpus_path ("ghc-9.0/blackhole.eventlog");
  g_autofree char *rows = ts_test_cli_output ("waits", "--csv", path);
  g_autofree char *changes = ts_test_cli_output ("compare", "--csv", path, path);
  g_autofree char *report = ts_test_cli_output ("report", path);

  g_assert_true (g_regex_match_simple ("^reader-#,[^,]+,blackhole,", rows, G_REGEX_MULTILINE, 0));
  g_assert_true (g_regex_match_simple ("^waits\\.reader-#\\..+\\.blackhole\\.total_ns,", changes,
                                       G_REGEX_MULTILINE, 0));
  ts_assert_contains (report, "<h2>Who waited for whom</h2>");
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strdup_printf ("/tables/%s%s", cases[i].name,
                                               cases[i].argument != NULL ? "-with-argument" : "");

      g_test_add_data_func (path, &cases[i], test_case);
    }
  g_test_add_func ("/tables/events", test_events);
  g_test_add_func ("/tables/declarations", test_declarations);
  g_test_add_func ("/tables/refusals", test_refusals);
  g_test_add_func ("/tables/sparks-everywhere", test_sparks_everywhere);
  g_test_add_func ("/tables/waits-everywhere", test_waits_everywhere);
  return g_test_run ();
}
