#include "rewrite/cut.h"

#include "base/order.h"
#include "rewrite/margins.h"

static int
compare_pages (gconstpointer a, gconstpointer b)
{
  return TS_COMPARE ((*(const TsPage *const *) a)->sequence,
                     (*(const TsPage *const *) b)->sequence);
}

/* In the file's order, which needs no merge and settles ties as the source does. */
static GPtrArray *
list_pages (const TsScope *scope)
{
  GPtrArray *pages = g_ptr_array_new ();

  for (guint i = 0; i < ts_snapshot_n_lanes (scope->snapshot); i++)
    {
      const TsLane *lane = &scope->snapshot->lanes[i];

      for (gsize k = ts_lane_find_page (lane, scope->range.start);
           k < lane->pages.length && ts_array_time_at (&lane->pages, k) < scope->range.end; k++)
        g_ptr_array_add (pages, ts_array_at (&lane->pages, k));
    }
  g_ptr_array_sort (pages, compare_pages);
  return pages;
}

static void
copy_all (const GArray *events, TsWriter *writer, TsCopyFunc copy, gpointer data)
{
  for (guint i = 0; i < events->len; i++)
    copy (writer, &g_array_index (events, TsEvent, i), data);
  ts_writer_flush (writer);
}

gboolean
ts_cut_copy (const TsScope *scope, TsWriter *writer, TsCopyFunc copy, gpointer data,
             GCancellable *cancellable)
{
  g_autoptr (TsMargins) margins = ts_margins_new (scope, cancellable);
  g_autoptr (GPtrArray) pages = list_pages (scope);
  TsEvent events[TS_PAGE_EVENTS];

  if (margins == NULL)
    return FALSE;
  copy_all (margins->before, writer, copy, data);
  for (guint i = 0; i < pages->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      guint n_events = ts_page_unpack (pages->pdata[i], events);
      gboolean ends_block =
          i + 1 == pages->len || compare_pages (&pages->pdata[i], &pages->pdata[i + 1]) != 0;

      for (guint k = 0; k < n_events; k++)
        if (ts_range_contains (scope->range, events[k].time))
          copy (writer, &events[k], data);
      if (ends_block && !ts_writer_flush (writer))
        break;
    }
  copy_all (margins->after, writer, copy, data);
  return !g_cancellable_is_cancelled (cancellable);
}

/* The global events define what the others use, so no filter removes them. */
static void
copy_chosen (TsWriter *writer, const TsEvent *event, gpointer filter)
{
  if (filter == NULL || event->cap == TS_NO_CAP || ts_filter_passes (filter, event))
    ts_writer_add (writer, event);
}

gboolean
ts_cut_write (const TsScope *scope, TsOutput *output, GCancellable *cancellable)
{
  g_autoptr (TsWriter) writer = ts_writer_new_for_sharing (scope->snapshot->header, output);

  if (!ts_cut_copy (scope, writer, copy_chosen, (gpointer) scope->filter, cancellable))
    return FALSE;
  ts_writer_finish (writer);
  return TRUE;
}
