#include "render/timeline/samples.h"

#define MAX_TOTALS 4
#define FEW_PER_COLUMN 8 /* reading this many samples costs less than searching among them */

typedef struct
{
  TsTime time;
  guint64 totals[];
} Totals;

/* The interval between two samples, in which each total is base + slope × time. The base stays an
 * integer, because in a double a narrow column's growth would be lost beside a total of a
 * terabyte. */
typedef struct
{
  gsize n_before;
  TsRange range;
  guint64 base[MAX_TOTALS];
  double slope[MAX_TOTALS];
} Interval;

static void
find_interval (Interval *interval, const TsArray *samples, gboolean is_from_zero,
               const guint *positions, guint n_totals, TsTime time)
{
  gsize n_before = ts_array_count_before (samples, time + 1, interval->n_before);
  const Totals *before = n_before > 0 ? ts_array_at (samples, n_before - 1) : NULL;
  const Totals *after = n_before < samples->length ? ts_array_at (samples, n_before) : NULL;

  interval->n_before = n_before;
  interval->range =
      (TsRange){ before != NULL ? before->time : 0, after != NULL ? after->time : G_MAXINT64 };
  for (guint i = 0; i < n_totals; i++)
    {
      guint64 end = after != NULL ? after->totals[positions[i]] : 0;

      interval->base[i] = before != NULL ? before->totals[positions[i]] : is_from_zero ? 0 : end;
      interval->slope[i] =
          end > interval->base[i]
              ? (double) (end - interval->base[i]) / (double) ts_range_length (interval->range)
              : 0;
    }
}

void
ts_samples_add_rates (const TsFrame *frame, const TsArray *samples, gboolean is_from_zero,
                      const guint *positions, guint n_totals, double *values)
{
  Interval interval = { 0 };

  g_return_if_fail (n_totals <= MAX_TOTALS);
  if (samples->length == 0)
    return;
  find_interval (&interval, samples, is_from_zero, positions, n_totals, frame->edges[0]);
  for (guint column = 0; column < frame->n_columns; column++, values += n_totals)
    {
      TsRange range = { frame->edges[column], frame->edges[column + 1] };
      Interval first;

      if (range.end < interval.range.end)
        {
          for (guint i = 0; i < n_totals; i++)
            values[i] += interval.slope[i] * TS_SECOND;
          continue;
        }
      first = interval;
      find_interval (&interval, samples, is_from_zero, positions, n_totals, range.end);
      for (guint i = 0; i < n_totals; i++)
        {
          double growth = (double) (gint64) (interval.base[i] - first.base[i])
                          + interval.slope[i] * (double) (range.end - interval.range.start)
                          - first.slope[i] * (double) (range.start - first.range.start);

          values[i] += MAX (growth, 0) * TS_SECOND / (double) ts_range_length (range);
        }
    }
}

typedef struct
{
  guint64 peak;
  TsSample last; /* at time 0 if there is none */
} Column;

static void
keep_later (TsSample *last, const TsGauge *gauge, gsize n_before)
{
  const TsSample *sample = n_before > 0 ? ts_array_at (&gauge->samples, n_before - 1) : NULL;

  if (sample != NULL && sample->time >= last->time)
    *last = *sample;
}

static void
add_each_sample (const TsFrame *frame, const TsGauge *gauge, gsize first, gsize end,
                 Column *columns)
{
  for (gsize i = first, column = 0; i < end; i++)
    {
      const TsSample *sample = ts_array_at (&gauge->samples, i);

      while (frame->edges[column + 1] <= sample->time)
        column++;
      columns[column].peak = MAX (columns[column].peak, sample->value);
      if (sample->time >= columns[column].last.time)
        columns[column].last = *sample;
    }
}

static void
add_gauge (const TsFrame *frame, const TsGauge *gauge, Column *columns, TsSample *before)
{
  gsize first = ts_array_count_before (&gauge->samples, frame->edges[0], 0);
  gsize last = ts_array_count_before (&gauge->samples, frame->edges[frame->n_columns], first);

  keep_later (before, gauge, first);
  if (last - first <= (gsize) FEW_PER_COLUMN * frame->n_columns)
    {
      add_each_sample (frame, gauge, first, last, columns);
      return;
    }
  for (guint column = 0; column < frame->n_columns && first < gauge->samples.length; column++)
    {
      TsTime next = ts_array_time_at (&gauge->samples, first);
      gsize end;

      while (column < frame->n_columns && frame->edges[column + 1] <= next)
        column++;
      if (column == frame->n_columns)
        break;
      end = ts_array_count_before (&gauge->samples, frame->edges[column + 1], first);
      columns[column].peak = MAX (columns[column].peak, ts_gauge_peak (gauge, first, end));
      keep_later (&columns[column].last, gauge, end);
      first = end;
    }
}

/* Returns the time at which the graph should end. That is the last activity, not the end of the
 * log: after its last collection the runtime waits for its timer to tick, and only then logs that
 * the capabilities are gone. */
static TsTime
end_of_levels (const TsSnapshot *snapshot, const TsGauge *const *gauges, guint n_gauges)
{
  TsTime end = 0;

  if (!ts_snapshot_has (snapshot, TS_EVENT_CAP_DELETE))
    return snapshot->span.end;
  for (guint i = 0; i < snapshot->n_caps; i++)
    end = MAX (end, snapshot->lanes[i].states.last_change);
  for (guint i = 0; i < n_gauges; i++)
    if (gauges[i]->samples.length > 0)
      end = MAX (end, ts_array_time_at (&gauges[i]->samples, gauges[i]->samples.length - 1));
  return end;
}

void
ts_samples_add_levels (const TsFrame *frame, const TsGauge *const *gauges, guint n_gauges,
                       guint stride, double *values)
{
  g_autofree Column *columns = g_new0 (Column, frame->n_columns);
  TsTime end = end_of_levels (frame->snapshot, gauges, n_gauges);
  TsSample level = { 0 };

  for (guint i = 0; i < n_gauges; i++)
    add_gauge (frame, gauges[i], columns, &level);
  for (guint column = 0; column < frame->n_columns && frame->edges[column] <= end; column++)
    {
      values[column * stride] +=
          (double) (columns[column].last.time > 0 ? columns[column].peak
                                                  : MAX (level.value, columns[column].peak));
      if (columns[column].last.time > 0)
        level = columns[column].last;
    }
}
