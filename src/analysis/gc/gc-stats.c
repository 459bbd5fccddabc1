#include "analysis/gc/gc-stats.h"

#include <glib/gi18n-lib.h>

#include "analysis/gc/nonmoving.h"
#include "analysis/gc/pauses.h"
#include "analysis/table/spec.h"
#include "format/event-table.h"
#include "index/processes.h"

/* The runtime's own limit. */
#define MAX_GENERATIONS 64

typedef struct
{
  gint64 collections;
  gint64 parallel;
  guint64 total;
  TsTime longest;
  guint64 copied;
  guint64 max_slop;
} Generation;

typedef struct
{
  GArray *pauses; /* TsTime */
  GArray *waits;
  Generation generations[MAX_GENERATIONS];
  TsCopying parallel;
  TsTime waited;
} Tally;

gboolean
ts_gc_was_recorded (const TsSnapshot *snapshot)
{
  return ts_need_is_met (TS_NEEDS_GC_EVENTS, snapshot);
}

static void
add_pause (Tally *tally, const TsPause *pause)
{
  Generation *generation = &tally->generations[MIN (pause->generation, MAX_GENERATIONS - 1)];
  TsTime length = ts_range_length (pause->range);
  TsTime wait = pause->range.start - pause->requested;

  g_array_append_val (tally->pauses, length);
  if (pause->requested != TS_TIME_NONE)
    g_array_append_val (tally->waits, wait);
  if (!pause->has_stats)
    return;

  generation->collections++;
  generation->total += length;
  generation->longest = MAX (generation->longest, length);
  generation->copied += pause->copied;
  generation->max_slop = MAX (generation->max_slop, pause->slop);
  if (pause->n_threads > 1)
    {
      generation->parallel++;
      ts_copying_add (&tally->parallel, pause);
    }
}

/* Returns how much of the range the lane's collections cover. @tally may be NULL. */
static TsTime
add_lane (Tally *tally, const TsScope *scope, const TsLane *lane)
{
  TsRange range = ts_scope_range_of (scope, lane);
  gsize first = ts_array_count_before (&lane->pauses, range.start, 0);
  gsize end = ts_array_count_before (&lane->pauses, range.end, first);
  TsTime covered = 0;

  for (gsize i = first > 0 ? first - 1 : 0; i < MIN (end + 1, lane->pauses.length); i++)
    {
      const TsPause *pause = ts_array_at (&lane->pauses, i);
      TsRange wait = { ts_pause_with_wait (pause).start, pause->range.start };

      if (!ts_snapshot_is_collection (scope->snapshot, pause))
        continue;
      covered += ts_range_length (ts_range_clamp (pause->range, range));
      if (tally == NULL)
        continue;
      ts_time_accumulate (&tally->waited, ts_range_length (ts_range_clamp (wait, range)));
      if (i >= first && i < end)
        add_pause (tally, pause);
    }
  return covered;
}

static TsDistribution
measure_syncs (const TsScope *scope)
{
  g_autoptr (GArray) syncs = ts_nonmoving_list_syncs (scope->snapshot);
  g_autofree TsTime *lengths = g_new (TsTime, syncs->len);
  gsize n_lengths = 0;

  for (guint i = 0; i < syncs->len; i++)
    if (ts_range_contains (scope->range, g_array_index (syncs, TsRange, i).start))
      lengths[n_lengths++] = ts_range_length (g_array_index (syncs, TsRange, i));
  return ts_distribution_of (lengths, n_lengths);
}

static guint
count_generations (const TsSnapshot *snapshot, const Tally *tally)
{
  const TsEvent *settings = ts_snapshot_find_metadata (snapshot, TS_EVENT_HEAP_SETTINGS);
  guint64 count = settings != NULL ? ts_event_get (settings, "generations").number : 0;

  for (guint i = 0; i < MAX_GENERATIONS; i++)
    if (tally->generations[i].collections > 0)
      count = MAX (count, i + 1);
  return MIN (count, MAX_GENERATIONS);
}

static const TsColumnSpec generation_columns[] = {
  { "generation", N_ ("Gen"), TS_UNIT_ID, N_ ("Its number; 0 is the youngest") },
  { "collections", N_ ("Collections"), TS_UNIT_COUNT,
    N_ ("Those in which it was the oldest collected") },
  { "parallel", N_ ("Parallel"), TS_UNIT_COUNT, N_ ("How many of them were parallel") },
  { "total_ns", N_ ("Total"), TS_UNIT_DURATION, N_ ("Their pauses together") },
  { "mean_ns", N_ ("Mean"), TS_UNIT_DURATION, N_ ("Their mean pause") },
  { "max_ns", N_ ("Longest"), TS_UNIT_DURATION, N_ ("Their longest pause") },
  { "bytes_copied", N_ ("Copied"), TS_UNIT_BYTES, N_ ("What they copied") },
};

