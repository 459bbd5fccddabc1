#include "analysis/threads/gc-losses.h"

#define BATCH 256 /* of stops */

G_STATIC_ASSERT (sizeof (TsThreadTimes) == TS_N_THREAD_PARTS * sizeof (guint64));

static TsRange
stop_at (const GArray *stops, guint index)
{
  return g_array_index (stops, TsStop, index).range;
}

/* Each stop is lost whole or not at all, and a wait loses only some of its last ones. */
static void
add_interval (TsCountSeries *losses, const TsThreadInterval *interval, const TsStops *stops,
              TsArena *arena)
{
  const GArray *list = ts_stops_of (stops, interval->cap);
  TsTime left = ts_thread_interval_gc (interval, stops, interval->range);
  guint end = left > 0 ? ts_stops_count_before (list, interval->range.end, 0) : 0;
  guint first = end;

  while (left > 0 && first > 0)
    left -= ts_thread_interval_gc (interval, stops, stop_at (list, --first));
  for (guint i = first; i < end; i++)
    {
      TsRange piece = ts_range_clamp (stop_at (list, i), interval->range);
      TsThreadChange changes[] = { { piece.start, TS_THREAD_FINISHED, interval->state },
                                   { piece.end, interval->state, TS_THREAD_FINISHED } };

      if (ts_thread_interval_gc (interval, stops, piece) > 0)
        ts_count_series_append (losses, arena, changes, G_N_ELEMENTS (changes));
    }
}

TsCountSeries
ts_gc_losses_of_thread (const TsThreadHistory *history, const TsStops *stops, TsArena *arena)
{
  TsCountSeries losses = ts_count_series_empty ();

  for (gsize i = 0; i < history->n_intervals; i++)
    {
      TsThreadInterval interval = ts_thread_history_interval (history, i);

      add_interval (&losses, &interval, stops, arena);
    }
  return losses;
}

void
ts_gc_losses_apply (const TsCountSeries *losses, const TsTime *edges, guint n_columns,
                    TsThreadTimes *columns)
{
  g_autofree TsThreadTimes *lost = NULL;

  if (losses->starts.length == 0)
    return;
  lost = g_new (TsThreadTimes, n_columns);
  ts_count_series_columns (losses, edges, n_columns, lost);
  for (guint i = 0; i < n_columns; i++)
    for (guint state = 0; state < TS_N_THREAD_STATES; state++)
      {
        columns[i].ns[state] -= lost[i].ns[state];
        columns[i].ns[TS_THREAD_STOPPED_BY_GC] += lost[i].ns[state];
      }
}

TsGroupLosses *
ts_group_losses_new (const TsCountSeries *counts, const TsStops *all_stops)
{
  GArray *stops = all_stops->lists->len == 1 ? g_array_ref (all_stops->lists->pdata[0])
                                             : g_array_new (FALSE, FALSE, sizeof (TsStop));
  TsGroupLosses *losses = g_malloc0 (sizeof *losses + (stops->len + 1) * sizeof (guint64));
  g_autofree TsThreadTimes *times = g_new (TsThreadTimes, 2 * (gsize) BATCH);
  TsTime edges[2 * BATCH];

  for (guint first = 0; first < stops->len; first += BATCH)
    {
      gsize count = MIN (BATCH, stops->len - first);

      for (gsize i = 0; i < count; i++)
        {
          edges[2 * i] = stop_at (stops, first + i).start;
          edges[2 * i + 1] = stop_at (stops, first + i).end;
        }
      ts_count_series_columns (counts, edges, 2 * count - 1, times);
      for (gsize i = 0; i < count; i++)
        losses->before[first + i + 1] =
            losses->before[first + i] + times[2 * i].ns[TS_THREAD_RUNNABLE];
    }
  losses->stops = stops;
  return losses;
}

void
ts_group_losses_free (TsGroupLosses *losses)
{
  g_array_unref (losses->stops);
  g_free (losses);
}

/* The loss before an edge is that of the stops that have ended, plus the runnable time since the
 * start of a stop that the edge lies in. So each edge is moved back to such a start, and the second
 * term follows from the difference between the two sets of columns. */
void
ts_group_losses_apply (const TsGroupLosses *losses, const TsCountSeries *counts,
                       const TsTime *edges, guint n_columns, TsThreadTimes *columns)
{
  const GArray *stops = losses->stops;
  g_autofree TsTime *starts = g_new (TsTime, n_columns + 1);
  g_autofree guint *n_ended = g_new (guint, n_columns + 1);
  g_autofree TsThreadTimes *moved = g_new (TsThreadTimes, n_columns);

  for (guint i = 0, count = 0; i <= n_columns; i++)
    {
      gboolean is_inside;

      count = ts_stops_count_before (stops, edges[i], count);
      is_inside = count > 0 && edges[i] < stop_at (stops, count - 1).end;
      starts[i] = is_inside ? stop_at (stops, count - 1).start : edges[i];
      n_ended[i] = count - is_inside;
    }
  ts_count_series_columns (counts, starts, n_columns, moved);
  for (guint i = 0; i < n_columns; i++)
    {
      guint64 own = moved[i].ns[TS_THREAD_RUNNABLE]
                    - (losses->before[n_ended[i + 1]] - losses->before[n_ended[i]]);

      /* In a live log, the losses may be those of an earlier snapshot. */
      own = MIN (own, columns[i].ns[TS_THREAD_RUNNABLE]);
      columns[i].ns[TS_THREAD_STOPPED_BY_GC] = columns[i].ns[TS_THREAD_RUNNABLE] - own;
      columns[i].ns[TS_THREAD_RUNNABLE] = own;
    }
}
