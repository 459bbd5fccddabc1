#include "query/scan.h"

#include <stdatomic.h>

#include "analysis/scope/filter.h"
#include "base/parallel.h"
#include "query/matcher.h"

#define PAGES_PER_TURN 32

typedef struct
{
  const TsNode *node;
  const TsScope *scope;
  GCancellable *cancellable;
  GHashTable *labels;
  TsMatchBits *found;
  atomic_size_t *next_pages; /* for each lane */
  GError *_Atomic failure;
} Scan;

static void
scan_page (Scan *scan, TsMatcher *matcher, guint lane_index, gsize index)
{
  const TsLane *lane = &scan->scope->snapshot->lanes[lane_index];
  const TsPage *page = ts_array_at (&lane->pages, index);
  TsTime last =
      index + 1 < lane->pages.length ? ts_array_time_at (&lane->pages, index + 1) : TS_TIME_MAX;
  TsRange range = scan->scope->range;
  const TsFilter *filter = scan->scope->filter;
  TsPageBits found = { 0 };
  TsEvent events[TS_PAGE_EVENTS];
  guint16 slots[TS_PAGE_EVENTS];
  guint n_slots = 0;

  if (page->first_time >= range.end || last < range.start
      || ts_node_judge_page (scan->node, page, last) == TS_NEVER)
    return;
  for (guint i = 0, n = ts_page_unpack (page, events); i < n; i++)
    {
      slots[n_slots] = i;
      n_slots += ts_range_contains (range, events[i].time);
    }
  n_slots = ts_matcher_filter (matcher, scan->node, events, slots, n_slots);
  for (guint i = 0; i < n_slots; i++)
    if (filter == NULL || ts_filter_passes (filter, &events[slots[i]]))
      ts_page_bits_add (&found, slots[i], events[slots[i]].time);
  if (found.count > 0)
    scan->found->lanes[lane_index][index] = found;
}

static void
work (gpointer data)
{
  Scan *scan = data;
  const TsSnapshot *snapshot = scan->scope->snapshot;
  GError *error = NULL;
  g_autoptr (TsMatcher) matcher = ts_matcher_new (snapshot->header, scan->labels, &error);

  for (guint lane = 0; lane < ts_snapshot_n_lanes (snapshot); lane++)
    while (scan->failure == NULL && error == NULL
           && !g_cancellable_is_cancelled (scan->cancellable))
      {
        gsize first = atomic_fetch_add (&scan->next_pages[lane], PAGES_PER_TURN);
        gsize end = MIN (first + PAGES_PER_TURN, snapshot->lanes[lane].pages.length);

        if (first >= end)
          break;
        for (gsize page = first; page < end; page++)
          scan_page (scan, matcher, lane, page);
      }
  if (error != NULL && !atomic_compare_exchange_strong (&scan->failure, &(GError *){ NULL }, error))
    g_error_free (error);
}

TsMatchBits *
ts_scan (const TsNode *node, const TsScope *scope, GCancellable *cancellable, GError **error)
{
  GError *failure = NULL;
  g_autoptr (GHashTable) labels = ts_match_labels (node, scope, cancellable, &failure);
  g_autoptr (TsMatchBits) found = ts_match_bits_new (scope->snapshot);
  g_autofree atomic_size_t *next_pages =
      g_new0 (atomic_size_t, ts_snapshot_n_lanes (scope->snapshot));
  Scan scan = { node, scope, cancellable, labels, found, next_pages, failure };

  ts_run_in_parallel ("query", 1 + scope->snapshot->n_events / TS_PAGE_EVENTS / PAGES_PER_TURN,
                      work, &scan);
  if (scan.failure != NULL)
    {
      g_propagate_error (error, scan.failure);
      return NULL;
    }
  return g_cancellable_set_error_if_cancelled (cancellable, error) ? NULL
                                                                   : g_steal_pointer (&found);
}
