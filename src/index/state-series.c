/* A series is a row of leaves. Each leaf has the total time in every state before it, and then the
 * lengths of up to 100 intervals, in 16-bit slots. To find the totals at a time, a search of the
 * leaves' start times picks the leaf, and a scan of its slots adds the remainder. */
#include "index/state-series.h"

#include "base/hot.h"

#define SLOTS 104
#define DIGIT_BITS 11
#define DIGIT_MASK ((1U << DIGIT_BITS) - 1)
#define N_DIGITS 3
#define BATCH 64

/* A slot is a state (3 bits), a place (2) and a digit (11), and says that the state lasts for digit
 * << (11 * place) nanoseconds. An interval is a slot with place 0, and then one for each higher
 * digit of its length that is not zero. The last interval of a full leaf is a single slot with
 * place 3, which lasts until the next leaf starts. */
typedef struct
{
  TsTime before[TS_N_CAP_STATES - 1]; /* but for idling, which is the rest of the time since 0 */
  guint16 slots[SLOTS];
} Leaf;

static inline guint16
slot_new (guint state, guint place, guint64 digit)
{
  return state << 13 | place << DIGIT_BITS | (digit & DIGIT_MASK);
}

static inline guint
slot_state (guint16 slot)
{
  return slot >> 13;
}

static inline guint
slot_place (guint16 slot)
{
  return slot >> DIGIT_BITS & 3;
}

static inline TsTime
slot_length (guint16 slot)
{
  static const guint8 shifts[4] = { 0, DIGIT_BITS, 2 * DIGIT_BITS, 62 };

  return (TsTime) (slot & DIGIT_MASK) << shifts[slot_place (slot)];
}

TsStateSeries
ts_state_series_empty (void)
{
  return (TsStateSeries){ .starts = TS_ARRAY_OF (TsTime),
                          .leaves = TS_ARRAY_OF (Leaf),
                          .known_until = TS_TIME_MAX,
                          .state = TS_CAP_IDLE };
}

static Leaf *
open_leaf (TsStateSeries *series, TsArena *arena, TsTime start)
{
  Leaf *leaf = ts_array_append (&series->leaves, arena);

  *(TsTime *) ts_array_append (&series->starts, arena) = start;
  memcpy (leaf->before, series->totals.ns + 1, sizeof leaf->before);
  return leaf;
}

TS_HOT void
ts_state_series_append (TsStateSeries *series, TsArena *arena, const TsTime *times,
                        const guint8 *states, guint n_changes)
{
  guint used = series->slots_used;
  guint state = series->state;
  TsTime since = series->last_change;
  Leaf *leaf;

  if (n_changes == 0)
    return;
  leaf = series->leaves.length > 0 ? ts_array_at (&series->leaves, series->leaves.length - 1)
                                   : open_leaf (series, arena, 0);

  for (guint i = 0; i < n_changes; i++)
    {
      guint64 length = times[i] - since;

      series->totals.ns[state] += (TsTime) length;
      if (G_UNLIKELY (used + N_DIGITS >= SLOTS || length >> N_DIGITS * DIGIT_BITS != 0))
        {
          leaf->slots[used] = slot_new (state, N_DIGITS, 1);
          leaf = open_leaf (series, arena, times[i]);
          used = 0;
        }
      else
        {
          leaf->slots[used++] = slot_new (state, 0, length);
          leaf->slots[used] = slot_new (state, 1, length >> DIGIT_BITS);
          used += (length >> DIGIT_BITS & DIGIT_MASK) != 0;
          leaf->slots[used] = slot_new (state, 2, length >> 2 * DIGIT_BITS);
          used += length >> 2 * DIGIT_BITS != 0;
        }
      since = times[i];
      state = states[i];
    }
  series->slots_used = used;
  series->last_change = since;
  series->state = state;
}

/* A place within a leaf. Neighbouring pixels often share a leaf, and carry on from here. */
typedef struct
{
  const Leaf *leaf;
  guint slot;
  TsTime time;
  TsCapTimes totals;
} Position;

static inline TsCapTimes
advance (Position *position, const Leaf *leaf, TsTime start, TsTime time)
{
  TsCapTimes totals;
  TsTime left;
  guint slot;

  if (position->leaf != leaf)
    {
      *position = (Position){ leaf, 0, start, { { start } } };
      for (guint state = 1; state < TS_N_CAP_STATES; state++)
        {
          position->totals.ns[state] = leaf->before[state - 1];
          position->totals.ns[TS_CAP_IDLE] -= leaf->before[state - 1];
        }
    }
  left = time - position->time;
  for (slot = position->slot; slot_length (leaf->slots[slot]) <= left; slot++)
    {
      position->totals.ns[slot_state (leaf->slots[slot])] += slot_length (leaf->slots[slot]);
      left -= slot_length (leaf->slots[slot]);
    }
  position->slot = slot;
  position->time = time - left;
  totals = position->totals;
  totals.ns[slot_state (leaf->slots[slot])] += left;
  return totals;
}

