#include "analysis/spans/span-rows.h"

#include "analysis/spans/spans-private.h"
#include "base/id-map.h"
#include "base/order.h"

#define UNMATCHED TS_MAX_SPAN_DEPTH

typedef struct
{
  TsSpanRows *out;
  const TsSpans *spans;
  guint8 *depths; /* by span: one more than its row, or 0 if it is left out */
  TsSpanItem *next_item;
} Packing;

static guint32
count_before (const TsSpanRow *row, TsTime time)
{
  guint32 low = 0;

  for (guint32 high = row->n_items; low < high;)
    {
      guint32 middle = low + (high - low) / 2;

      if (row->items[middle].range.start < time)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

TsSpanRow
ts_span_row_find (const TsSpanRow *row, TsRange range)
{
  guint32 first = count_before (row, range.start);
  TsSpanRow rest;

  first -= first > 0 && row->items[first - 1].range.end > range.start;
  rest = (TsSpanRow){ row->items + first, row->n_items - first };
  return (TsSpanRow){ rest.items, count_before (&rest, range.end) };
}

TsTime
ts_span_row_covered (const TsSpanRow *found, TsRange range)
{
  const TsSpanItem *first = found->items;
  const TsSpanItem *last = first + found->n_items - 1;

  return last->covered - first->covered + (MIN (last->range.end, range.end) - last->range.start)
         - MAX (0, range.start - first->range.start);
}

static int
compare_owners (gconstpointer a, gconstpointer b)
{
  return TS_COMPARE (((const TsSpanOwner *) a)->key, ((const TsSpanOwner *) b)->key);
}

const TsSpanOwner *
ts_span_rows_find_owner (const TsSpanRows *rows, guint32 thread, guint16 cap)
{
  TsSpanOwner wanted = { ts_span_owner (thread, cap) };
  guint place;

  return g_array_binary_search (rows->owners, &wanted, compare_owners, &place)
             ? &g_array_index (rows->owners, TsSpanOwner, place)
             : NULL;
}

/* Gives each of one owner's spans the first free row below the span that holds it. Returns a bit
 * for each row that is used. */
static guint32
choose_depths (Packing *self, const guint32 *indexes, guint32 count)
{
  TsTime ends[TS_MAX_SPAN_DEPTH] = { 0 };
  guint32 used = 0;

  for (guint32 i = 0; i < count; i++)
    {
      const TsSpan *span = ts_spans_at (self->spans, indexes[i]);
      guint depth = UNMATCHED;

      if (span->kind == TS_SPAN_MATCHED)
        {
          depth = ts_span_find_holder (self->spans, span) != NULL
                      ? MIN (self->depths[span->parent], TS_MAX_SPAN_DEPTH - 1)
                      : 0;
          while (depth < TS_MAX_SPAN_DEPTH - 1 && ends[depth] > span->range.start)
            depth++;
          ends[depth] = span->range.end;
        }
      self->depths[indexes[i]] = depth + 1;
      used |= 1U << depth;
    }
  return used;
}

static int
compare_items (gconstpointer a, gconstpointer b)
{
  return TS_COMPARE (((const TsSpanItem *) a)->range.start, ((const TsSpanItem *) b)->range.start);
}

static void
add_row (Packing *self, const guint32 *indexes, guint32 count, guint depth)
{
  TsSpanItem *items = self->next_item;
  TsSpanRow row = { items };

  for (guint32 i = 0; i < count; i++)
    {
      TsSpanItem *last = row.n_items > 0 ? &items[row.n_items - 1] : NULL;
      TsRange range;

      if (self->depths[indexes[i]] != depth + 1)
        continue;
      range = ts_spans_at (self->spans, indexes[i])->range;
      if (last != NULL && depth != UNMATCHED && range.start < last->range.end)
        {
          last->range.end = MAX (last->range.end, range.end);
          last->count++;
        }
      else
        items[row.n_items++] =
            (TsSpanItem){ range, last != NULL ? last->covered + ts_range_length (last->range) : 0,
                          indexes[i], 1 };
    }
  /* The STOPs that have no START come last among the spans. */
  if (depth == UNMATCHED)
    qsort (items, row.n_items, sizeof *items, compare_items);
  self->next_item += row.n_items;
  g_array_append_val (self->out->rows, row);
}

/* Lists the owners, and sets their @counts of spans. Returns the sum of those. */
static guint32
list_owners (GArray *owners, const TsSpans *spans, const TsScope *scope, TsIdMap *counts)
{
  guint32 total = 0;

  for (guint32 i = 0; i < spans->spans->len; i++)
    {
      const TsSpan *span = ts_spans_at (spans, i);
      TsSpanOwner owner = { ts_span_owner (span->thread, span->cap), span->thread, span->cap };

      if (!ts_span_is_in (span, scope))
        continue;
      if ((*ts_id_map_slot (counts, owner.key))++ == 0)
        g_array_append_val (owners, owner);
      total++;
    }
  g_array_sort (owners, compare_owners);
  return total;
}

/* Returns the indexes of the spans, owner by owner. Each of the @counts becomes the place where
 * that owner's end. */
static guint32 *
sort_by_owner (const GArray *owners, const TsSpans *spans, const TsScope *scope, TsIdMap *counts)
{
  guint32 *indexes = g_new0 (guint32, spans->spans->len + 1);

  for (guint32 i = 0, place = 0; i < owners->len; i++)
    {
      guint32 *slot = ts_id_map_slot (counts, g_array_index (owners, TsSpanOwner, i).key);
      guint32 count = *slot;

      *slot = place;
      place += count;
    }
  for (guint32 i = 0; i < spans->spans->len; i++)
    {
      const TsSpan *span = ts_spans_at (spans, i);

      if (ts_span_is_in (span, scope))
        indexes[(*ts_id_map_slot (counts, ts_span_owner (span->thread, span->cap)))++] = i;
    }
  return indexes;
}

TsSpanRows *
ts_span_rows_new (const TsSpans *spans, const TsScope *scope)
{
  g_autoptr (TsIdMap) places = ts_id_map_new ();
  GArray *owners = g_array_new (FALSE, FALSE, sizeof (TsSpanOwner));
  guint32 total = list_owners (owners, spans, scope, places);
  g_autofree guint32 *indexes = sort_by_owner (owners, spans, scope, places);
  g_autofree guint8 *depths = g_new0 (guint8, spans->spans->len + 1);
  TsSpanRows *rows = g_new (TsSpanRows, 1);
  Packing self = { rows, spans, depths, g_new (TsSpanItem, total + 1) };

  *rows = (TsSpanRows){ owners, g_array_new (FALSE, FALSE, sizeof (TsSpanRow)), self.next_item };
  for (guint32 i = 0, first = 0; i < owners->len; i++)
    {
      TsSpanOwner *owner = &g_array_index (owners, TsSpanOwner, i);
      guint32 count = ts_id_map_lookup (places, owner->key) - first;
      guint32 used = choose_depths (&self, indexes + first, count);

      owner->first_row = rows->rows->len;
      for (guint depth = 0; depth <= UNMATCHED; depth++)
        if ((used >> depth & 1) != 0)
          add_row (&self, indexes + first, count, depth);
      owner->n_rows = rows->rows->len - owner->first_row;
      first += count;
    }
  rows->size = total * sizeof (TsSpanItem) + rows->rows->len * sizeof (TsSpanRow)
               + owners->len * sizeof (TsSpanOwner);
  return rows;
}

void
ts_span_rows_free (TsSpanRows *rows)
{
  g_array_unref (rows->owners);
  g_array_unref (rows->rows);
  g_free (rows->items);
  g_free (rows);
}
