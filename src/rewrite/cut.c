#include "rewrite/cut.h"

#include "base/order.h"
#include "format/stack-message.h"
#include "rewrite/describe.h"

/* Outside its range, a cut has no use for what the program itself wrote. */
#define CONTENT_KINDS                                                                              \
  TS_EVENT_USER_MESSAGE, TS_EVENT_USER_BINARY, TS_EVENT_MARKER, TS_EVENT_RTS_MESSAGE,              \
      TS_EVENT_TIME_SAMPLE

static void
cut_free (gpointer data)
{
  TsCut *cut = data;

  g_clear_pointer (&cut->context, ts_context_events_free);
  ts_snapshot_unref (cut->snapshot);
  g_free (cut);
}

GPtrArray *
ts_cuts_new (const TsScope *scope, gboolean is_continued, GPtrArray *extents,
             GCancellable *cancellable)
{
  g_autoptr (GPtrArray) processes = ts_scope_list_processes (scope);
  g_autoptr (GPtrArray) cuts = g_ptr_array_new_with_free_func (cut_free);

  for (guint i = 0; i < processes->len; i++)
    {
      const TsScope *process = processes->pdata[i];
      TsExtent *extent = ts_extents_add (extents);
      TsCut *cut = g_new (TsCut, 1);

      *cut = (TsCut){ ts_snapshot_ref (process->snapshot), process->range,
                      .follows_another = extents->len > 1 };
      g_ptr_array_add (cuts, cut);
      if (i == 0 && !is_continued)
        ts_extent_inherit_problems (extent, scope);
      if (!ts_extent_describe (extent, process, is_continued, cancellable))
        return NULL;
      cut->context = ts_context_events_new (cut->snapshot, extent, cancellable);
      if (cut->context == NULL)
        return NULL;
    }
  return g_steal_pointer (&cuts);
}

static int
compare_pages (gconstpointer a, gconstpointer b)
{
  return TS_COMPARE ((*(const TsPage *const *) a)->sequence,
                     (*(const TsPage *const *) b)->sequence);
}