static TsCapTimes
totals_after_last_change (const TsStateSeries *series, TsTime time)
{
  TsTime known = CLAMP (series->known_until, series->last_change, time);
  TsCapTimes totals = series->totals;

  totals.ns[series->state] += known - series->last_change;
  totals.ns[TS_CAP_UNKNOWN] += time - known;
  return totals;
}

static void
sum_columns (const TsStateSeries *series, const TsTime *edges, guint n_columns, TsCapTimes *columns)
{
  Position position = { 0 };
  TsCapTimes previous = { { 0 } };
  gsize started = 0;

  /* Finding a batch of leaves before reading any lets their cache misses overlap. */
  for (guint first = 0; first <= n_columns; first += BATCH)
    {
      guint n = MIN (BATCH, n_columns + 1 - first);
      const Leaf *leaves[BATCH];
      TsTime starts[BATCH];

      for (guint i = 0; i < n; i++)
        {
          leaves[i] = NULL;
          if (edges[first + i] >= series->last_change)
            continue;
          started = ts_array_count_before (&series->starts, edges[first + i] + 1, started);
          leaves[i] = ts_array_at (&series->leaves, started - 1);
          starts[i] = ts_array_time_at (&series->starts, started - 1);
          for (gsize line = 0; line < sizeof (Leaf); line += 64)
            ts_prefetch ((const char *) leaves[i] + line);
        }
      for (guint i = 0; i < n; i++)
        {
          guint edge = first + i;
          TsCapTimes totals = leaves[i] != NULL
                                  ? advance (&position, leaves[i], starts[i], edges[edge])
                                  : totals_after_last_change (series, edges[edge]);

          for (guint state = 0; edge > 0 && state < TS_N_CAP_STATES; state++)
            columns[edge - 1].ns[state] = totals.ns[state] - previous.ns[state];
          previous = totals;
        }
    }
}

void
ts_state_series_columns (const TsStateSeries *series, const TsTime *edges, guint n_columns,
                         TsCapTimes *columns)
{
  sum_columns (series, edges, n_columns, columns);
  for (guint i = 0; i < n_columns && edges[i] < series->known_from; i++)
    {
      TsTime known = MIN (series->known_from, edges[i + 1]);

      sum_columns (series, (TsTime[]){ known, edges[i + 1] }, 1, &columns[i]);
      columns[i].ns[TS_CAP_UNKNOWN] += known - edges[i];
    }
}

TsCapTimes
ts_state_series_sum (const TsStateSeries *series, TsRange range)
{
  TsCapTimes sum;

  ts_state_series_columns (series, (TsTime[]){ range.start, range.end }, 1, &sum);
  return sum;
}

static inline TsStateInterval
read_interval (TsStateReader *reader)
{
  const TsStateSeries *series = reader->series;
  TsStateInterval interval = { { reader->time, reader->time }, slot_state (*reader->slot) };

  if (slot_place (*reader->slot) == N_DIGITS)
    {
      interval.range.end = ts_array_time_at (&series->starts, reader->n_started);
      reader->slot = NULL;
    }
  else
    do
      interval.range.end += slot_length (*reader->slot++);
    while (interval.range.end < series->last_change && slot_place (*reader->slot) % N_DIGITS != 0);
  reader->time = interval.range.end;
  return interval;
}

static inline TsStateInterval
find_interval (TsStateReader *reader, TsTime time)
{
  const TsStateSeries *series = reader->series;
  TsTime known = MAX (series->known_until, series->last_change);
  TsStateInterval interval = { 0 };

  if (time >= known)
    return (TsStateInterval){ { known, TS_TIME_MAX }, TS_CAP_UNKNOWN };
  if (time >= series->last_change)
    return (TsStateInterval){ { series->last_change, known }, series->state };
  while (interval.range.end <= time)
    {
      if (reader->slot == NULL || time < reader->time)
        {
          reader->n_started = ts_array_count_before (&series->starts, time + 1, 0);
          reader->time = ts_array_time_at (&series->starts, reader->n_started - 1);
          reader->slot =
              ((const Leaf *) ts_array_at (&series->leaves, reader->n_started - 1))->slots;
        }
      interval = read_interval (reader);
    }
  return interval;
}

TsStateInterval
ts_state_reader_at (TsStateReader *reader, TsTime time)
{
  TsTime known_from = reader->series->known_from;
  TsStateInterval interval;

  if (known_from > 0 && time < known_from)
    return (TsStateInterval){ { 0, known_from }, TS_CAP_UNKNOWN };
  interval = find_interval (reader, time);
  interval.range.start = MAX (interval.range.start, known_from);
  return interval;
}

TsStateInterval
ts_state_series_interval_at (const TsStateSeries *series, TsTime time)
{
  return ts_state_reader_at (&(TsStateReader){ series }, time);
}
