#include "index/count-series.h"

#include "base/hot.h"

#define SLOTS 252
#define DIGIT_BITS 11
#define DIGIT_MASK ((1U << DIGIT_BITS) - 1)
#define NONE TS_THREAD_FINISHED
#define N_PLACES (TS_N_THREAD_STATES + 1)

/* The thread-nanoseconds of a state up to time t are count * t - moment, modulo 2^64, where the
 * moment sums the times at which threads entered it less the times at which they left. */
typedef struct
{
  guint32 counts[N_PLACES];
  guint16 slots[SLOTS + 2];
  TsThreadTimes moments;
} Leaf;

/* A slot is a code (5 bits) and a digit (11): time moves on by the digit, shifted, and then a
 * thread changes state. A change without a code of its own is two, by way of running. */
enum
{
  CODE_WAIT_1,
  CODE_WAIT_2, /* no change: higher digits of the time */
  CODE_END,    /* lasts until the next leaf */
  FIRST_CHANGE_CODE
};

typedef struct
{
  guint8 from;
  guint8 to;
  guint8 shift;
} Meaning;

static Meaning meanings[32] = { { NONE, NONE, DIGIT_BITS },
                                { NONE, NONE, 2 * DIGIT_BITS },
                                { NONE, NONE, 0 } };
static guint8 codes[N_PLACES][16]; /* by from and to; 0 if there is none */

static void
assign_codes (void)
{
  guint code = FIRST_CHANGE_CODE;

  for (guint from = 0; from < N_PLACES; from++)
    for (guint to = 0; to < N_PLACES; to++)
      if (from != to
          && (from == TS_THREAD_RUNNING || to == TS_THREAD_RUNNING
              || (to == TS_THREAD_RUNNABLE && from != TS_THREAD_BLOCKED_OTHER
                  && from != TS_THREAD_UNKNOWN && from != TS_THREAD_FOREIGN)))
        {
          g_assert (code < G_N_ELEMENTS (meanings));
          meanings[code] = (Meaning){ from, to, 0 };
          codes[from][to] = code++;
        }
}

TsCountSeries
ts_count_series_empty (void)
{
  static gsize ready;

  if (g_once_init_enter (&ready))
    {
      assign_codes ();
      g_once_init_leave (&ready, 1);
    }
  return (TsCountSeries){ .starts = TS_ARRAY_OF (TsTime), .leaves = TS_ARRAY_OF (Leaf) };
}

static inline guint16
slot_new (guint code, guint64 digit)
{
  return code << DIGIT_BITS | (digit & DIGIT_MASK);
}

static inline void
apply (guint32 *counts, TsThreadTimes *moments, guint from, guint to, TsTime time)
{
  counts[from]--;
  counts[to]++;
  moments->ns[from] -= time;
  moments->ns[to] += time;
}

static Leaf *
open_leaf (TsCountSeries *series, TsArena *arena, TsTime start)
{
  Leaf *leaf = ts_array_append (&series->leaves, arena);

  *(TsTime *) ts_array_append (&series->starts, arena) = start;
  memcpy (leaf->counts, series->counts, sizeof leaf->counts);
  leaf->moments = series->moments;
  return leaf;
}

TS_HOT void
ts_count_series_append (TsCountSeries *series, TsArena *arena, const TsThreadChange *changes,
                        guint n_changes)
{
  Leaf *leaf =
      series->leaves.length > 0 ? ts_array_at (&series->leaves, series->leaves.length - 1) : NULL;
  guint used = series->slots_used;
  TsTime since = series->last_change;

  for (guint i = 0; i < n_changes; i++)
    {
      TsThreadChange change = changes[i];
      guint64 wait = change.time - since;
      guint code = codes[change.from][change.to];

      apply (series->counts, &series->moments, change.from, change.to, change.time);
      since = change.time;
      if (G_UNLIKELY (leaf == NULL || used + 3 > SLOTS || wait >> 3 * DIGIT_BITS != 0))
        {
          if (leaf != NULL)
            leaf->slots[used] = slot_new (CODE_END, 0);
          leaf = open_leaf (series, arena, since);
          used = 0;
          continue;
        }
      leaf->slots[used] = slot_new (CODE_WAIT_2, wait >> 2 * DIGIT_BITS);
      used += wait >> 2 * DIGIT_BITS != 0;
      leaf->slots[used] = slot_new (CODE_WAIT_1, wait >> DIGIT_BITS);
      used += (wait >> DIGIT_BITS & DIGIT_MASK) != 0;
      if (G_UNLIKELY (code == 0))
        {
          leaf->slots[used++] = slot_new (codes[change.from][TS_THREAD_RUNNING], wait);
          code = codes[TS_THREAD_RUNNING][change.to];
          wait = 0;
        }
      leaf->slots[used++] = slot_new (code, wait);
    }
  if (leaf != NULL)
    leaf->slots[used] = slot_new (CODE_END, 0);
  series->slots_used = used;
  series->last_change = since;
}

/* A place within a leaf. Neighbouring pixels often share a leaf, and carry on from here. */
typedef struct
{
  gsize started; /* leaves */
  const guint16 *slot;
  TsTime time;
  guint32 counts[N_PLACES];
  TsThreadTimes moments;
} Position;

static void
advance (Position *position, const TsCountSeries *series, TsTime time)
{
  gsize started = ts_array_count_before (&series->starts, time + 1, position->started);

  if (started == 0)
    return;
  if (started != position->started)
    {
      const Leaf *leaf = ts_array_at (&series->leaves, started - 1);

      *position = (Position){
        started, leaf->slots, ts_array_time_at (&series->starts, started - 1), { 0 }, leaf->moments
      };
      memcpy (position->counts, leaf->counts, sizeof leaf->counts);
    }
  for (; *position->slot >> DIGIT_BITS != CODE_END; position->slot++)
    {
      Meaning meaning = meanings[*position->slot >> DIGIT_BITS];
      TsTime next = position->time + ((TsTime) (*position->slot & DIGIT_MASK) << meaning.shift);

      if (next > time)
        break;
      position->time = next;
      apply (position->counts, &position->moments, meaning.from, meaning.to, next);
    }
}

void
ts_count_series_columns (const TsCountSeries *series, const TsTime *edges, guint n_columns,
                         TsThreadTimes *columns)
{
  TsThreadTimes previous = { { 0 } };
  Position position = { 0 };

  for (guint edge = 0; edge <= n_columns; edge++)
    {
      advance (&position, series, edges[edge]);
#pragma GCC unroll 11
      for (guint state = 0; state < TS_N_THREAD_STATES; state++)
        {
          guint64 total =
              position.counts[state] * (guint64) edges[edge] - position.moments.ns[state];

          if (edge > 0)
            columns[edge - 1].ns[state] = total - previous.ns[state];
          previous.ns[state] = total;
        }
    }
}

TsThreadTimes
ts_count_series_sum (const TsCountSeries *series, TsRange range)
{
  TsThreadTimes sum = { { 0 } };

  ts_count_series_columns (series, (TsTime[]){ range.start, range.end }, 1, &sum);
  return sum;
}
