/* Runs a query. Each step is a scan, in which every processor takes pages in turn. A sequence then
 * takes two passes over the events that pass any of its steps, and keeps only a few numbers for
 * each thread: going backwards it learns which beginnings will be completed in time, and going
 * forwards it follows those. */
#include <stdatomic.h>

#include "analysis/scope/filter.h"
#include "base/id-map.h"
#include "base/parallel.h"
#include "query/matcher.h"

#define PAGES_PER_TURN 32
#define CHECK_EVERY 4096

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

static gpointer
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
  return NULL;
}

static TsMatchBits *
scan_step (const TsNode *node, const TsScope *scope, GCancellable *cancellable, GError **error)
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

typedef struct
{
  const TsQuery *query;
  TsMatchBits *const *steps;
  guint n_steps;
  TsIdMap *places; /* from a key to one more than its place in states */
  GArray *states;  /* a TsTime for each step but the first, zero at the start of a pass */
  TsMatchBits *beginnings;
  TsMatchBits *result;
} Sequence;

typedef void (*Visit) (Sequence *sequence, const TsMatch *match, TsTime *state);

static gboolean
has (const TsMatchBits *found, const TsMatch *match)
{
  return ts_bits_have (found->lanes[match->lane][match->page].bits, match->slot);
}

static void
add (TsMatchBits *found, const TsMatch *match)
{
  ts_page_bits_add (&found->lanes[match->lane][match->page], match->slot, match->event.time);
}

/* The backward pass. ends[k] is the time at which a sequence that has just done step k would end,
 * plus one so that 0 can mean never. */
static void
find_beginning (Sequence *sequence, const TsMatch *match, TsTime *ends)
{
  if (has (sequence->steps[0], match) && ends[0] > 0
      && ends[0] - 1 - match->event.time <= sequence->query->within)
    add (sequence->beginnings, match);
  for (guint step = 1; step < sequence->n_steps; step++)
    if (has (sequence->steps[step], match))
      ends[step - 1] = step + 1 < sequence->n_steps ? ends[step] : match->event.time + 1;
}

/* The forward pass. is_waiting[k] says that a sequence has done step k, and waits for the next. */
static void
follow (Sequence *sequence, const TsMatch *match, TsTime *is_waiting)
{
  for (guint step = sequence->n_steps; step-- > 0;)
    if (step > 0 ? is_waiting[step - 1] && has (sequence->steps[step], match)
                 : has (sequence->beginnings, match))
      {
        add (sequence->result, match);
        if (step > 0)
          is_waiting[step - 1] = FALSE;
        if (step + 1 < sequence->n_steps)
          is_waiting[step] = TRUE;
      }
}

/* NULL for an event without the thread or capability that the sequence goes by. */
static TsTime *
find_state (Sequence *sequence, const TsEvent *event)
{
  TsSequenceKey by = sequence->query->by;
  guint n_times = sequence->n_steps - 1;
  guint32 *place;

  g_assert (n_times > 0);
  if ((by == TS_BY_THREAD && event->thread == 0) || (by == TS_BY_CAP && event->cap == TS_NO_CAP))
    return NULL;
  place = ts_id_map_slot (sequence->places, by == TS_BY_THREAD ? event->thread
                                            : by == TS_BY_CAP  ? event->cap
                                                               : 0);
  if (*place == 0)
    *place = g_array_set_size (sequence->states, sequence->states->len + n_times)->len / n_times;
  return &g_array_index (sequence->states, TsTime, (gsize) (*place - 1) * n_times);
}

static void
pass_over (Sequence sequence, const TsMatches *candidates, gboolean backwards, Visit visit,
           GCancellable *cancellable)
{
  g_autoptr (TsMatchReader) reader =
      ts_match_reader_new (candidates, backwards ? ts_matches_count (candidates) : 0, backwards);
  g_autoptr (TsIdMap) places = ts_id_map_new ();
  g_autoptr (GArray) states = g_array_new (FALSE, TRUE, sizeof (TsTime));
  const TsMatch *match;

  sequence.places = places;
  sequence.states = states;
  for (guint i = 0; (match = ts_match_reader_next (reader)) != NULL; i++)
    {
      TsTime *state = find_state (&sequence, &match->event);

      if (i % CHECK_EVERY == 0 && g_cancellable_is_cancelled (cancellable))
        return;
      if (state != NULL)
        visit (&sequence, match, state);
    }
}

static TsMatches *
find_sequences (const TsQuery *query, TsMatchBits *const *steps, const TsMatches *candidates,
                GCancellable *cancellable, GError **error)
{
  g_autoptr (TsMatchBits) beginnings = ts_match_bits_new (steps[0]->snapshot);
  g_autoptr (TsMatchBits) result = ts_match_bits_new (steps[0]->snapshot);
  Sequence sequence = { query, steps, query->steps->len, .beginnings = beginnings,
                        .result = result };

  pass_over (sequence, candidates, TRUE, find_beginning, cancellable);
  pass_over (sequence, candidates, FALSE, follow, cancellable);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;
  return ts_matches_new (&result, 1);
}

TsMatches *
ts_query_run (const TsQuery *query, const TsScope *scope, GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) steps =
      g_ptr_array_new_with_free_func ((GDestroyNotify) ts_match_bits_free);
  g_autoptr (TsMatches) found = NULL;

  for (guint i = 0; i < query->steps->len; i++)
    {
      TsMatchBits *step = scan_step (query->steps->pdata[i], scope, cancellable, error);

      if (step == NULL)
        return NULL;
      g_ptr_array_add (steps, step);
    }
  found = ts_matches_new ((TsMatchBits *const *) steps->pdata, steps->len);
  if (steps->len == 1)
    return g_steal_pointer (&found);
  return find_sequences (query, (TsMatchBits *const *) steps->pdata, found, cancellable, error);
}
