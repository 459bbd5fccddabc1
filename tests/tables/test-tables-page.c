/* docs/tables.md is made from the list of tables. With TS_UPDATE_DOCS set, this writes it again. */
#include "support/files.h"
#include "support/run.h"
#include "tables/list.h"

#define PAGE TS_SOURCE_DIR "/docs/tables.md"

static const char introduction[] =
    "<!-- Made from src/tables/list.c by tests/tables/test-tables-page.c. Do not edit. -->\n"
    "# Tables\n"
    "\n"
    "Each table has one name, and the same rows and keys wherever you ask for it.\n"
    "\n"
    "| From | Ask with |\n"
    "|---|---|\n"
    "| The [command line](command-line.md#tables) | Its command, or `threadscope-cli table FILE "
    "NAME [ARGUMENT]` |\n"
    "| The [server](serve.md#tables) | `/table/NAME` |\n"
    "| [Python](python.md#tables) | `log.table(NAME, ARGUMENT)` |\n"
    "| [C](c-api.md) | `ts_log_make_table ()` |\n"
    "\n"
    "A time is counted from the start of the program, and a share runs from 0 to 1. What the log "
    "did not\n"
    "record is null. If the log lacks what a table needs, the error says how to record it. "
    "Without\n"
    "scheduler events, GC events or spans the table is still given, and the command line warns.\n"
    "\n"
    "| Name | Holds |\n"
    "|---|---|\n";

static const char *const units[] = {
  [TS_UNIT_ID] = "number",   [TS_UNIT_COUNT] = "count", [TS_UNIT_TIME] = "time, in ns",
  [TS_UNIT_DURATION] = "ns", [TS_UNIT_BYTES] = "bytes", [TS_UNIT_BOOLEAN] = "true or false",
  [TS_UNIT_SHARE] = "share", [TS_UNIT_REAL] = "real",   [TS_UNIT_TEXT] = "text",
};

static void
append_facts (GString *page, const TsTableSpec *spec)
{
  const TsParameter *parameter = spec->parameter;

  if (spec->command != NULL)
    g_string_append_printf (page, "- Command: `%s`\n", spec->command);
  else
    g_string_append_printf (page, "- Command: `table FILE %s`\n", spec->name);
  if (parameter != NULL)
    {
      g_string_append_printf (page, "- %s argument: `",
                              parameter->is_required ? "Required" : "Optional");
      if (parameter->option != NULL)
        g_string_append_printf (page, "--%s ", parameter->option);
      g_string_append_printf (page, "%s`. %s.\n", parameter->placeholder, parameter->summary);
    }
  if (spec->order != NULL)
    g_string_append_printf (page, "- Sorted by `%s`\n", spec->order);
  if (spec->ignores_filter)
    g_string_append (page, "- The filter does not apply\n");
  if (spec->needs != TS_NEEDS_NOTHING)
    g_string_append_printf (page, "- To record it: %s\n", ts_need_advise (spec->needs));
  if (spec->comparison.key != NULL)
    {
      g_autofree char *names = g_strjoinv (".", (char **) spec->comparison.name_keys);
      g_autofree char *upper = g_ascii_strup (names, -1);

      g_string_append_printf (page, "- In [comparisons](compare.md) and budgets: `%s.%s.KEY`\n",
                              spec->comparison.key, upper);
    }
  if (spec->report_heading != NULL)
    g_string_append_printf (page, "- In the [report](report.md#the-report): %s\n",
                            spec->report_heading);
}

static void
append_table (GString *page, const TsTableSpec *spec)
{
  g_string_append_printf (page, "\n## %s\n\n%s.\n\n", spec->name, spec->summary);
  append_facts (page, spec);
  g_string_append (page, "\n| Key | Column | Unit | Meaning |\n|---|---|---|---|\n");
  for (const TsColumnSpec *column = spec->columns; column < spec->columns + spec->n_columns;
       column++)
    g_string_append_printf (page, "| `%s` | %s | %s | %s |\n", column->key, column->title,
                            units[column->unit], column->meaning);
}

static void
test_is_current (void)
{
  g_autoptr (GString) page = g_string_new (introduction);
  g_autofree char *written = NULL;

  for (const TsTableSpec *const *spec = ts_tables; *spec != NULL; spec++)
    g_string_append_printf (page, "| [`%s`](#%s) | %s |\n", (*spec)->name, (*spec)->name,
                            (*spec)->summary);
  for (const TsTableSpec *const *spec = ts_tables; *spec != NULL; spec++)
    append_table (page, *spec);
  if (g_getenv ("TS_UPDATE_DOCS") != NULL)
    g_assert_true (g_file_set_contents (PAGE, page->str, -1, NULL));
  written = ts_test_read_text (PAGE);
  g_test_message ("To write the page again: TS_UPDATE_DOCS=1 scripts/test -R tables-page");
  ts_assert_same_lines (written, page->str);
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/tables-page/is-current", test_is_current);
  return g_test_run ();
}
