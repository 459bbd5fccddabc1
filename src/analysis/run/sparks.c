#include "analysis/run/sparks.h"

#include <glib/gi18n-lib.h>

#include "analysis/run/spark-counts.h"
#include "analysis/run/spark-index.h"
#include "analysis/table/spec.h"
#include "base/longest.h"

#define MAX_LISTED 1000

static void
add_row (TsTable *table, const char *name, TsLaneSparks sparks)
{
  const gint64 *counts = sparks.counts.of;

  ts_table_add_row (table, (TsCell[]){ ts_cell_text ((TsText){ name, strlen (name) }),
                                       { ts_spark_counts_total (&sparks.counts) },
                                       { counts[TS_SPARKS_CONVERTED] },
                                       { counts[TS_SPARKS_OVERFLOWED] },
                                       { counts[TS_SPARKS_DUD] },
                                       { counts[TS_SPARKS_GCD] },
                                       { counts[TS_SPARKS_FIZZLED] },
                                       { sparks.first_pool },
                                       { counts[TS_SPARKS_POOL] } });
}

static const TsColumnSpec columns[] = {
  { "capability", N_ ("HEC"), TS_UNIT_TEXT, N_ ("Its number; the first row is of all") },
  { "total", N_ ("Total"), TS_UNIT_COUNT, N_ ("Created, dud or overflowed") },
  { "converted", N_ ("Converted"), TS_UNIT_COUNT, N_ ("Run here, wherever they were created") },
  { "overflowed", N_ ("Overflowed"), TS_UNIT_COUNT, N_ ("Dropped because the pool was full") },
  { "dud", N_ ("Dud"), TS_UNIT_COUNT, N_ ("Already evaluated when they were sparked") },
  { "gcd", N_ ("GC’d"), TS_UNIT_COUNT, N_ ("Collected because nothing needed them") },
  { "fizzled", N_ ("Fizzled"), TS_UNIT_COUNT,
    N_ ("Evaluated by another thread while in the pool") },
  { "pool_at_start", N_ ("Pool at start"), TS_UNIT_COUNT,
    N_ ("In the pool when the range begins; without -lf, at the last sample before") },
  { "pool", N_ ("Pool at end"), TS_UNIT_COUNT, N_ ("The same when the range ends") },
};

TsTable *
ts_spark_table_new (const TsScope *scope, GCancellable *cancellable)
{
  const TsSnapshot *snapshot = scope->snapshot;
  g_autofree TsLaneSparks *lanes = ts_count_sparks_by_lane (scope, cancellable);
  TsTable *table;

  if (lanes == NULL)
    return NULL;
  table = ts_table_new (columns, G_N_ELEMENTS (columns));
  add_row (table, _ ("All"), ts_lane_sparks_sum (lanes, ts_snapshot_n_lanes (snapshot)));
  for (guint i = 0; i < snapshot->n_caps; i++)
    if (ts_filter_has_cap (scope->filter, snapshot->lanes[i].cap))
      {
        g_autofree char *name = g_strdup_printf ("%u", snapshot->lanes[i].cap);

        add_row (table, name, lanes[i]);
      }
  return table;
}

/* Either of @histogram and @longest may be NULL. */
static void
measure_sparks (const TsScope *scope, TsHistogram *histogram, TsLongest *longest,
                GCancellable *cancellable)
{
  const TsSparkIndex *index = ts_spark_index_get (scope->snapshot, cancellable);

  if (index == NULL)
    return;
  for (gsize i = ts_array_count_before (&index->sparks, scope->range.start, 0),
             end = ts_array_count_before (&index->sparks, scope->range.end, i);
       i < end; i++)
    {
      const TsSpark *spark = ts_spark_index_at (index, i);

      if (!spark->is_finished || !ts_filter_has_cap (scope->filter, spark->cap)
          || !ts_filter_has_thread (scope->filter, spark->thread))
        continue;
      if (histogram != NULL)
        ts_histogram_add (histogram, (TsInstance){ spark->running, spark->range, spark->thread });
      if (longest != NULL)
        ts_longest_offer (longest, spark, spark->running);
    }
}

TsHistogram
ts_spark_durations (const TsScope *scope, GCancellable *cancellable)
{
  TsHistogram histogram = { 0 };

  measure_sparks (scope, &histogram, NULL, cancellable);
  return histogram;
}

TS_TABLE_BUILDER (build_counts) { return ts_spark_table_new (scope, cancellable); }

const TsTableSpec ts_sparks_table = {
  .name = "sparks",
  .summary = N_ ("What became of the sparks, by capability"),
  TS_COLUMNS (columns),
  .needs = TS_NEEDS_SPARK_COUNTS,
  .command = "sparks",
  .comparison = { "capability_sparks",
                  N_ ("Sparks by HEC"),
                  { "capability" },
                  { "converted", "total" } },
  .report_heading = N_ ("Sparks"),
  .build = build_counts,
};

static const TsColumnSpec longest_columns[] = {
  { "start_ns", N_ ("Start"), TS_UNIT_TIME, N_ ("When a thread ran or stole the spark") },
  { "duration_ns", N_ ("Running"), TS_UNIT_DURATION, N_ ("How long the thread ran for it") },
  { "elapsed_ns", N_ ("Length"), TS_UNIT_DURATION, N_ ("From its start to its end") },
  { "end_ns", N_ ("End"), TS_UNIT_TIME, N_ ("When the thread was done with it") },
  { "cap", N_ ("HEC"), TS_UNIT_ID, N_ ("The capability on which it began") },
  { "thread", N_ ("Thread"), TS_UNIT_ID, N_ ("The thread that ran it") },
  { "stolen_from", N_ ("Stolen from"), TS_UNIT_ID,
    N_ ("The capability whose pool held it, if that was another") },
};

static TsTime
get_running (gconstpointer spark)
{
  return ((const TsSpark *) spark)->running;
}

TsTable *
ts_longest_spark_table_new (const TsScope *scope, GCancellable *cancellable)
{
  g_auto (TsLongest) longest = ts_longest_new (sizeof (TsSpark), MAX_LISTED, get_running);
  TsTable *table = ts_table_new (longest_columns, G_N_ELEMENTS (longest_columns));
  const GArray *sparks;

  measure_sparks (scope, NULL, &longest, cancellable);
  sparks = ts_longest_sort (&longest);
  for (guint i = 0; i < sparks->len; i++)
    {
      const TsSpark *spark = &g_array_index (sparks, TsSpark, i);

      ts_table_add_row (table,
                        (TsCell[]){ { spark->range.start },
                                    { spark->running },
                                    { ts_range_length (spark->range) },
                                    { spark->range.end },
                                    { spark->cap },
                                    { spark->thread },
                                    { spark->victim != TS_NO_CAP ? spark->victim : TS_NULL } });
    }
  return table;
}

TS_TABLE_BUILDER (build_longest) { return ts_longest_spark_table_new (scope, cancellable); }

const TsTableSpec ts_longest_sparks_table = {
  .name = "longest-sparks",
  .summary = N_ ("The 1,000 sparks that ran longest"),
  TS_COLUMNS (longest_columns),
  .needs = TS_NEEDS_SPARK_EVENTS,
  .command = "sparks --longest",
  .build = build_longest,
};
