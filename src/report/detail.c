#include "report/detail.h"

#include "base/order.h"

#define CLOSE_UP_COLUMNS 8 /* a close-up has this part of the columns of the whole */
#define MOST_WIDE 1000
#define LEAD_IN 4 /* this part of a finding's items lie before its worst instance */

/* How far @lane gets from @from towards @to, which may be earlier, in @limit intervals. */
static TsTime
walk_lane (const TsLayers *layers, const TsLane *lane, TsTime from, TsTime to, guint limit)
{
  for (; limit > 0 && from != to; limit--)
    if (to > from)
      from = CLAMP (ts_layers_find_interval (layers, lane, from).range.end, from + 1, to);
    else
      from = CLAMP (ts_layers_find_interval (layers, lane, from - 1).range.start, to, from - 1);
  return from;
}

/* The same for the whole timeline. A span has a longer tooltip, so it counts as several items. */
static TsTime
reach (const TsDetailSource *source, TsTime from, TsTime to, guint limit)
{
  for (guint i = 0; i < source->lanes->len; i++)
    to = walk_lane (source->layers, source->lanes->pdata[i], from, to,
                    MAX (limit / source->lanes->len, 1));
  while (source->spans != NULL && to != from
         && ts_span_lengths_count_starts (source->spans->lengths,
                                          (TsRange){ MIN (from, to), MAX (from, to) },
                                          TS_N_SPAN_DEPTHS - 1)
                > limit / 4)
    to = from + (to - from) / 4 * 3;
  return to;
}

static double
column_length (TsSheet sheet)
{
  return (double) ts_range_length (sheet.range) / sheet.n_columns;
}

static TsSheet
sheet_of (TsRange range, guint n_columns)
{
  return (TsSheet){ range, (guint) CLAMP (n_columns, 1, ts_range_length (range)) };
}

/* It is left out unless it shows clearly more than another sheet does. */
static void
add_close_up (TsDetail *detail, TsRange range, guint n_columns)
{
  TsSheet sheet = sheet_of (range, n_columns);

  for (guint i = 0; i < detail->sheets->len; i++)
    {
      TsSheet other = g_array_index (detail->sheets, TsSheet, i);

      if (other.range.start <= range.start && range.end <= other.range.end
          && column_length (other) < 2 * column_length (sheet))
        return;
    }
  g_array_append_val (detail->sheets, sheet);
}

static GArray *
list_worst (const TsFindings *findings, TsRange whole)
{
  GArray *ranges = g_array_new (FALSE, FALSE, sizeof (TsRange));

  for (guint i = 0; findings != NULL && i < findings->items->len; i++)
    {
      TsRange worst = ts_range_clamp (ts_findings_at (findings, i)->worst, whole);

      if (ts_range_length (worst) > 0)
        g_array_append_val (ranges, worst);
    }
  return ranges;
}

static int
compare_starts (gconstpointer a, gconstpointer b)
{
  return TS_COMPARE (((const TsRange *) a)->start, ((const TsRange *) b)->start);
}

static void
merge_ranges (GArray *list)
{
  TsRange *ranges = (TsRange *) list->data;
  guint n_kept = 0;

  g_array_sort (list, compare_starts);
  for (guint i = 0; i < list->len; i++)
    if (n_kept > 0 && ranges[i].start <= ranges[n_kept - 1].end)
      ranges[n_kept - 1].end = MAX (ranges[n_kept - 1].end, ranges[i].end);
    else
      ranges[n_kept++] = ranges[i];
  g_array_set_size (list, n_kept);
}

/* The surroundings of @worst are as long again on each side. If they hold too many items, the exact
 * range keeps to its start. */
static void
add_finding (TsDetail *detail, const TsDetailSource *source, TsRange worst, guint n_columns,
             guint n_items)
{
  TsTime length = ts_range_length (worst);
  TsRange around = { worst.start - MIN (length, worst.start - source->range.start),
                     worst.end + MIN (length, source->range.end - worst.end) };
  TsRange exact = { reach (source, worst.start, around.start, n_items / LEAD_IN),
                    reach (source, worst.start, around.end, n_items - n_items / LEAD_IN) };

  add_close_up (detail, around, n_columns);
  if (ts_range_length (exact) <= 0)
    return;
  add_close_up (detail, exact, n_columns);
  g_array_append_val (detail->exact, exact);
}

TsDetail
ts_detail_choose (const TsDetailSource *source, const TsFindings *findings, guint n_columns,
                  guint n_items)
{
  g_autoptr (GArray) worst = list_worst (findings, source->range);
  TsSheet whole = sheet_of (source->range, n_columns);
  TsDetail detail = { g_array_new (FALSE, FALSE, sizeof (TsSheet)),
                      g_array_new (FALSE, FALSE, sizeof (TsRange)),
                      CLAMP (n_items / 2 / (source->lanes->len + 1), 1, MOST_WIDE) };

  g_array_append_val (detail.sheets, whole);
  for (guint i = 0; i < worst->len; i++)
    add_finding (&detail, source, g_array_index (worst, TsRange, i), n_columns / CLOSE_UP_COLUMNS,
                 n_items / worst->len);
  if (reach (source, source->range.start, source->range.end, n_items) == source->range.end)
    g_array_append_val (detail.exact, source->range);
  merge_ranges (detail.exact);
  return detail;
}

void
ts_detail_clear (TsDetail *detail)
{
  g_array_unref (detail->sheets);
  g_array_unref (detail->exact);
}

TsRange
ts_detail_next_exact (const TsDetail *detail, TsTime time)
{
  for (guint i = 0; i < detail->exact->len; i++)
    if (g_array_index (detail->exact, TsRange, i).end > time)
      return g_array_index (detail->exact, TsRange, i);
  return (TsRange){ TS_TIME_MAX, TS_TIME_MAX };
}

TsTime
ts_detail_wide_length (const TsDetail *detail)
{
  return ts_range_length (g_array_index (detail->sheets, TsSheet, 0).range) / detail->n_wide + 1;
}

gboolean
ts_detail_keeps (const TsDetail *detail, TsRange range)
{
  return ts_range_length (range) >= ts_detail_wide_length (detail)
         || ts_detail_next_exact (detail, range.start).start < range.end;
}
