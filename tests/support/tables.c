#include "support/tables.h"

#include "analysis/run/summary.h"
#include "export/results.h"
#include "index/cursor.h"
#include "index/threads.h"
#include "support/peer.h"
#include "support/run.h"
#include "tables/list.h"

TsScope *
ts_test_scope_new (const TsSnapshot *snapshot, TsRange range)
{
  return ts_scope_copy (&(TsScope){ snapshot, ts_snapshot_narrow (snapshot, range) });
}

char *
ts_test_table_csv (const TsScope *scope, const char *name)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (TsTable) table =
      ts_table_build (ts_tables_find (name, NULL), scope, NULL, NULL, &error);
  g_autoptr (TsOutput) output = ts_output_new_in_memory ();

  if (table == NULL)
    return g_strdup (error->message);
  ts_write_table (table, TS_STYLE_CSV, output);
  return g_strdup (output->text->str);
}

char *
ts_test_stats_csv (const TsScope *scope)
{
  g_autoptr (TsFigures) figures = ts_stats_new (scope);
  g_autoptr (TsOutput) output = ts_output_new_in_memory ();
  char *text;

  ts_write_figures (figures, TS_STYLE_CSV, output);
  text = g_strdup (output->text->str);
  ts_test_replace (&text, "^(process\\.command|problems\\.\\d+\\.message),.*\n", "");
  return text;
}

static gboolean
has_environment (const TsScope *scope)
{
  const TsEvent *environment = ts_snapshot_find_metadata (scope->snapshot, TS_EVENT_ENVIRONMENT);

  return environment != NULL && ts_range_contains (scope->range, environment->time);
}

void
ts_assert_same_results (const TsScope *actual, const TsScope *expected)
{
  /* Three describe the file, and not the run. A cut lacks the end of a spark that outlasts it. */
  static const char *const left_out[] = { "events", "validate", "problems", "longest-sparks",
                                          NULL };
  static const char *const name_main[] = {
    "waits", "diagnose", "losses", "critical-path", "critical-path-parts", NULL
  };
  g_auto (GStrv) names = ts_tables_list_names ();
  g_autofree char *actual_stats = ts_test_stats_csv (actual);
  g_autofree char *expected_stats = ts_test_stats_csv (expected);

  /* A cut leaves that one event out. */
  if (has_environment (expected) != has_environment (actual))
    {
      g_assert_cmpuint (ts_scope_count_events (actual) + 1, ==, ts_scope_count_events (expected));
      ts_test_replace (&actual_stats, "^events,.*\n", "");
      ts_test_replace (&expected_stats, "^events,.*\n", "");
    }
  ts_assert_same_lines (actual_stats, expected_stats);
  for (gsize i = 0; names[i] != NULL; i++)
    {
      g_autofree char *actual_rows = NULL;
      g_autofree char *expected_rows = NULL;

      /* A live log may drop its start before that has told which thread is the main one. */
      if (g_strv_contains (left_out, names[i])
          || (g_strv_contains (name_main, names[i]) && ts_find_main_thread (actual->snapshot) <= 1
              && ts_find_main_thread (expected->snapshot) > 1))
        continue;
      actual_rows = ts_test_table_csv (actual, names[i]);
      expected_rows = ts_test_table_csv (expected, names[i]);
      /* Only the source can tell where the nearest census is. */
      if (strstr (expected_rows, "holds no heap census") != NULL
          && !g_str_has_prefix (actual_rows, "name,"))
        continue;
      /* A cut lacks the sparks since the last sample, so with -lf it cannot give the pools. */
      if (g_str_equal (names[i], "sparks") && strstr (actual_rows, "pool_at_start") != NULL
          && ts_need_is_met (TS_NEEDS_SPARK_EVENTS, expected->snapshot))
        {
          ts_test_replace (&actual_rows, "(,\\d*){2}\\r?$", "");
          ts_test_replace (&expected_rows, "(,\\d*){2}\\r?$", "");
        }
      if (!g_str_equal (actual_rows, expected_rows))
        g_test_message ("The table “%s” differs", names[i]);
      ts_assert_same_lines (actual_rows, expected_rows);
    }
}
