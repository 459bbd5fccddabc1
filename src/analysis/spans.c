#include "analysis/spans-private.h"

#define SAMPLED_PAGES 128 /* of each lane */

void
ts_spans_free (gpointer data)
{
  TsSpans *spans = data;

  g_array_unref (spans->spans);
  g_array_unref (spans->names);
  g_array_unref (spans->long_times);
  g_free (spans);
}

gpointer
ts_spans_make (gconstpointer source, GCancellable *cancellable)
{
  const TsScope *scope = source;
  TsSpans *spans = g_new (TsSpans, 1);

  spans->spans = g_array_new (FALSE, FALSE, sizeof (TsSpan));
  spans->names = g_array_new (FALSE, FALSE, sizeof (TsText));
  spans->long_times = g_array_new (FALSE, TRUE, sizeof (guint64));
  if (ts_spans_match (spans, scope->snapshot, ts_span_prefixes_or_usual (scope->span_prefixes),
                      cancellable)
      && ts_spans_split (spans, scope->snapshot, cancellable))
    return spans;
  ts_spans_free (spans);
  return NULL;
}

const TsSpans *
ts_spans_get (const TsScope *scope, GCancellable *cancellable)
{
  return ts_memo_get (scope->snapshot->memo,
                      &ts_span_prefixes_or_usual (scope->span_prefixes)->memo_kind, scope,
                      cancellable);
}

static gboolean
page_has_spans (const TsPage *page, const TsSpanPrefixes *prefixes)
{
  TsEvent events[TS_PAGE_EVENTS];
  guint n_events = ts_page_unpack (page, events);
  TsSpanMessage message;

  for (guint i = 0; i < n_events; i++)
    if (events[i].kind == TS_EVENT_USER_MESSAGE
        && ts_span_message_parse (prefixes, ts_event_payload_text (&events[i]), &message))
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

      if (!ts_kind_set_has (&page->kinds, TS_EVENT_USER_MESSAGE))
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

  for (guint i = 0; i < ts_snapshot_n_lanes (scope->snapshot); i++)
    {
      const TsLane *lane = &scope->snapshot->lanes[i];

      if (ts_kind_set_has (&lane->kinds, TS_EVENT_USER_MESSAGE) && lane_has_spans (lane, prefixes))
        return TRUE;
    }
  return FALSE;
}
