#include <glib/gi18n-lib.h>

#include "analysis/spans/span-notes.h"
#include "analysis/spans/spans-private.h"
#include "base/order.h"
#include "index/cursor.h"

#define SAMPLED_PAGES 128 /* of each lane */

void
ts_spans_free (gpointer data)
{
  TsSpans *spans = data;

  g_array_unref (spans->spans);
  g_array_unref (spans->names);
  g_array_unref (spans->long_times);
  g_array_unref (spans->crossings);
  g_array_unref (spans->notes);
  g_clear_pointer (&spans->links, g_array_unref);
  g_free (spans);
}

static TsSpans *
spans_new (void)
{
  return g_memdup2 (&(TsSpans){ g_array_new (FALSE, FALSE, sizeof (TsSpan)),
                                g_array_new (FALSE, FALSE, sizeof (TsText)),
                                g_array_new (FALSE, TRUE, sizeof (guint64)),
                                g_array_new (FALSE, FALSE, sizeof (TsSpanCrossing)),
                                g_array_new (FALSE, FALSE, sizeof (TsSpanNote)) },
                    sizeof (TsSpans));
}

gpointer
ts_spans_make_pairs (gconstpointer scope, GCancellable *cancellable)
{
  const TsScope *whole = scope;
  TsSpans *spans = spans_new ();

  if (ts_spans_match (spans, whole->snapshot, ts_span_prefixes_or_usual (whole->span_prefixes),
                      cancellable))
    return spans;
  ts_spans_free (spans);
  return NULL;
}

/* The times go into the pairs themselves, whose other readers do not look at them. */
gpointer
ts_spans_make_times (gconstpointer scope, GCancellable *cancellable)
{
  const TsSnapshot *snapshot = ((const TsScope *) scope)->snapshot;
  TsSpans *spans = (TsSpans *) ts_spans_get_pairs (scope, cancellable);

  return spans != NULL && ts_spans_split (spans, snapshot, cancellable) ? spans : NULL;
}

const TsSpans *
ts_spans_get_pairs (const TsScope *scope, GCancellable *cancellable)
{
  return ts_run_get (scope->snapshot->run, &ts_span_prefixes_or_usual (scope->span_prefixes)->pairs,
                     scope, cancellable);
}

const TsSpans *
ts_spans_get (const TsScope *scope, GCancellable *cancellable)
{
  return ts_run_get (scope->snapshot->run, &ts_span_prefixes_or_usual (scope->span_prefixes)->times,
                     scope, cancellable);
}

static int
compare_crossings (gconstpointer a, gconstpointer b)
{
  return TS_COMPARE (((const TsSpanCrossing *) a)->index, ((const TsSpanCrossing *) b)->index);
}

static const TsCrossingSpan *
find_crossing (const TsSpans *spans, const TsSpan *span)
{
  TsSpanCrossing key = { ts_spans_index_of (spans, span) };
  guint place;

  return g_array_binary_search (spans->crossings, &key, compare_crossings, &place)
             ? g_array_index (spans->crossings, TsSpanCrossing, place).stated
             : NULL;
}

/* How many spans of its kind, name and thread come before it in the same nanosecond. */
static guint
count_twins (const TsSpans *spans, const TsSpan *span)
{
  gboolean has_start = span->kind != TS_SPAN_NEVER_STARTED;
  guint count = 0;

  for (const TsSpan *other = span;
       other > ts_spans_at (spans, 0) && (--other)->range.start == span->range.start;)
    count += other->name == span->name && other->thread == span->thread && other->cap == span->cap
             && (other->kind != TS_SPAN_NEVER_STARTED) == has_start;
  return count;
}

TsText
ts_span_find_message (const TsScope *scope, const TsSpans *spans, const TsSpan *span)
{
  const TsSpanPrefixes *prefixes = ts_span_prefixes_or_usual (scope->span_prefixes);
  const TsLane *lane = ts_snapshot_find_lane (scope->snapshot, span->cap);
  g_autoptr (TsCursor) cursor = NULL;
  guint n_twins = count_twins (spans, span);
  TsSpanMessage message;

  if (find_crossing (spans, span) != NULL)
    return find_crossing (spans, span)->message;
  cursor = ts_cursor_new_for_lanes (&lane, lane != NULL,
                                    (TsRange){ span->range.start, span->range.start + 1 },
                                    TS_SPAN_EDGE_KINDS, TS_TIES_IN_FILE_ORDER);
  for (const TsEvent *event; (event = ts_cursor_next (cursor)) != NULL;)
    if (event->thread == span->thread && ts_span_message_read (prefixes, event, &message)
        && message.says == (span->kind != TS_SPAN_NEVER_STARTED ? TS_SAYS_START : TS_SAYS_STOP)
        && ts_text_equal (message.name, ts_spans_name (spans, span)) && n_twins-- == 0)
      return ts_event_payload_text (event);
  return ts_text ("");
}

static gboolean
page_has_spans (const TsPage *page, const TsSpanPrefixes *prefixes)
{
  TsEvent events[TS_PAGE_EVENTS];
  guint n_events = ts_page_unpack (page, events);
  TsSpanMessage message;

  for (guint i = 0; i < n_events; i++)
    if (ts_span_message_read (prefixes, &events[i], &message))
      return TRUE;
  return FALSE;
}

/* After a page that has only other messages, it skips a share of the lane. */
static gboolean
lane_has_spans (const TsLane *lane, const TsSpanPrefixes *prefixes)
{
  for (gsize i = 0; i < lane->pages.length; i++)
    {
      const TsPage *page = ts_array_at (&lane->pages, i);

      if (!ts_kind_set_meets (page->kinds, TS_SPAN_EDGE_KINDS))
        continue;
      if (page_has_spans (page, prefixes))
        return TRUE;
      i += lane->pages.length / SAMPLED_PAGES;
    }
  return FALSE;
}

gboolean
ts_spans_are_likely (const TsScope *scope)
{
  const TsSpanPrefixes *prefixes = ts_span_prefixes_or_usual (scope->span_prefixes);
  const GPtrArray *extents = scope->snapshot->extents;
  const TsSpans *pairs = ts_run_peek (scope->snapshot->run, &prefixes->pairs);

  if (pairs != NULL)
    return pairs->spans->len > 0;
  for (guint i = 0; extents != NULL && i < extents->len; i++)
    if (((const TsExtent *) extents->pdata[i])->spans->len > 0)
      return TRUE;
  for (guint i = 0; i < ts_snapshot_n_lanes (scope->snapshot); i++)
    {
      const TsLane *lane = &scope->snapshot->lanes[i];

      if (ts_kind_set_meets (lane->kinds, TS_SPAN_EDGE_KINDS) && lane_has_spans (lane, prefixes))
        return TRUE;
    }
  return FALSE;
}

const char *
ts_span_time_title (TsSpanTime which)
{
  static const char *const titles[] = { N_ ("Running"), N_ ("Runnable"), N_ ("Blocked"),
                                        N_ ("Foreign"), N_ ("GC"),       N_ ("Asleep"),
                                        N_ ("Unknown"), N_ ("Self") };

  return _ (titles[which]);
}
