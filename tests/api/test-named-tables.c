/* Each named table is what the command line prints. */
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
  { "spans", NULL, "spans", { "spans" } },
  { "span-instances", "request", "spans", { "spans", "--name=request" } },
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

/* It has only the indexes that @name says it needs, and outlives them. */
static TsTable *
make_table (const char *path, const char *name, const char *argument)
{
  const TsTableSpec *spec = ts_tables_find (name, NULL);
  g_autoptr (TsSnapshot) snapshot = ts_open (&(TsRunFiles){ path }, NULL, NULL, NULL);
  g_autoptr (TsScope) scope =
      ts_scope_choose (snapshot, NULL, &(TsScopeChoice){ TS_RANGE_ALL }, TRUE, NULL, NULL);
  g_autoptr (GError) error = NULL;
  TsTable *table = ts_table_build (spec, scope, &(TsTableOptions){ argument }, NULL, &error);

  g_assert_no_error (error);
  g_assert_cmpuint (table->n_rows, >, 0);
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
  const char *path = TS_SOURCE_DIR "/data/examples/example.eventlog";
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

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strdup_printf ("/named-tables/%s%s", cases[i].name,
                                               cases[i].argument != NULL ? "-with-argument" : "");

      g_test_add_data_func (path, &cases[i], test_case);
    }
  g_test_add_func ("/named-tables/events", test_events);
  return g_test_run ();
}
