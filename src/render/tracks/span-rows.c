#include "render/tracks/span-rows.h"

enum
{
  OVERFLOW_ROW = TS_MAX_SPAN_LANES,
  UNMATCHED_ROW
};

static TsTime
covered_before (const TsArray *row, gsize index)
{
  return index > 0 ? ((const TsSpanItem *) ts_array_at (row, index - 1))->covered : 0;
}

TsRange
ts_span_row_range (const TsArray *row, gsize index)
{
  TsTime start = ts_array_time_at (row, index);

  return (TsRange){ start, start + covered_before (row, index + 1) - covered_before (row, index) };
}

gsize
ts_span_row_find (const TsArray *row, TsRange range, gsize *first)
{
  gsize before = ts_array_count_before (row, range.start, *first);

  *first = before - (before > 0 && ts_span_row_range (row, before - 1).end > range.start);
  return ts_array_count_before (row, range.end, before);
}

TsTime
ts_span_row_covered (const TsArray *row, TsRange range, gsize first, gsize end)
{
  return covered_before (row, end) - covered_before (row, first)
         - MAX (0, range.start - ts_array_time_at (row, first))
         - MAX (0, ts_span_row_range (row, end - 1).end - range.end);
}

static TsTime
row_end (const TsArray *row)
{
  return row->length > 0 ? ts_span_row_range (row, row->length - 1).end : 0;
}

static void
put (TsSpanRows *rows, TsArray *row, guint32 index)
{
  TsRange range = ts_spans_at (rows->spans, index)->range;
  TsTime end = row_end (row);
  TsTime covered = covered_before (row, row->length);

  if (range.start < end)
    {
      TsSpanItem *last = ts_array_at (row, row->length - 1);

      last->covered += MAX (0, range.end - end);
      last->count++;
    }
  else
    *(TsSpanItem *) ts_array_append (row, rows->arena) =
        (TsSpanItem){ range.start, covered + ts_range_length (range), index, 1 };
}

static int
compare_starts (gconstpointer a, gconstpointer b, gpointer spans)
{
  TsTime first = ts_spans_at (spans, *(const guint32 *) a)->range.start;
  TsTime second = ts_spans_at (spans, *(const guint32 *) b)->range.start;

  return (first > second) - (first < second);
}

static void
pack (TsSpanRows *rows, const TsScope *scope)
{
  const TsSpans *spans = rows->spans;
  g_autofree guint8 *lane_below = g_new0 (guint8, spans->spans->len + 1);
  g_autoptr (GArray) unmatched = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint32 i = 0; i < spans->spans->len; i++)
    {
      const TsSpan *span = ts_spans_at (spans, i);
      guint lane = span->parent != TS_NO_SPAN ? lane_below[span->parent] : 0;

      if (!ts_span_is_in (span, scope))
        continue;
      if (span->kind != TS_SPAN_MATCHED)
        {
          g_array_append_val (unmatched, i);
          continue;
        }
      while (lane < OVERFLOW_ROW && row_end (&rows->rows[lane]) > span->range.start)
        lane++;
      put (rows, &rows->rows[lane], i);
      lane_below[i] = MIN (lane + 1, OVERFLOW_ROW);
    }
  g_array_sort_with_data (unmatched, compare_starts, (gpointer) spans);
  for (guint i = 0; i < unmatched->len; i++)
    put (rows, &rows->rows[UNMATCHED_ROW], g_array_index (unmatched, guint32, i));
}

TsSpanRows *
ts_span_rows_new (const TsScope *scope, GCancellable *cancellable)
{
  const TsSpans *spans = ts_spans_get (scope, cancellable);
  TsSpanRows *rows;

  if (spans == NULL)
    return NULL;
  rows = g_memdup2 (&(TsSpanRows){ ts_snapshot_ref (scope->snapshot), spans, ts_arena_new () },
                    sizeof *rows);
  for (gsize i = 0; i < G_N_ELEMENTS (rows->rows); i++)
    rows->rows[i] = TS_ARRAY_OF (TsSpanItem);
  pack (rows, scope);
  for (gsize i = 0; i < G_N_ELEMENTS (rows->rows); i++)
    if (rows->rows[i].length > 0)
      rows->rows[rows->n_rows++] = rows->rows[i];
  return rows;
}

void
ts_span_rows_free (TsSpanRows *rows)
{
  ts_arena_unref (rows->arena);
  ts_snapshot_unref (rows->snapshot);
  g_free (rows);
}
