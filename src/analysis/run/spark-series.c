#include "analysis/run/spark-series.h"

#define SLOTS 122
#define DIGIT_BITS 11
#define DIGIT_MASK ((1U << DIGIT_BITS) - 1)
#define N_DIGITS 3
#define N_CHANGES 3
#define FIRST_WAIT (TS_N_SPARK_COUNTERS * N_CHANGES)

G_STATIC_ASSERT (FIRST_WAIT + N_DIGITS <= 1 << (16 - DIGIT_BITS));

/* A slot is a code and a digit, by which time moves on. Below FIRST_WAIT the code is a counter and
 * a change of the pool. From there on it only says how far to shift the digit. */
typedef struct
{
  TsSparkCounts before;
  guint length;
  guint16 slots[SLOTS];
} Leaf;

typedef struct
{
  gsize n_leaves; /* that it has entered */
  guint slot;     /* the next in the last of those */
  TsTime offset;  /* from that leaf's start to the slot before */
  TsSparkCounts totals;
} Position;

TsSparkSeries
ts_spark_series_empty (void)
{
  return (TsSparkSeries){ TS_ARRAY_OF (Leaf), TS_ARRAY_OF (TsTime), ts_gauge_empty () };
}

static inline void
apply_step (TsSparkCounts *totals, guint counter, int pool_change)
{
  totals->of[counter] += counter != TS_SPARKS_POOL;
  totals->of[TS_SPARKS_POOL] += pool_change;
}

static Leaf *
add_leaf (TsSparkSeries *series, TsArena *arena, TsTime time)
{
  Leaf *leaf;

  if (series->leaves.length > 0)
    ts_gauge_append (&series->peaks, arena, (TsSample){ time, (guint64) series->last_peak });
  *(TsTime *) ts_array_append (&series->starts, arena) = time;
  leaf = ts_array_append (&series->leaves, arena);
  leaf->before = series->totals;
  series->last_time = time;
  series->last_peak = MAX (series->totals.of[TS_SPARKS_POOL], 0);
  return leaf;
}

void
ts_spark_series_step (TsSparkSeries *series, TsArena *arena, TsTime time, TsSparkCounter counter,
                      int pool_change)
{
  gsize n_leaves = series->leaves.length;
  Leaf *leaf = n_leaves > 0 ? ts_array_at (&series->leaves, n_leaves - 1) : NULL;
  guint64 wait = time - series->last_time;

  if (leaf == NULL || leaf->length + N_DIGITS > SLOTS || wait >> N_DIGITS * DIGIT_BITS != 0)
    {
      leaf = add_leaf (series, arena, time);
      wait = 0;
    }
  for (guint place = 1; wait >> place * DIGIT_BITS != 0; place++)
    leaf->slots[leaf->length++] =
        (FIRST_WAIT + place) << DIGIT_BITS | (wait >> place * DIGIT_BITS & DIGIT_MASK);
  leaf->slots[leaf->length++] =
      (counter * N_CHANGES + pool_change + 1) << DIGIT_BITS | (wait & DIGIT_MASK);
  series->last_time = time;
  apply_step (&series->totals, counter, pool_change);
  series->last_peak = MAX (series->last_peak, series->totals.of[TS_SPARKS_POOL]);
}

void
ts_spark_series_set_pool (TsSparkSeries *series, TsArena *arena, TsTime time, gint64 size,
                          gint64 n_discarded)
{
  if (series->totals.of[TS_SPARKS_POOL] == size && n_discarded == 0)
    return;
  series->totals.of[TS_SPARKS_POOL] = size;
  series->totals.of[TS_SPARKS_GCD] += n_discarded;
  add_leaf (series, arena, time);
}

/* Takes the steps of the current leaf that are earlier than @time, and returns the pool's peak. */
static gint64
scan_leaf (const TsSparkSeries *series, Position *position, TsTime time)
{
  gint64 peak = position->totals.of[TS_SPARKS_POOL];
  const Leaf *leaf;
  TsTime start;

  if (position->n_leaves == 0)
    return peak;
  leaf = ts_array_at (&series->leaves, position->n_leaves - 1);
  start = ts_array_time_at (&series->starts, position->n_leaves - 1);
  for (; position->slot < leaf->length; position->slot++)
    {
      guint code = leaf->slots[position->slot] >> DIGIT_BITS;
      TsTime digit = leaf->slots[position->slot] & DIGIT_MASK;
      TsTime offset =
          position->offset + (digit << (MAX (code, FIRST_WAIT) - FIRST_WAIT) * DIGIT_BITS);

      if (start + offset >= time)
        break;
      position->offset = offset;
      if (code < FIRST_WAIT)
        apply_step (&position->totals, code / N_CHANGES, (int) (code % N_CHANGES) - 1);
      peak = MAX (peak, position->totals.of[TS_SPARKS_POOL]);
    }
  return peak;
}

/* Returns the pool's peak on the way. */
static gint64
advance (const TsSparkSeries *series, Position *position, TsTime time)
{
  gsize n_leaves = ts_array_count_before (&series->starts, time, position->n_leaves);
  gint64 peak = scan_leaf (series, position, time);

  if (n_leaves > position->n_leaves)
    {
      gint64 between = (gint64) ts_gauge_peak (&series->peaks, position->n_leaves, n_leaves - 1);
      const Leaf *leaf = ts_array_at (&series->leaves, n_leaves - 1);
      gint64 last;

      *position = (Position){ n_leaves, .totals = leaf->before };
      last = scan_leaf (series, position, time);
      peak = MAX (peak, MAX (between, last));
    }
  return peak;
}

/* A thief can log a steal before the victim logs the creation, so a pool may dip below zero. */
TsSparkCounts
ts_spark_series_before (const TsSparkSeries *series, TsTime time)
{
  Position position = { 0 };

  advance (series, &position, time);
  position.totals.of[TS_SPARKS_POOL] = MAX (position.totals.of[TS_SPARKS_POOL], 0);
  return position.totals;
}

void
ts_spark_series_columns (const TsSparkSeries *series, const TsTime *edges, guint n_columns,
                         TsSparkCounts *columns)
{
  Position position = { 0 };

  advance (series, &position, edges[0]);
  for (guint i = 0; i < n_columns; i++)
    {
      TsSparkCounts before = position.totals;
      gint64 peak = advance (series, &position, edges[i + 1]);

      for (guint counter = 0; counter < TS_SPARKS_POOL; counter++)
        columns[i].of[counter] = position.totals.of[counter] - before.of[counter];
      columns[i].of[TS_SPARKS_POOL] = MAX (peak, 0);
    }
}
