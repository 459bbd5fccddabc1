#include "index/snapshot.h"

#include "base/order.h"
#include "format/event-table.h"

TsSnapshot *
ts_snapshot_new (TsArena *arena)
{
  TsSnapshot *snapshot = g_atomic_rc_box_new0 (TsSnapshot);

  snapshot->arena = ts_arena_ref (arena);
  snapshot->memo = ts_memo_new ();
  snapshot->facts = g_array_new (FALSE, FALSE, sizeof (TsEvent));
  return snapshot;
}

TsSnapshot *
ts_snapshot_copy_events (const TsSnapshot *snapshot)
{
  TsSnapshot *copy = g_atomic_rc_box_dup (sizeof *snapshot, (TsSnapshot *) snapshot);

  ts_arena_ref (copy->arena);
  if (copy->header != NULL)
    ts_header_ref (copy->header);
  g_array_ref (copy->facts);
  copy->lanes = g_memdup2 (copy->lanes, ts_snapshot_n_lanes (copy) * sizeof (TsLane));
  copy->perf = NULL;
  copy->memo = ts_memo_new ();
  return copy;
}

TsSnapshot *
ts_snapshot_ref (const TsSnapshot *snapshot)
{
  return g_atomic_rc_box_acquire ((TsSnapshot *) snapshot);
}

static void
snapshot_clear (gpointer data)
{
  TsSnapshot *snapshot = data;

  ts_memo_free (snapshot->memo);
  if (snapshot->perf != NULL && snapshot->free_perf != NULL)
    snapshot->free_perf ((gpointer) snapshot->perf);
  g_clear_pointer (&snapshot->header, ts_header_unref);
  g_array_unref (snapshot->facts);
  g_free (snapshot->lanes);
  ts_arena_unref (snapshot->arena);
}

void
ts_snapshot_unref (TsSnapshot *snapshot)
{
  g_atomic_rc_box_release_full (snapshot, snapshot_clear);
}

static int
compare_lanes (gconstpointer a, gconstpointer b)
{
  return ((const TsLane *) a)->cap - ((const TsLane *) b)->cap;
}

static void
add_totals (TsSnapshot *snapshot, const TsLane *lane)
{
  TsTime first;

  if (lane->n_events == 0)
    return;
  first = ts_array_time_at (&lane->pages, 0);
  snapshot->span.start = snapshot->n_events > 0 ? MIN (snapshot->span.start, first) : first;
  snapshot->span.end = MAX (snapshot->span.end, lane->last_time);
  snapshot->n_events += lane->n_events;
  snapshot->kinds = ts_kind_set_union (snapshot->kinds, lane->kinds);
  for (gsize i = 0; i < lane->facts.length; i++)
    g_array_append_vals (snapshot->facts, ts_array_at (&lane->facts, i), 1);
}

static void
add_silent_lane (GArray *lanes, guint cap)
{
  TsLane lane = ts_lane_empty (cap);

  lane.states.known_until = 0;
  g_array_append_val (lanes, lane);
}

/* A capability exists if the log names it or it has an event; an empty block proves nothing. */
static void
settle_lanes (const TsSnapshot *snapshot, GArray *lanes)
{
  guint8 missing[TS_MAX_CAPS] = { 0 };
  gboolean has_global = FALSE;

  for (guint i = 0; i < snapshot->facts->len; i++)
    {
      const TsEvent *fact = &g_array_index (snapshot->facts, TsEvent, i);

      if (fact->kind == TS_EVENT_STARTUP && ts_event_get (fact, "caps").number <= TS_MAX_CAPS)
        memset (missing, TRUE, ts_event_get (fact, "caps").number);
      if (fact->kind == TS_EVENT_CAP_CREATE
          && ts_event_get (fact, "which_cap").number < TS_MAX_CAPS)
        missing[ts_event_get (fact, "which_cap").number] = TRUE;
    }
  for (guint i = lanes->len; i > 0; i--)
    {
      const TsLane *lane = &g_array_index (lanes, TsLane, i - 1);

      if (lane->cap == TS_NO_CAP)
        has_global = TRUE;
      else if (lane->n_events == 0 && !missing[lane->cap])
        g_array_remove_index_fast (lanes, i - 1);
      else
        missing[lane->cap] = FALSE;
    }
  for (guint cap = 0; cap < TS_MAX_CAPS; cap++)
    if (missing[cap])
      add_silent_lane (lanes, cap);
  if (!has_global)
    add_silent_lane (lanes, TS_NO_CAP);
  g_array_sort (lanes, compare_lanes);
}

void
ts_snapshot_seal (TsSnapshot *snapshot, GArray *lanes)
{
  g_array_sort (lanes, compare_lanes);
  for (guint i = 0; i < lanes->len; i++)
    add_totals (snapshot, &g_array_index (lanes, TsLane, i));
  g_array_sort (snapshot->facts, ts_compare_times);
  settle_lanes (snapshot, lanes);
  snapshot->n_caps = lanes->len - 1;
  snapshot->lanes = g_array_steal (lanes, NULL);

  snapshot->known_until = TS_TIME_MAX;
  for (guint i = 0; i < snapshot->n_caps; i++)
    {
      TsStateSeries *states = &snapshot->lanes[i].states;

      if (snapshot->state == TS_TRACE_COMPLETE)
        states->known_until = TS_TIME_MAX;
      snapshot->known_until = MIN (snapshot->known_until, states->known_until);
    }
  snapshot->expected_end = snapshot->state == TS_TRACE_LOADING
                               ? MAX (snapshot->expected_end, snapshot->span.end)
                               : snapshot->span.end;
}

const TsLane *
ts_snapshot_find_lane (const TsSnapshot *snapshot, guint cap)
{
  TsLane key;

  if (cap < snapshot->n_caps && snapshot->lanes[cap].cap == cap)
    return &snapshot->lanes[cap];
  if (cap > TS_NO_CAP)
    return NULL;
  key.cap = cap;
  return bsearch (&key, snapshot->lanes, ts_snapshot_n_lanes (snapshot), sizeof key, compare_lanes);
}

const TsEvent *
ts_snapshot_find_fact (const TsSnapshot *snapshot, TsKind kind)
{
  for (guint i = 0; i < snapshot->facts->len; i++)
    if (g_array_index (snapshot->facts, TsEvent, i).kind == kind)
      return &g_array_index (snapshot->facts, TsEvent, i);
  return NULL;
}

gboolean
ts_snapshot_is_collection (const TsSnapshot *snapshot, const TsPause *pause)
{
  return pause->has_stats || pause->requested != TS_TIME_NONE
         || !(ts_snapshot_has (snapshot, TS_EVENT_GC_STATS)
              || ts_snapshot_has (snapshot, TS_EVENT_REQUEST_SEQ_GC)
              || ts_snapshot_has (snapshot, TS_EVENT_REQUEST_PAR_GC));
}
