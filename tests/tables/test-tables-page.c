/* docs/reference/tables.md is made from the list of tables. With TS_UPDATE_DOCS set, this writes it
 * again. */
#include "support/files.h"
#include "support/run.h"
#include "tables/list.h"

#define PAGE TS_SOURCE_DIR "/docs/reference/tables.md"

static const char introduction[] =
    "<!-- Made from src/tables/list.c by tests/tables/test-tables-page.c. Do not edit. -->\n"
    "# Tables\n"
    "\n"
    "A table has the same rows and keys in its command, `table FILE NAME [ARGUMENT]`, the "
    "server's\n"
    "`/table/NAME`, [Python](python.md#tables) and [C](c-api.md). Times are nanoseconds, and "
    "moments\n"
    "count from the program's start. Shares run from 0 to 1, and what was not recorded is null.\n"
    "In parentheses is a column's heading in text and in the window.\n"
    "\n"
    "If the log lacks what a table needs, the error says how to record it. Without scheduler "
    "events,\n"
    "GC events or spans the table is still given, and the command line warns.\n";

static void
append_facts (GString *page, const TsTableSpec *spec)
{
  const TsParameter *parameter = spec->parameter;

  g_string_append_printf (page, "%s.", spec->summary);
  if (spec->command != NULL)
    g_string_append_printf (page, " Command: `%s`.", spec->command);
  if (parameter != NULL)
    {
      g_string_append_printf (page, " %s `", parameter->is_required ? "Needs" : "Takes");
      if (parameter->option != NULL)
        g_string_append_printf (page, "--%s ", parameter->option);
      g_string_append_printf (page, "%s`: %s.", parameter->placeholder, parameter->summary);
    }
  if (spec->order != NULL)
    g_string_append_printf (page, " Sorted by `%s`.", spec->order);
  if (spec->ignores_filter)
    g_string_append (page, " Ignores the filter.");
  if (spec->comparison.key != NULL)
    {
      g_autofree char *names = g_strjoinv (".", (char **) spec->comparison.name_keys);
      g_autofree char *upper = g_ascii_strup (names, -1);

      g_string_append_printf (page, " In budgets: `%s.%s.KEY`.", spec->comparison.key, upper);
    }
}

static gboolean
has_column (const TsTableSpec *spec, const TsColumnSpec *column)
{
  for (gsize i = 0; i < spec->n_columns; i++)
    if (g_str_equal (spec->columns[i].key, column->key)
        && g_str_equal (spec->columns[i].meaning, column->meaning))
      return TRUE;
  return FALSE;
}

/* The earlier table that explains most of this one's columns, if it explains three or more. */
static const TsTableSpec *
find_similar (const TsTableSpec *spec)
{
  const TsTableSpec *similar = NULL;
  guint most = 2;

  for (const TsTableSpec *const *other = ts_tables; *other != spec; other++)
    {
      guint n_shared = 0;

      for (gsize i = 0; i < spec->n_columns; i++)
        n_shared += has_column (*other, &spec->columns[i]);
      if (n_shared > most)
        {
          most = n_shared;
          similar = *other;
        }
    }
  return similar;
}

static void
append_table (GString *page, const TsTableSpec *spec)
{
  const TsTableSpec *similar = find_similar (spec);
  g_autoptr (GString) shared = g_string_new (NULL);

  g_string_append_printf (page, "\n## %s\n\n", spec->name);
  append_facts (page, spec);
  g_string_append (page, "\n\n");
  for (const TsColumnSpec *column = spec->columns; column < spec->columns + spec->n_columns;
       column++)
    if (similar != NULL && has_column (similar, column))
      g_string_append_printf (shared, "%s`%s`", shared->len > 0 ? ", " : "", column->key);
    else
      g_string_append_printf (page, "- `%s` (%s): %s\n", column->key, column->title,
                              column->meaning);
  if (similar != NULL)
    g_string_append_printf (page, "- %s: As in [%s](#%s)\n", shared->str, similar->name,
                            similar->name);
}

static void
test_is_current (void)
{
  g_autoptr (GString) page = g_string_new (introduction);
  g_autofree char *written = NULL;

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
