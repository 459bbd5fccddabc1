#include "index/lane.h"

TsLane
ts_lane_empty (guint16 cap)
{
  return (TsLane){
    .cap = cap,
    .extent = TS_RANGE_ALL,
    .pages = TS_ARRAY_OF (TsPage),
    .gaps = TS_ARRAY_OF (TsGap),
    .states = ts_state_series_empty (),
    .pauses = TS_ARRAY_OF (TsPause),
    .allocated = TS_ARRAY_OF (TsSample),
    .sparks = TS_ARRAY_OF (TsSparkSample),
    .spark_pool = ts_gauge_empty (),
    .memory = { ts_gauge_empty (), ts_gauge_empty (), ts_gauge_empty (), ts_gauge_empty () },
    .markers = TS_ARRAY_OF (TsEvent),
    .metadata = TS_ARRAY_OF (TsEvent),
  };
}

gsize
ts_lane_find_page (const TsLane *lane, TsTime time)
{
  gsize earlier = ts_array_count_before (&lane->pages, time, 0);

  return earlier > 0 ? earlier - 1 : 0;
}

guint64
ts_lane_count_before (const TsLane *lane, TsTime time)
{
  TsEvent events[TS_PAGE_EVENTS];
  const TsPage *page;
  guint n_events;
  guint earlier = 0;

  if (lane->n_events == 0 || time > lane->last_time)
    return lane->n_events;
  page = ts_array_at (&lane->pages, ts_lane_find_page (lane, time));
  n_events = ts_page_unpack (page, events);
  while (earlier < n_events && events[earlier].time < time)
    earlier++;
  return page->first_ordinal + earlier;
}

gconstpointer
ts_lane_totals_before (const TsLane *lane, const TsArray *totals, TsTime time)
{
  gsize earlier = ts_array_count_before (totals, time, 0);

  if (totals->length == 0 || (earlier == 0 && lane->counts_from_zero))
    return NULL;
  return ts_array_at (totals, MAX (earlier, 1) - 1);
}

gboolean
ts_lane_find_event (const TsLane *lane, TsTime time, TsKind kind, TsEvent *found)
{
  gsize first = ts_lane_find_page (lane, time);
  TsEvent events[TS_PAGE_EVENTS];

  for (gsize end = ts_array_count_before (&lane->pages, time + 1, first); end > first; end--)
    for (guint n = ts_page_unpack (ts_array_at (&lane->pages, end - 1), events); n > 0; n--)
      if (events[n - 1].time == time && events[n - 1].kind == kind)
        {
          *found = events[n - 1];
          return TRUE;
        }
  return FALSE;
}