/* In the file's order, which needs no merge and settles ties as the source does. */
static GPtrArray *
list_pages (const TsSnapshot *snapshot, TsRange range)
{
  GPtrArray *pages = g_ptr_array_new ();

  for (guint i = 0; i < ts_snapshot_n_lanes (snapshot); i++)
    {
      const TsLane *lane = &snapshot->lanes[i];

      for (gsize k = ts_lane_find_page (lane, range.start);
           k < lane->pages.length && ts_array_time_at (&lane->pages, k) < range.end; k++)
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

static void
add_gap (const TsCut *cut, guint16 cap, TsTime time, TsWriter *writer)
{
  ts_writer_add_gap (writer, cap != TS_NO_CAP ? cap + cut->cap_offset : cap, time);
}

/* These are gaps that later events end. The extent tells where a capability's events stop. */
static void
copy_open_gaps (const TsCut *cut, TsWriter *writer)
{
  TsTime time = MAX (cut->context->copied.start - 1, 0);

  for (guint i = 0; i < cut->snapshot->n_caps; i++)
    {
      TsStateSeries states = cut->snapshot->lanes[i].states;

      states.known_from = 0;
      states.known_until = TS_TIME_MAX;
      if (ts_state_series_interval_at (&states, time).state == TS_CAP_UNKNOWN)
        add_gap (cut, cut->snapshot->lanes[i].cap, time, writer);
    }
}

/* A gap always lies between two pages. */
static void
copy_gap_after (const TsCut *cut, const TsPage *page, TsTime last_time, TsWriter *writer)
{
  const TsArray *gaps = &ts_snapshot_find_lane (cut->snapshot, page->cap)->gaps;

  for (gsize i = ts_array_count_before (gaps, last_time, 0);
       i < gaps->length && ts_array_time_at (gaps, i) == last_time; i++)
    if (((const TsGap *) ts_array_at (gaps, i))->n_before == page->first_ordinal + page->n_events)
      {
        add_gap (cut, page->cap, last_time, writer);
        return;
      }
}

static void
copy_page (const TsCut *cut, const TsPage *page, TsWriter *writer, TsCopyFunc copy, gpointer data)
{
  const TsKindSet content = TS_KINDS (CONTENT_KINDS);
  TsEvent events[TS_PAGE_EVENTS];
  guint n_events = ts_page_unpack (page, events);

  for (const TsEvent *event = events; event < events + n_events; event++)
    if (ts_range_contains (cut->range, event->time)
        || (ts_range_contains (cut->context->copied, event->time)
            && !ts_kind_set_has (&content, event->kind)))
      copy (writer, event, data);
  if (ts_range_contains (cut->context->copied, events[n_events - 1].time))
    copy_gap_after (cut, page, events[n_events - 1].time, writer);
}

gboolean
ts_cut_copy (const TsCut *cut, TsWriter *writer, TsCopyFunc copy, gpointer data,
             GCancellable *cancellable)
{
  g_autoptr (GPtrArray) pages = list_pages (cut->snapshot, cut->context->copied);

  if (cut->follows_another)
    ts_writer_add_divider (writer);
  copy_all (cut->context->before, writer, copy, data);
  copy_open_gaps (cut, writer);
  for (guint i = 0; i < pages->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      gboolean ends_block =
          i + 1 == pages->len || compare_pages (&pages->pdata[i], &pages->pdata[i + 1]) != 0;

      copy_page (cut, pages->pdata[i], writer, copy, data);
      if (ends_block && !ts_writer_flush (writer))
        break;
    }
  copy_all (cut->context->after, writer, copy, data);
  return !g_cancellable_is_cancelled (cancellable);
}

/* A stack goes with the thread that it is of, and not with the sampler that wrote it. */
static void
copy_stack_message (TsWriter *writer, TsEvent event, const TsStackMessage *message,
                    const TsFilter *filter)
{
  if (ts_stack_message_is_part (message)
      && !(ts_filter_has_cap (filter, MIN (message->cap, TS_NO_CAP))
           && ts_filter_has_thread (filter, message->thread)))
    return;
  if (!ts_filter_has_cap (filter, event.cap))
    event.cap = TS_NO_CAP;
  ts_writer_add (writer, &event);
}

/* The global events define what the others use, so no filter removes them. Any capability can label
 * a thread, so a label from one that is left out becomes global. */
static void
copy_chosen (TsWriter *writer, const TsEvent *event, gpointer filter)
{
  TsStackMessage message;
  TsEvent label;

  if (filter != NULL && ts_stack_message_read (event, &message))
    copy_stack_message (writer, *event, &message, filter);
  else if (filter == NULL || event->cap == TS_NO_CAP || ts_filter_passes (filter, event))
    ts_writer_add (writer, event);
  else if (event->kind == TS_EVENT_THREAD_LABEL && ts_filter_has_thread (filter, event->thread))
    {
      label = *event;
      label.cap = TS_NO_CAP;
      ts_writer_add (writer, &label);
    }
}

GPtrArray *
ts_cut_write_full (const TsScope *scope, gboolean is_continued, TsOutput *output, TsCopyFunc copy,
                   gpointer data, GCancellable *cancellable)
{
  g_autoptr (GPtrArray) extents = ts_extents_new ();
  g_autoptr (GPtrArray) cuts = ts_cuts_new (scope, is_continued, extents, cancellable);
  g_autoptr (TsWriter) writer = NULL;
  g_autofree char *text = NULL;

  if (cuts == NULL)
    return NULL;
  text = ts_extents_print (extents);
  writer = ts_writer_new_for_cut (scope->snapshot->header, text, output);
  for (guint i = 0; i < cuts->len; i++)
    if (!ts_cut_copy (cuts->pdata[i], writer, copy, data, cancellable))
      return NULL;
  ts_writer_finish (writer);
  return g_steal_pointer (&cuts);
}

gboolean
ts_cut_write (const TsScope *scope, TsOutput *output, GCancellable *cancellable)
{
  g_autoptr (GPtrArray) cuts =
      ts_cut_write_full (scope, FALSE, output, copy_chosen, (gpointer) scope->filter, cancellable);

  return cuts != NULL;
}
