#include "index/snapshot.h"

#include "base/order.h"
#include "format/event-table.h"

/* A runtime opens its buffers by the first of these times, and on a busy machine by the second. */
#define USUAL_START TS_MS
#define LATEST_START (100 * TS_MS)

/* For these, "none in the range" and "not recorded" give different figures. */
#define COUNTED_KINDS                                                                              \
  TS_EVENT_CREATE_THREAD, TS_EVENT_RUN_THREAD, TS_EVENT_STOP_THREAD, TS_EVENT_OLD_RUN_SPARK,       \
      TS_EVENT_OLD_STEAL_SPARK, TS_EVENT_GC_START, TS_EVENT_REQUEST_SEQ_GC,                        \
      TS_EVENT_REQUEST_PAR_GC, TS_EVENT_GC_STATS, TS_EVENT_SPARK_COUNTERS, TS_EVENT_SPARK_CREATE,  \
      TS_EVENT_SPARK_DUD, TS_EVENT_SPARK_OVERFLOW, TS_EVENT_SPARK_RUN, TS_EVENT_SPARK_STEAL,       \
      TS_EVENT_SPARK_FIZZLE, TS_EVENT_SPARK_GC, TS_EVENT_HEAP_ALLOCATED, TS_EVENT_HEAP_SIZE,       \
      TS_EVENT_HEAP_LIVE, TS_EVENT_SYNC_BEGIN, TS_EVENT_STACK_SAMPLE

TsSnapshot *
ts_snapshot_new (TsArena *arena)
{
  TsSnapshot *snapshot = g_atomic_rc_box_new0 (TsSnapshot);

  snapshot->arena = ts_arena_ref (arena);
  snapshot->extent = TS_RANGE_ALL;
  snapshot->run = ts_run_new (NULL);
  snapshot->metadata = g_array_new (FALSE, FALSE, sizeof (TsEvent));
  return snapshot;
}