static TsTable *
tabulate_generations (const Tally *tally, guint n_generations)
{
  TsTable *table = ts_table_new (generation_columns, G_N_ELEMENTS (generation_columns));

  for (guint i = 0; i < n_generations; i++)
    {
      const Generation *each = &tally->generations[i];
      gboolean ran = each->collections > 0;

      ts_table_add_row (table,
                        (TsCell[]){ { i },
                                    { each->collections },
                                    { each->parallel },
                                    { (TsTime) each->total },
                                    { ran ? (TsTime) each->total / each->collections : TS_NULL },
                                    { ran ? each->longest : TS_NULL },
                                    { (gint64) each->copied } });
    }
  return table;
}

/* The processes of a merged log collect apart. Their time in GC is the share that they spent there
 * together, of the log's elapsed time. */
static TsTime
scale_to_span (const TsScope *scope, TsTime covered)
{
  const GPtrArray *extents = scope->snapshot->extents;
  TsRange span = ts_scope_span (scope);
  double elapsed = 0;

  if (ts_snapshot_n_processes (scope->snapshot) == 1)
    return MIN (covered, ts_range_length (span));
  for (guint i = 0; i < extents->len; i++)
    elapsed += (double) ts_range_length (
        ts_range_clamp (((const TsExtent *) extents->pdata[i])->span, span));
  return (TsTime) (MIN ((double) covered / MAX (elapsed, 1), 1) * (double) ts_range_length (span));
}

static TsTime
add_lanes (Tally *tally, const TsScope *scope)
{
  TsTime covered = 0;

  for (guint i = 0; i < ts_snapshot_n_lanes (scope->snapshot); i++)
    ts_time_accumulate (&covered, add_lane (tally, scope, &scope->snapshot->lanes[i]));
  return scale_to_span (scope, covered);
}

TsTime
ts_gc_elapsed (const TsScope *scope)
{
  return add_lanes (NULL, scope);
}

TsGcStats
ts_gc_stats (const TsScope *scope)
{
  const TsSnapshot *snapshot = scope->snapshot;
  g_autoptr (GArray) pauses = g_array_new (FALSE, FALSE, sizeof (TsTime));
  g_autoptr (GArray) waits = g_array_new (FALSE, FALSE, sizeof (TsTime));
  Tally tally = { .pauses = pauses, .waits = waits };
  TsGcStats stats = { .max_slop = TS_NULL };
  guint64 copied = 0;
  guint n_generations;

  stats.elapsed = add_lanes (&tally, scope);
  stats.pauses = ts_distribution_of ((TsTime *) pauses->data, pauses->len);
  stats.waits = ts_distribution_of ((TsTime *) waits->data, waits->len);
  stats.waited = tally.waited;
  stats.syncs = measure_syncs (scope);
  stats.work_balance = ts_copying_balance (&tally.parallel, snapshot->n_caps);

  n_generations = count_generations (snapshot, &tally);
  stats.generations = tabulate_generations (&tally, n_generations);
  for (guint i = 0; i < n_generations; i++)
    copied += tally.generations[i].copied;
  stats.bytes_copied = n_generations > 0 || ts_snapshot_has (snapshot, TS_EVENT_GC_STATS)
                           ? (gint64) copied
                           : TS_NULL;
  if (n_generations > 0 && tally.generations[n_generations - 1].collections > 0)
    stats.max_slop = (gint64) tally.generations[n_generations - 1].max_slop;
  return stats;
}

void
ts_gc_stats_clear (TsGcStats *stats)
{
  g_clear_pointer (&stats->generations, ts_table_unref);
}

TS_TABLE_BUILDER (build_generations)
{
  g_auto (TsGcStats) stats = ts_gc_stats (scope);

  return ts_table_ref (stats.generations);
}

const TsTableSpec ts_generations_table = {
  .name = "generations",
  .summary = N_ ("The collections of each generation, as in “stats”"),
  TS_COLUMNS (generation_columns),
  .needs = TS_NEEDS_GC_EVENTS,
  .ignores_filter = TRUE,
  .build = build_generations,
};

TS_TABLE_BUILDER (build_percentiles)
{
  g_auto (TsGcStats) stats = ts_gc_stats (scope);
  TsTable *table = ts_table_new (ts_distribution_columns, G_N_ELEMENTS (ts_distribution_columns));

  if (!ts_gc_was_recorded (scope->snapshot))
    return table;
  ts_distribution_add_row (table, "pause", stats.pauses);
  ts_distribution_add_row (table, "wait", stats.waits);
  if (stats.syncs.count > 0)
    ts_distribution_add_row (table, "sync", stats.syncs);
  return table;
}

const TsTableSpec ts_gc_percentiles_table = {
  .name = "gc-percentiles",
  .summary = N_ ("Percentiles of the pauses, and of the waits for them to start"),
  TS_COLUMNS (ts_distribution_columns),
  .needs = TS_NEEDS_GC_EVENTS,
  .ignores_filter = TRUE,
  .command = "gc --percentiles",
  .build = build_percentiles,
};
