#include "analysis/run/sparks.h"

#include <glib/gi18n-lib.h>

#include "analysis/run/counters.h"
#include "analysis/table/spec.h"
#include "base/hash.h"
#include "base/longest.h"
#include "index/cursor.h"

#define MAX_LISTED 1000

static gint64
add_counts (gint64 a, gint64 b)
{
  return a == TS_NULL || b == TS_NULL ? TS_NULL : (gint64) ((guint64) a + (guint64) b);
}

static TsSparkCounts
count_lane (const TsScope *scope, const TsLane *lane, GCancellable *cancellable)
{
  TsSparkCounts sampled = { .of[TS_SPARKS_POOL] = TS_NULL };
  TsSparkCounts exact;

  if (ts_snapshot_has (scope->snapshot, TS_EVENT_SPARK_COUNTERS))
    {
      sampled = ts_lane_count_sparks (scope->snapshot, lane, scope->range);
      if (!ts_need_is_met (TS_NEEDS_SPARK_EVENTS, scope->snapshot))
        return sampled;
    }
  exact = ts_lane_count_spark_events (scope, lane, cancellable);
  exact.of[TS_SPARKS_POOL] = sampled.of[TS_SPARKS_POOL];
  return exact;
}

static void
add_row (TsTable *table, const char *name, const gint64 *counts)
{
  gint64 total = add_counts (counts[TS_SPARKS_CREATED],
                             add_counts (counts[TS_SPARKS_DUD], counts[TS_SPARKS_OVERFLOWED]));

  ts_table_add_row (table, (TsCell[]){ ts_cell_text ((TsText){ name, strlen (name) }),
                                       { total },
                                       { counts[TS_SPARKS_CONVERTED] },
                                       { counts[TS_SPARKS_OVERFLOWED] },
                                       { counts[TS_SPARKS_DUD] },
                                       { counts[TS_SPARKS_GCD] },
                                       { counts[TS_SPARKS_FIZZLED] },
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
  { "pool", N_ ("In pool"), TS_UNIT_COUNT, N_ ("In the pool at the range’s last sample") },
};

TsTable *
ts_spark_table_new (const TsScope *scope, GCancellable *cancellable)
{
  const TsSnapshot *snapshot = scope->snapshot;
  g_autoptr (TsTable) table = ts_table_new (columns, G_N_ELEMENTS (columns));
  g_autofree TsSparkCounts *counts = g_new0 (TsSparkCounts, snapshot->n_caps);
  TsSparkCounts total = { { 0 } };

  for (guint i = 0; i < snapshot->n_caps; i++)
    if (ts_filter_has_cap (scope->filter, snapshot->lanes[i].cap))
      {
        counts[i] = count_lane (scope, &snapshot->lanes[i], cancellable);
        for (guint k = 0; k < TS_N_SPARK_COUNTERS; k++)
          total.of[k] = add_counts (total.of[k], counts[i].of[k]);
      }
  add_row (table, _ ("All"), total.of);
  for (guint i = 0; i < snapshot->n_caps; i++)
    if (ts_filter_has_cap (scope->filter, snapshot->lanes[i].cap))
      {
        g_autofree char *name = g_strdup_printf ("%u", snapshot->lanes[i].cap);

        add_row (table, name, counts[i].of);
      }
  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&table);
}

typedef struct
{
  TsInstance instance;
  guint cap;            /* on which it began */
  TsTime running_since; /* or TS_TIME_NONE */
} OpenSpark;

typedef struct
{
  const TsScope *scope;
  GHashTable *open; /* from thread to OpenSpark */
  TsHistogram *histogram;
  TsLongest *longest; /* of OpenSpark; or NULL */
} Replay;

static void
continue_spark (Replay *replay, OpenSpark *spark, const TsEvent *event)
{
  gboolean runs = event->kind == TS_EVENT_RUN_THREAD;

  if (!runs && spark->running_since != TS_TIME_NONE)
    spark->instance.duration += event->time - spark->running_since;
  spark->running_since = runs ? event->time : TS_TIME_NONE;
  if (runs || (event->kind == TS_EVENT_STOP_THREAD && event->status != TS_STOP_FINISHED))
    return;
  spark->instance.range.end = event->time;
  ts_histogram_add (replay->histogram, spark->instance);
  if (replay->longest != NULL)
    ts_longest_offer (replay->longest, spark, spark->instance.duration);
  g_hash_table_remove (replay->open, GUINT_TO_POINTER (event->thread));
}

static void
replay_event (Replay *replay, const TsEvent *event)
{
  OpenSpark *spark = g_hash_table_lookup (replay->open, GUINT_TO_POINTER (event->thread));

  if (spark != NULL)
    continue_spark (replay, spark, event);
  if (event->kind == TS_EVENT_RUN_THREAD || event->kind == TS_EVENT_STOP_THREAD
      || event->kind == TS_EVENT_SPARK_FIZZLE || event->thread == 0
      || event->time >= replay->scope->range.end
      || !ts_filter_passes (replay->scope->filter, event))
    return;
  spark = g_new (OpenSpark, 1);
  *spark =
      (OpenSpark){ { 0, { event->time, event->time }, event->thread }, event->cap, event->time };
  g_hash_table_insert (replay->open, GUINT_TO_POINTER (event->thread), spark);
}

/* It reads on past the range until the last spark has ended. */
static void
replay_events (Replay *replay, TsKindSet beginnings, GCancellable *cancellable)
{
  TsRange range = replay->scope->range;
  g_autoptr (TsCursor) cursor = ts_cursor_new (
      replay->scope->snapshot, (TsRange){ range.start, TS_TIME_MAX },
      ts_kind_set_union (
          beginnings, TS_KINDS (TS_EVENT_RUN_THREAD, TS_EVENT_STOP_THREAD, TS_EVENT_SPARK_FIZZLE)),
      TS_TIES_RUN_LAST);
  const TsEvent *events;

  for (guint n_events; !g_cancellable_is_cancelled (cancellable)
                       && (n_events = ts_cursor_read (cursor, &events)) > 0;)
    {
      if (events[0].time >= range.end && g_hash_table_size (replay->open) == 0)
        return;
      for (guint i = 0; i < n_events; i++)
        replay_event (replay, &events[i]);
    }
}

static TsHistogram
time_sparks (const TsScope *scope, TsLongest *longest, GCancellable *cancellable)
{
  TsKindSet beginnings =
      ts_kind_set_union (TS_KINDS (TS_EVENT_SPARK_RUN, TS_EVENT_SPARK_STEAL), TS_OLD_SPARK_KINDS);
  g_autoptr (GHashTable) open = g_hash_table_new_full (ts_number_hash, NULL, NULL, g_free);
  TsHistogram result = { 0 };

  if (ts_kind_set_meets (scope->snapshot->kinds, beginnings))
    replay_events (&(Replay){ scope, open, &result, longest }, beginnings, cancellable);
  return result;
}

TsHistogram
ts_spark_durations (const TsScope *scope, GCancellable *cancellable)
{
  return time_sparks (scope, NULL, cancellable);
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
  { "duration_ns", N_ ("Duration"), TS_UNIT_DURATION, N_ ("How long the thread ran for it") },
  { "end_ns", N_ ("End"), TS_UNIT_TIME, N_ ("When the thread was done with it") },
  { "cap", N_ ("HEC"), TS_UNIT_ID, N_ ("The capability on which it began") },
  { "thread", N_ ("Thread"), TS_UNIT_ID, N_ ("The thread that ran it") },
};

static TsTime
get_duration (gconstpointer spark)
{
  return ((const OpenSpark *) spark)->instance.duration;
}

TS_TABLE_BUILDER (build_longest)
{
  g_auto (TsLongest) longest = ts_longest_new (sizeof (OpenSpark), MAX_LISTED, get_duration);
  TsTable *table = ts_table_new (longest_columns, G_N_ELEMENTS (longest_columns));
  const GArray *sparks;

  time_sparks (scope, &longest, cancellable);
  sparks = ts_longest_sort (&longest);
  for (guint i = 0; i < sparks->len; i++)
    {
      const OpenSpark *spark = &g_array_index (sparks, OpenSpark, i);
      TsInstance it = spark->instance;

      ts_table_add_row (table, (TsCell[]){ { it.range.start },
                                           { it.duration },
                                           { it.range.end },
                                           { spark->cap },
                                           { it.thread } });
    }
  return table;
}

const TsTableSpec ts_longest_sparks_table = {
  .name = "longest-sparks",
  .summary = N_ ("The 1,000 sparks that ran longest"),
  TS_COLUMNS (longest_columns),
  .needs = TS_NEEDS_SPARK_EVENTS,
  .command = "sparks --longest",
  .build = build_longest,
};