TsSnapshot *
ts_snapshot_copy_events (const TsSnapshot *snapshot)
{
  TsSnapshot *copy = g_atomic_rc_box_dup (sizeof *snapshot, (TsSnapshot *) snapshot);

  ts_arena_ref (copy->arena);
  if (copy->header != NULL)
    ts_header_ref (copy->header);
  if (copy->extents != NULL)
    g_ptr_array_ref (copy->extents);
  if (copy->prof != NULL)
    ts_prof_ref (copy->prof);
  copy->parent = ts_snapshot_ref (ts_snapshot_without_perf (snapshot));
  g_array_ref (copy->metadata);
  copy->lanes = g_memdup2 (copy->lanes, ts_snapshot_n_lanes (copy) * sizeof (TsLane));
  copy->perf = NULL;
  copy->run = ts_run_new (copy->parent->run);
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

  ts_run_free (snapshot->run);
  if (snapshot->perf != NULL && snapshot->free_perf != NULL)
    snapshot->free_perf ((gpointer) snapshot->perf);
  g_clear_pointer (&snapshot->header, ts_header_unref);
  g_clear_pointer (&snapshot->prof, ts_prof_unref);
  g_array_unref (snapshot->metadata);
  g_clear_pointer (&snapshot->extents, g_ptr_array_unref);
  g_clear_pointer (&snapshot->parent, ts_snapshot_unref);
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
  for (gsize i = 0; i < lane->metadata.length; i++)
    g_array_append_vals (snapshot->metadata, ts_array_at (&lane->metadata, i), 1);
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

  for (guint i = 0; i < snapshot->metadata->len; i++)
    {
      const TsEvent *event = &g_array_index (snapshot->metadata, TsEvent, i);

      if (event->kind == TS_EVENT_STARTUP && ts_event_get (event, "caps").number <= TS_MAX_CAPS)
        memset (missing, TRUE, ts_event_get (event, "caps").number);
      if (event->kind == TS_EVENT_CAP_CREATE
          && ts_event_get (event, "which_cap").number < TS_MAX_CAPS)
        missing[ts_event_get (event, "which_cap").number] = TRUE;
    }
  for (guint i = 0; snapshot->extents != NULL && i < snapshot->extents->len; i++)
    {
      const GArray *caps = ((const TsExtent *) snapshot->extents->pdata[i])->caps;

      for (guint k = 0; k < caps->len; k++)
        missing[g_array_index (caps, TsCapExtent, k).cap] = TRUE;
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

/* A restart of logging repeats the runtime's name, but not the creation of capabilities, which
 * precedes it at start-up. A program that was killed may have written neither. */
static gboolean
begins_with_program (const TsSnapshot *snapshot)
{
  const TsExtent *extent = snapshot->extents != NULL ? snapshot->extents->pdata[0] : NULL;
  TsTime opened = snapshot->span.start;

  /* A capability that first writes after a trim is like the others. */
  if (extent != NULL && extent->caps->len > 0)
    return g_array_index (extent->caps, TsCapExtent, 0).counts_from_zero;
  if (snapshot->blocks.length > 0)
    opened = MIN (opened, ((const TsBlock *) ts_array_at (&snapshot->blocks, 0))->opened);
  return ts_snapshot_has (snapshot, TS_EVENT_STARTUP)
         || opened < (ts_snapshot_has (snapshot, TS_EVENT_RTS_NAME) ? USUAL_START : LATEST_START);
}

/* The counters of a capability that is added start at zero, even in a log that was joined. For one
 * that was added before the log's range, its extent says so. */
static void
note_added_caps (TsSnapshot *snapshot)
{
  for (guint i = 0; i < snapshot->metadata->len; i++)
    {
      const TsEvent *event = &g_array_index (snapshot->metadata, TsEvent, i);
      const TsLane *lane =
          event->kind == TS_EVENT_CAP_CREATE && event->time >= snapshot->extent.start
              ? ts_snapshot_find_lane (snapshot, ts_event_get (event, "which_cap").number)
              : NULL;

      if (lane != NULL)
        snapshot->lanes[lane - snapshot->lanes].counts_from_zero = TRUE;
    }
}

static void
apply_to_lanes (TsSnapshot *snapshot, const TsExtent *extent, guint process)
{
  gboolean begins_later = extent->range.start > snapshot->extent.start;
  gboolean ends_sooner =
      extent->range.end < snapshot->extent.end && extent->range.end <= extent->span.end;

  for (guint i = 0; i < extent->caps->len; i++)
    {
      const TsCapExtent *cap = &g_array_index (extent->caps, TsCapExtent, i);
      TsLane *lane = (TsLane *) ts_snapshot_find_lane (snapshot, cap->cap);

      lane->process = process;
      lane->extent = extent->range;
      lane->counts_from_zero = cap->counts_from_zero;
      lane->states.known_from = begins_later ? extent->range.start : 0;
      lane->states.known_until = MIN (lane->states.known_until, cap->known_until);
      if (ends_sooner)
        lane->states.known_until = MIN (lane->states.known_until, extent->range.end);
    }
}

static void
apply_extents (TsSnapshot *snapshot)
{
  TsTime last_event = snapshot->span.end;

  snapshot->extent = snapshot->span = (TsRange){ TS_TIME_MAX, 0 };
  for (guint i = 0; i < snapshot->extents->len; i++)
    {
      const TsExtent *extent = snapshot->extents->pdata[i];
      TsRange span = extent->span;

      if (span.end == TS_TIME_MAX)
        span.end = MAX (span.start, last_event);
      snapshot->span = ts_range_hull (snapshot->span, span);
      snapshot->extent = ts_range_hull (snapshot->extent, extent->range);
      snapshot->kinds = ts_kind_set_union (
          snapshot->kinds, ts_kind_set_intersection (extent->kinds, TS_KINDS (COUNTED_KINDS)));
      if (extent->is_truncated && snapshot->state == TS_TRACE_COMPLETE)
        snapshot->state = TS_TRACE_TRUNCATED;
    }
  for (guint i = 0; i < ts_snapshot_n_lanes (snapshot); i++)
    snapshot->lanes[i].extent = snapshot->extent;
  for (guint i = 0; i < snapshot->extents->len; i++)
    apply_to_lanes (snapshot, snapshot->extents->pdata[i], i);
}

void
ts_snapshot_seal (TsSnapshot *snapshot, GArray *lanes)
{
  gboolean is_from_start;

  g_array_sort (lanes, compare_lanes);
  for (guint i = 0; i < lanes->len; i++)
    add_totals (snapshot, &g_array_index (lanes, TsLane, i));
  g_array_sort (snapshot->metadata, ts_compare_times);
  settle_lanes (snapshot, lanes);
  snapshot->n_caps = lanes->len - 1;
  snapshot->lanes = g_array_steal (lanes, NULL);

  snapshot->has_end_marker = snapshot->state == TS_TRACE_COMPLETE;
  for (guint i = 0; snapshot->has_end_marker && i < snapshot->n_caps; i++)
    snapshot->lanes[i].states.known_until = TS_TIME_MAX;
  is_from_start = begins_with_program (snapshot);
  for (guint i = 0; i < ts_snapshot_n_lanes (snapshot); i++)
    snapshot->lanes[i].counts_from_zero = is_from_start;
  if (snapshot->extents != NULL)
    apply_extents (snapshot);
  note_added_caps (snapshot);
  snapshot->known_until = TS_TIME_MAX;
  for (guint i = 0; i < snapshot->n_caps; i++)
    snapshot->known_until = MIN (snapshot->known_until, snapshot->lanes[i].states.known_until);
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
ts_snapshot_find_metadata (const TsSnapshot *snapshot, TsKind kind)
{
  for (guint i = 0; i < snapshot->metadata->len; i++)
    if (g_array_index (snapshot->metadata, TsEvent, i).kind == kind)
      return &g_array_index (snapshot->metadata, TsEvent, i);
  return NULL;
}

/* While a log loads, the leaders' blocks may be yet to come. */
static gboolean
names_leaders (const TsSnapshot *snapshot)
{
  return ts_kind_set_meets (snapshot->kinds, TS_KINDS (TS_EVENT_GC_STATS, TS_EVENT_REQUEST_SEQ_GC,
                                                       TS_EVENT_REQUEST_PAR_GC))
         || (snapshot->state == TS_TRACE_LOADING
             && ts_header_layout (snapshot->header, TS_EVENT_GC_STATS) != NULL);
}

gboolean
ts_snapshot_is_collection (const TsSnapshot *snapshot, const TsPause *pause)
{
  return pause->has_stats || pause->requested != TS_TIME_NONE || !names_leaders (snapshot);
}
