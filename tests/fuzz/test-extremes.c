/* Real logs, stretched to the longest time that a log may hold, and with huge numbers in them. */
#include "api/open.h"
#include "exaggerate.h"
#include "stages.h"
#include "support/files.h"
#include "tables/list.h"

/* A sum over capabilities or threads must stay within the limit too. */
#define BITS_FOR_SUMS 7

static TsSnapshot *
load_exaggerated (const TsSnapshot *log, guint stretch, GRand *dice)
{
  g_autoptr (GBytes) bytes = ts_exaggerate (log, stretch, dice);

  return ts_test_load_bytes (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
}

static TsScope *
choose_all (const TsSnapshot *log)
{
  return ts_scope_choose (log, &(TsScopeChoice){ TS_RANGE_ALL }, NULL, NULL);
}

/* Whether a wait ends “just after” a pause depends on a delay that is not stretched. */
static gboolean
depends_on_delay (const TsTable *table, guint column)
{
  static const char *const keys[] = { "gc_ns",    "blocked_ns", "mvar_ns",  "black_hole_ns",
                                      "stm_ns",   "io_ns",      "delay_ns", "throw_to_ns",
                                      "other_ns", "asleep_ns",  NULL };

  return ts_table_find_column (table, "waiter") >= 0
         || (ts_table_find_column (table, "blocked_ns") >= 0
             && g_strv_contains (keys, table->columns[column].spec.key));
}

static void
assert_durations_scale (const TsTable *before, const TsTable *after, int stretch)
{
  g_assert_cmpuint (after->n_rows, ==, before->n_rows);
  for (guint column = 0; column < before->n_columns; column++)
    for (gsize row = 0; row < before->n_rows; row++)
      {
        TsCell cell = ts_table_get (before, row, column);
        double expected = ldexp ((double) cell.integer, stretch);

        /* Means are rounded, and percentiles come from buckets. */
        if (before->columns[column].spec.unit == TS_UNIT_DURATION && cell.integer != TS_NULL
            && !depends_on_delay (before, column))
          g_assert_cmpfloat_with_epsilon ((double) ts_table_get (after, row, column).integer,
                                          expected, expected / 50 + ldexp (2, stretch));
      }
}

static void
assert_tables_scale (const TsSnapshot *log, guint stretch)
{
  /* These have windows, thresholds or sampling intervals of their own. */
  static const char *const unscaled[] = {
    "mmu", "diagnose", "losses", "tail", "critical-path-parts", "profile", NULL
  };
  g_autoptr (TsSnapshot) plain = load_exaggerated (log, 0, NULL);
  g_autoptr (TsSnapshot) stretched = load_exaggerated (log, stretch, NULL);
  g_autoptr (TsScope) short_run = choose_all (plain);
  g_autoptr (TsScope) long_run = choose_all (stretched);

  for (guint i = 0; ts_tables[i] != NULL; i++)
    {
      TsTableSpec unsorted = *ts_tables[i];
      TsTableOptions options = { unsorted.parameter != NULL && unsorted.parameter->is_required
                                     ? "request"
                                     : NULL };
      g_autoptr (TsTable) before = NULL;
      g_autoptr (TsTable) after = NULL;

      unsorted.order = NULL;
      before = ts_table_build (&unsorted, short_run, &options, NULL, NULL);
      after = ts_table_build (&unsorted, long_run, &options, NULL, NULL);

      g_test_message ("%s", unsorted.name);
      g_assert_true ((before == NULL) == (after == NULL));
      if (before != NULL && !g_strv_contains (unscaled, unsorted.name))
        assert_durations_scale (before, after, (int) stretch);
    }
}

static void
test_stretched (gconstpointer name)
{
  g_autoptr (TsSnapshot) log = ts_test_corpus_load (name);

  assert_tables_scale (log, ts_longest_stretch (log) - BITS_FOR_SUMS);
}

/* UBSan has the most to say here. */
static void
test_every_stage (gconstpointer name)
{
  g_autoptr (TsSnapshot) log = ts_test_corpus_load (name);
  g_autoptr (GRand) dice = g_rand_new_with_seed ((guint32) g_test_rand_int ());

  for (guint round = 0; round < 2; round++)
    {
      g_autoptr (TsSnapshot) extreme =
          load_exaggerated (log, ts_longest_stretch (log), round > 0 ? dice : NULL);

      g_assert_cmpint (extreme->span.end, >=, TS_TIME_MAX / 4);
      for (guint stage = 0; stage < ts_count_stages (); stage++)
        ts_run_stage (extreme, stage, (guint) g_rand_int_range (dice, 0, 256));
    }
}

int
main (int argc, char **argv)
{
  static const char *const names[] = {
    "ghc-9.0/caps64.eventlog",          "ghc-9.0/blackhole.eventlog",
    "ghc-9.0/deadlock.eventlog",        "ghc-9.0/gc-sync.eventlog",
    "ghc-9.0/imbalance.eventlog",       "ghc-9.0/many-threads.eventlog",
    "ghc-9.0/mvar-contention.eventlog", "ghc-9.0/nonmoving.eventlog",
    "ghc-9.0/space-leak.eventlog",      "ghc-9.0/spans.eventlog",
    "ghc-9.0/sparks-overflow.eventlog", "ghc-9.0/stm-retry.eventlog",
    "ghc-9.0/time-profile.eventlog",    "ghc-9.6/heap-profile-info.eventlog",
  };

  ts_test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *stretched = g_strconcat ("/extremes/stretched/", names[i], NULL);
      g_autofree char *stages = g_strconcat ("/extremes/every-stage/", names[i], NULL);

      g_test_add_data_func (stretched, names[i], test_stretched);
      g_test_add_data_func (stages, names[i], test_every_stage);
    }
  return g_test_run ();
}
