#include "analysis/spans/span-lengths.h"

#include <math.h>

#include "base/order.h"

#define N_GROUPS (TS_OTHER_SPANS + 1)
#define KEYS_PER_LEVEL (TS_N_SPAN_DEPTHS * N_GROUPS)
#define N_KEYS ((TS_MAX_SPAN_LEVELS + 1) * KEYS_PER_LEVEL)
#define LEFT_OUT G_MAXUINT16
#define MOST_PER_DECADE 8

static void
choose_levels (TsSpanLengths *self, const TsSpans *spans, const TsScope *scope)
{
  TsRange bounds = { TS_TIME_MAX, 1 };
  guint n_decades;

  for (guint32 i = 0; i < spans->spans->len; i++)
    {
      const TsSpan *span = ts_spans_at (spans, i);
      TsTime length = MAX (ts_range_length (span->range), 1);

      if (span->kind == TS_SPAN_MATCHED && ts_span_is_in (span, scope))
        bounds = ts_range_hull (bounds, (TsRange){ length, length });
    }
  self->first_decade = (guint) log10 ((double) MIN (bounds.start, bounds.end));
  n_decades = (guint) log10 ((double) bounds.end) + 1 - self->first_decade;
  self->levels_per_decade = MIN (TS_MAX_SPAN_LEVELS / n_decades, MOST_PER_DECADE);
  self->n_levels = n_decades * self->levels_per_decade;
}

static guint
key_of (const TsSpanLengths *self, const TsSpans *spans, const TsSpanGroups *groups,
        const TsSpan *span)
{
  double decades = log10 ((double) MAX (ts_range_length (span->range), 1)) - self->first_decade;
  const TsSpan *outer = span;
  guint depth = 0;

  if (span->kind != TS_SPAN_MATCHED)
    return self->n_levels * KEYS_PER_LEVEL + TS_OTHER_SPANS;
  while (depth < TS_N_SPAN_DEPTHS - 1 && (outer = ts_span_find_holder (spans, outer)) != NULL)
    depth++;
  return MIN ((guint) (decades * self->levels_per_decade), self->n_levels - 1) * KEYS_PER_LEVEL
         + depth * N_GROUPS + groups->of_name[span->name];
}

static int
compare_starts (gconstpointer a, gconstpointer b, gpointer spans)
{
  return TS_COMPARE (ts_spans_at (spans, *(const guint32 *) a)->range.start,
                     ts_spans_at (spans, *(const guint32 *) b)->range.start);
}

static void
add_series (TsSpanLengths *self, const TsSpans *spans, guint key, guint32 first, guint32 end)
{
  TsSpanSeries series = { .starts = self->starts + first,
                          .spans = self->spans + first,
                          .count = end - first,
                          .group = key % N_GROUPS,
                          .level = key / KEYS_PER_LEVEL,
                          .depth = key % KEYS_PER_LEVEL / N_GROUPS };

  /* The STOPs that have no START come last among the spans. */
  if (series.level == self->n_levels)
    g_qsort_with_data (series.spans, (int) series.count, sizeof (guint32), compare_starts,
                       (gpointer) spans);
  for (guint32 i = first; i < end; i++)
    {
      TsRange range = ts_spans_at (spans, self->spans[i])->range;

      self->starts[i] = range.start;
      series.longest = MAX (series.longest, ts_range_length (range));
    }
  g_array_append_val (self->series, series);
}

TsSpanLengths *
ts_span_lengths_new (const TsSpans *spans, const TsSpanGroups *groups, const TsScope *scope)
{
  TsSpanLengths *self = g_new0 (TsSpanLengths, 1);
  guint32 n_spans = spans->spans->len;
  g_autofree guint16 *keys = g_new (guint16, n_spans);
  guint32 places[N_KEYS + 1] = { 0 };

  choose_levels (self, spans, scope);
  for (guint32 i = 0; i < n_spans; i++)
    {
      const TsSpan *span = ts_spans_at (spans, i);

      keys[i] = ts_span_is_in (span, scope) ? key_of (self, spans, groups, span) : LEFT_OUT;
      if (keys[i] != LEFT_OUT)
        places[keys[i] + 1]++;
    }
  for (guint key = 0; key < N_KEYS; key++)
    places[key + 1] += places[key];
  self->series = g_array_new (FALSE, FALSE, sizeof (TsSpanSeries));
  self->starts = g_new (TsTime, places[N_KEYS] + 1);
  self->spans = g_new0 (guint32, places[N_KEYS] + 1);
  self->size = places[N_KEYS] * (sizeof (TsTime) + sizeof (guint32));
  for (guint32 i = 0; i < n_spans; i++)
    if (keys[i] != LEFT_OUT)
      self->spans[places[keys[i]]++] = i;
  for (guint32 key = 0, first = 0; key < N_KEYS; first = places[key++])
    if (places[key] > first)
      add_series (self, spans, key, first, places[key]);
  return self;
}

void
ts_span_lengths_free (TsSpanLengths *lengths)
{
  g_array_unref (lengths->series);
  g_free (lengths->starts);
  g_free (lengths->spans);
  g_free (lengths);
}

guint32
ts_span_series_count_before (const TsSpanSeries *series, TsTime time, guint32 known)
{
  gsize low = known;
  gsize step = 1;

  for (; low + step <= series->count && series->starts[low + step - 1] < time; step *= 2)
    low += step;
  for (step /= 2; step > 0; step /= 2)
    if (low + step <= series->count && series->starts[low + step - 1] < time)
      low += step;
  return low;
}

gsize
ts_span_lengths_count_starts (const TsSpanLengths *lengths, TsRange range, guint deepest)
{
  gsize count = 0;

  for (guint i = 0; i < lengths->series->len; i++)
    {
      const TsSpanSeries *series = &g_array_index (lengths->series, TsSpanSeries, i);
      guint32 first = ts_span_series_count_before (series, range.start, 0);

      if (series->depth <= deepest)
        count += ts_span_series_count_before (series, range.end, first) - first;
    }
  return count;
}

gboolean
ts_span_lengths_list (const TsSpanLengths *lengths, const TsSpans *spans, TsRange range,
                      gsize limit, GArray *found)
{
  for (guint i = 0; i < lengths->series->len; i++)
    {
      const TsSpanSeries *series = &g_array_index (lengths->series, TsSpanSeries, i);
      guint32 first = ts_span_series_count_before (series, range.start - series->longest, 0);

      /* The latest are the likeliest to reach into the range. */
      for (guint32 k = ts_span_series_count_before (series, range.end, first); k-- > first;)
        {
          if (limit-- == 0)
            return FALSE;
          if (series->starts[k] >= range.start
              || ts_spans_at (spans, series->spans[k])->range.end > range.start)
            g_array_append_vals (found, &series->spans[k], 1);
        }
    }
  return TRUE;
}
