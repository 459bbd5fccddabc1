#include "analysis/gc/mmu.h"

#include <glib/gi18n-lib.h>

#include "analysis/gc/gc-stats.h"
#include "analysis/gc/stops.h"
#include "analysis/table/spec.h"

static const TsColumnSpec columns[] = {
  { "window_ns", N_ ("Window"), TS_UNIT_DURATION, N_ ("The length of the window") },
  { "utilisation", N_ ("Utilisation"), TS_UNIT_SHARE,
    N_ ("The least share of any such window that the collector left to the program") },
  { "start_ns", N_ ("Worst at"), TS_UNIT_TIME, N_ ("Where the worst window begins") },
  { "utilisation_with_waits", N_ ("With waits"), TS_UNIT_SHARE,
    N_ ("The same share, counting each pause from its request") },
  { "start_with_waits_ns", N_ ("Worst at"), TS_UNIT_TIME, N_ ("Where that worst window begins") },
};

typedef struct
{
  TsTime start; /* of a worst window */
  TsTime stopped;
} WorstWindow;

/* A window loses no stopped time by sliding to the start of the stop that it begins in, or else of
 * the next, as far as the span lets it. So only those places need trying. */
static WorstWindow
find_worse (WorstWindow worst, const GArray *stops, TsRange span, TsTime window)
{
  guint left = 0;
  guint right = 0;

  for (guint i = 0; i < stops->len; i++)
    {
      TsTime start = MIN (g_array_index (stops, TsStop, i).range.start, span.end - window);
      TsTime stopped = ts_stops_sum_until (stops, start + window, &right)
                       - ts_stops_sum_until (stops, start, &left);

      if (stopped > worst.stopped)
        worst = (WorstWindow){ start, stopped };
    }
  return worst;
}

/* Of any one process. */
static WorstWindow
find_worst (const GPtrArray *lists, TsRange span, TsTime window)
{
  WorstWindow worst = { span.start, 0 };

  for (guint i = 0; i < lists->len; i++)
    worst = find_worse (worst, lists->pdata[i], span, window);
  return worst;
}

/* Up to the longest stop the curve is zero. */
static TsTime
first_window (const GPtrArray *lists)
{
  TsTime window = 10;

  for (guint process = 0; process < lists->len; process++)
    {
      const GArray *stops = lists->pdata[process];

      for (guint i = 0; i < stops->len; i++)
        while (window <= ts_range_length (g_array_index (stops, TsStop, i).range) / 10)
          window *= 10;
    }
  return window;
}

static TsTime
next_window (TsTime window)
{
  static const TsTime steps[] = { 12, 15, 20, 25, 30, 40, 50, 60, 80, 100 };
  const TsTime *step = steps;
  TsTime unit = 1;

  while (window / unit >= 100)
    unit *= 10;
  while (*step * unit <= window)
    step++;
  return *step * unit;
}

static TsCell
share_left (WorstWindow worst, TsTime window)
{
  return ts_cell_real ((double) (window - worst.stopped) / (double) window);
}

/* For each process, its stops within the scope, joined where they touch. */
static GPtrArray *
select_stops (const TsScope *scope, gboolean with_waits)
{
  const GPtrArray *all = ts_stops_get (scope->snapshot)->lists;
  GPtrArray *lists = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);

  for (guint process = 0; process < all->len; process++)
    {
      const GArray *stops = all->pdata[process];
      GArray *list = g_array_new (FALSE, FALSE, sizeof (TsStop));
      TsTime before = 0;

      for (guint i = 0; i < stops->len; i++)
        {
          const TsStop *stop = &g_array_index (stops, TsStop, i);
          TsRange range = ts_range_clamp (stop->range, ts_scope_span (scope));
          TsStop *last = list->len > 0 ? &g_array_index (list, TsStop, list->len - 1) : NULL;

          if (ts_range_length (range) == 0 || (stop->is_wait && !with_waits))
            continue;
          if (last != NULL && last->range.end == range.start)
            last->range.end = range.end;
          else
            g_array_append_vals (list, &(TsStop){ range, before }, 1);
          before += ts_range_length (range);
        }
      g_ptr_array_add (lists, list);
    }
  return lists;
}

TsTable *
ts_mmu_table_new (const TsScope *scope, GCancellable *cancellable)
{
  TsRange span = ts_scope_span (scope);
  TsTime length = ts_gc_was_recorded (scope->snapshot) ? ts_range_length (span) : 0;
  g_autoptr (GPtrArray) stops = select_stops (scope, FALSE);
  g_autoptr (GPtrArray) with_waits = select_stops (scope, TRUE);
  g_autoptr (TsTable) table = ts_table_new (columns, G_N_ELEMENTS (columns));

  for (TsTime window = 0; window < length;)
    {
      WorstWindow worst;
      WorstWindow waiting;

      if (g_cancellable_is_cancelled (cancellable))
        return NULL;
      window = window == 0 ? first_window (stops) : next_window (window);
      window = MIN (window, length);
      worst = find_worst (stops, span, window);
      waiting = find_worst (with_waits, span, window);
      ts_table_add_row (table, (TsCell[]){ { window },
                                           share_left (worst, window),
                                           { worst.start },
                                           share_left (waiting, window),
                                           { waiting.start } });
    }
  return g_steal_pointer (&table);
}

TS_TABLE_BUILDER (build_mmu) { return ts_mmu_table_new (scope, cancellable); }

const TsTableSpec ts_mmu_table = {
  .name = "mmu",
  .summary = N_ ("The minimum mutator utilisation for each length of window"),
  TS_COLUMNS (columns),
  .needs = TS_NEEDS_GC_EVENTS,
  .ignores_filter = TRUE,
  .command = "gc --mmu",
  .build = build_mmu,
};
