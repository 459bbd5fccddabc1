/* The events that a cut needs around its range are:
 * - the process, its capabilities and tasks, the cost centres, and the info tables in use;
 * - the strings and locations that sampled stacks use, and one location to record their order;
 * - each live thread's creation, label, and latest run and wake-up;
 * - the sample of each counter before the range, and the one after;
 * - all of a collection or a census that crosses an edge, and the end of each wait for a
 *   capability.
 *
 * A trimmed live log keeps every definition and info table, as a later sample may need any. */
#include "rewrite/context-events.h"

#include "analysis/gc/nonmoving.h"
#include "analysis/gc/pauses.h"
#include "analysis/gc/stops.h"
#include "base/hash.h"
#include "base/order.h"
#include "format/event-table.h"
#include "index/cursor.h"
#include "index/replay.h"
#include "rewrite/open-waits.h"
#include "rewrite/stack-context.h"
#include "rewrite/state-at-time.h"

/* True wherever in the log they stand. */
#define DEFINITION_KINDS                                                                           \
  TS_EVENT_STARTUP, TS_EVENT_VERSION, TS_EVENT_INVOCATION, TS_EVENT_CAPSET_CREATE,                 \
      TS_EVENT_RTS_NAME, TS_EVENT_ARGUMENTS, TS_EVENT_ENVIRONMENT, TS_EVENT_PID,                   \
      TS_EVENT_PARENT_PID, TS_EVENT_INTERN_STRING, TS_EVENT_WALL_CLOCK, TS_EVENT_HEAP_SETTINGS,    \
      TS_EVENT_PERF_NAME, TS_EVENT_HEAP_PROFILE_BEGIN, TS_EVENT_COST_CENTRE,                       \
      TS_EVENT_TIME_PROFILE_BEGIN, TS_EVENT_INFO_TABLE, TS_EVENT_TICKY_DEFINITION,                 \
      TS_EVENT_CAP_CREATE
#define CAPABILITY_KINDS                                                                           \
  TS_EVENT_CAP_DELETE, TS_EVENT_CAP_DISABLE, TS_EVENT_CAP_ENABLE, TS_EVENT_SHUTDOWN,               \
      TS_EVENT_CAPSET_ADD_CAP, TS_EVENT_CAPSET_REMOVE_CAP, TS_EVENT_CAPSET_DELETE
#define CENSUS_KINDS                                                                               \
  TS_EVENT_CENSUS_BEGIN, TS_EVENT_BIOGRAPHY_BEGIN, TS_EVENT_CENSUS_STACK, TS_EVENT_CENSUS_LABEL,   \
      TS_EVENT_CENSUS_END

typedef struct
{
  const TsSnapshot *snapshot;
  TsRange range;
  TsContextEvents *context;
  TsIdMap *threads;   /* those that the result names */
  GHashTable *tables; /* the addresses of the info tables that it names */
} Search;

static TsCursor *
read_kinds (const Search *search, TsTime start, TsTime end, TsKindSet kinds)
{
  return ts_cursor_new (search->snapshot, (TsRange){ start, end }, kinds, TS_TIES_IN_FILE_ORDER);
}

static void
add_at (GArray *events, TsEvent event, TsTime time)
{
  event.time = time;
  g_array_append_val (events, event);
}

static void
note_names (Search *search, const TsEvent *event)
{
  if (ts_kind_names_thread (event->kind))
    *ts_id_map_slot (search->threads, event->thread) = TRUE;
  if (event->kind == TS_EVENT_STOP_THREAD && event->status == TS_STOP_BLACK_HOLE)
    *ts_id_map_slot (search->threads, event->info) = TRUE;
  if (event->kind == TS_EVENT_CENSUS_LABEL || event->kind == TS_EVENT_TICKY_DEFINITION)
    {
      guint64 address = event->kind == TS_EVENT_CENSUS_LABEL
                            ? ts_census_label_address (ts_event_get (event, "label").text)
                            : ts_event_get (event, "info_table").number;

      if (address != 0)
        g_hash_table_add (search->tables, g_memdup2 (&address, sizeof address));
    }
}

static void
note_names_in (Search *search, TsRange range, TsKindSet kinds, GCancellable *cancellable)
{
  g_autoptr (TsCursor) cursor = read_kinds (search, range.start, range.end, kinds);
  const TsEvent *events;

  for (guint n;
       !g_cancellable_is_cancelled (cancellable) && (n = ts_cursor_read (cursor, &events)) > 0;)
    for (guint i = 0; i < n; i++)
      note_names (search, &events[i]);
}

static gboolean
begins_census (const TsEvent *event)
{
  return event->kind == TS_EVENT_CENSUS_BEGIN || event->kind == TS_EVENT_BIOGRAPHY_BEGIN;
}

/* Part of a census would pass for a smaller heap, so one that crosses an edge is kept whole. */
static GArray *
find_open_census (Search *search)
{
  g_autoptr (TsCursor) cursor = read_kinds (search, 0, TS_TIME_MAX, TS_KINDS (CENSUS_KINDS));
  GArray *census = g_array_new (FALSE, FALSE, sizeof (TsEvent));
  const TsEvent *event;

  while ((event = ts_cursor_next (cursor)) != NULL && event->time < search->range.start)
    {
      if (begins_census (event))
        g_array_set_size (census, 0);
      g_array_append_vals (census, event, 1);
    }
  if (event == NULL || begins_census (event))
    g_array_set_size (census, 0);
  for (guint i = 0; i < census->len; i++)
    note_names (search, &g_array_index (census, TsEvent, i));
  return census;
}

/* Biographical censuses are written at exit, whenever they were taken. */
static void
finish_censuses (Search *search)
{
  g_autoptr (TsCursor) cursor =
      read_kinds (search, search->range.end, TS_TIME_MAX, TS_KINDS (CENSUS_KINDS));
  gboolean is_wanted = TRUE;

  for (const TsEvent *event; (event = ts_cursor_next (cursor)) != NULL;)
    {
      if (begins_census (event))
        is_wanted = event->kind == TS_EVENT_BIOGRAPHY_BEGIN
                    && ts_range_contains (search->range,
                                          (TsTime) ts_event_get (event, "census_time").number);
      if (!is_wanted)
        continue;
      note_names (search, event);
      add_at (search->context->after, *event, search->range.end);
    }
}

/* A program can have millions of info tables, so only those in use are kept. In a log that is
 * continued, any of them may yet be used. */
static gboolean
is_needed (const Search *search, const TsEvent *event)
{
  guint64 address;

  if (event->kind == TS_EVENT_THREAD_LABEL)
    return ts_id_map_lookup (search->threads, event->thread) != 0;
  if (event->kind != TS_EVENT_INFO_TABLE || search->context->forgotten != NULL)
    return TRUE;
  address = ts_event_get (event, "address").number;
  return g_hash_table_contains (search->tables, &address);
}

/* Those after the cut move to its end, so that other tools do not show a long empty stretch. A
 * clock's reading belongs to its time, and stays. */
static void
add_definitions (Search *search, TsRange range, TsKindSet kinds, GArray *events)
{
  g_autoptr (TsCursor) cursor = read_kinds (search, range.start, range.end, kinds);

  for (const TsEvent *event; (event = ts_cursor_next (cursor)) != NULL;)
    if (is_needed (search, event))
      add_at (events, *event,
              event->kind == TS_EVENT_WALL_CLOCK ? event->time
                                                 : MIN (event->time, search->range.end));
}

/* A collection's statistics follow its end, and so may the end of another capability's part. */
static void
finish_pause (Search *search, const TsLane *lane, TsTime from)
{
  TsKindSet beginnings = TS_KINDS (TS_EVENT_REQUEST_SEQ_GC, TS_EVENT_REQUEST_PAR_GC,
                                   TS_EVENT_GC_START, TS_EVENT_RUN_THREAD);
  g_autoptr (TsCursor) cursor = ts_cursor_new_for_lanes (
      &lane, 1, (TsRange){ from, TS_TIME_MAX }, TS_KINDS (TS_COLLECTION_KINDS, TS_EVENT_RUN_THREAD),
      TS_TIES_IN_FILE_ORDER);
  const TsEvent *event;

  while ((event = ts_cursor_next (cursor)) != NULL && !ts_kind_set_has (&beginnings, event->kind))
    g_array_append_vals (search->context->after, event, 1);
}

/* A rate is known only between two samples. */
static void
add_next_sample (Search *search, const TsLane *lane, const TsArray *samples, TsKind kind)
{
  gsize earlier = ts_array_count_before (samples, search->range.end, 0);
  TsEvent next;

  if (earlier < samples->length
      && ts_lane_find_event (lane, ts_array_time_at (samples, earlier), kind, &next))
    g_array_append_val (search->context->after, next);
}

/* A synchronisation of the nonmoving collector belongs, whole, to the range it begins in. */
static void
finish_sync (Search *search, TsTime end)
{
  g_autoptr (TsCursor) cursor =
      read_kinds (search, 0, TS_TIME_MAX, TS_KINDS (TS_EVENT_SYNC_BEGIN, TS_EVENT_SYNC_END));
  const TsEvent *event;
  guint n_open = 0;

  while ((event = ts_cursor_next (cursor)) != NULL && (n_open > 0 || event->time < end))
    {
      n_open = ts_nonmoving_open_after (n_open, event->kind);
      if (event->time >= search->range.end)
        g_array_append_vals (search->context->after, event, 1);
    }
}

/* For other tools, it makes the log span the whole range, and says what the log is. */
static void
add_note (GArray *events, const char *text, TsTime time)
{
  TsEvent note = { .payload = (const guint8 *) text,
                   .size = strlen (text),
                   .cap = TS_NO_CAP,
                   .kind = TS_EVENT_RTS_MESSAGE };

  add_at (events, note, time);
}

static gboolean
fill_before (Search *search, GCancellable *cancellable)
{
  g_autoptr (GArray) census = find_open_census (search);
  GArray *events = search->context->before;

  add_definitions (search, (TsRange){ 0, search->range.start },
                   TS_KINDS (DEFINITION_KINDS, CAPABILITY_KINDS), events);
  g_array_append_vals (events, census->data, census->len);
  if (!ts_state_at_time_list_events (search->snapshot, search->range.start, search->threads, events,
                                     search->context->forgotten, cancellable))
    return FALSE;
  /* A live log's late events could not be placed before a note. */
  if (search->context->forgotten == NULL && search->range.start > search->snapshot->span.start)
    add_note (events, "The cut begins; the events before this restate what came earlier",
              search->range.start - 1);
  return TRUE;
}

static void
fill_after (Search *search, GCancellable *cancellable)
{
  TsTime end = search->range.end;
  TsTime waits_end =
      ts_waits_finish (search->snapshot, search->range, search->context->after, cancellable);

  if (end <= search->snapshot->span.end)
    add_note (search->context->after, "The cut ends; the events after this complete it", end);
  add_definitions (search, (TsRange){ end, TS_TIME_MAX },
                   TS_KINDS (DEFINITION_KINDS, TS_EVENT_THREAD_LABEL), search->context->after);
  for (guint i = 0; i < ts_snapshot_n_lanes (search->snapshot); i++)
    {
      const TsLane *lane = &search->snapshot->lanes[i];

      finish_pause (search, lane, waits_end);
      add_next_sample (search, lane, &lane->allocated, TS_EVENT_HEAP_ALLOCATED);
      add_next_sample (search, lane, &lane->sparks, TS_EVENT_SPARK_COUNTERS);
    }
  finish_sync (search, waits_end);
}

/* A collection belongs to the range it begins in, with its whole length and the wait before it. To
 * say whom it waited for takes the other capabilities' events too. The account of a range also
 * needs to know which waits end just after its last pauses. */
static TsRange
find_copied_range (const TsSnapshot *snapshot, TsRange asked)
{
  TsRange range = { asked.start, ts_stops_find_horizon (ts_stops_get (snapshot), asked.end) };
  TsRange wider = range;

  for (const TsLane *lane = snapshot->lanes; lane <= snapshot->lanes + snapshot->n_caps; lane++)
    {
      TsPauseInterval around = ts_pauses_around (lane, range);

      for (gsize i = around.first; i < around.end; i++)
        {
          const TsPause *pause = ts_array_at (&lane->pauses, i);
          TsRange whole = ts_pause_with_wait (pause);

          if (ts_snapshot_is_collection (snapshot, pause) && whole.start < range.end
              && whole.end >= range.start)
            wider = ts_range_hull (wider, (TsRange){ whole.start, whole.end + 1 });
        }
    }
  return wider;
}

typedef struct
{
  const TsSnapshot *snapshot;
  TsExtent *extent;
  gboolean is_end;
} Stating;

/* At the start of a cut, lost events before it may have left a thread's state unknown. At its end,
 * a wait may yet turn out to be a sleep. */
static gboolean
state_threads (const TsTransitions *batch, gpointer data)
{
  const Stating *stating = data;

  for (guint i = 0; batch->type == TS_BATCH_START && i < batch->length; i++)
    {
      const TsEvent *event = &batch->events[i];
      const TsLane *lane = ts_snapshot_find_lane (stating->snapshot, event->cap);
      TsStatedThread thread = { event->time - 1, event->thread, batch->transitions[i].to };

      if (stating->is_end ? thread.state == TS_THREAD_DELAY || thread.state == TS_THREAD_IO
                          : thread.state == TS_THREAD_UNKNOWN && lane != NULL
                                && lane->states.known_until >= event->time)
        g_array_append_val (stating->extent->threads, thread);
    }
  return TRUE;
}

static void
state_threads_at (Stating stating, TsTime time, GCancellable *cancellable)
{
  if (time > 0 && time < TS_TIME_MAX)
    ts_replay (stating.snapshot, (TsRange){ time, time }, &(TsConsumer){ state_threads, &stating },
               1, cancellable);
}

TsContextEvents *
ts_context_events_new (const TsSnapshot *snapshot, TsExtent *extent, GCancellable *cancellable)
{
  g_autoptr (TsContextEvents) context = g_new0 (TsContextEvents, 1);
  g_autoptr (TsIdMap) threads = ts_id_map_new ();
  g_autoptr (GHashTable) tables = g_hash_table_new_full (ts_id_hash, g_int64_equal, g_free, NULL);
  Search search = { snapshot, find_copied_range (snapshot, extent->range), context, threads,
                    tables };

  context->copied = search.range;
  context->before = g_array_new (FALSE, FALSE, sizeof (TsEvent));
  context->after = g_array_new (FALSE, FALSE, sizeof (TsEvent));
  if (extent->span.end == TS_TIME_MAX)
    context->forgotten = g_array_new (FALSE, FALSE, sizeof (guint32));
  if (ts_snapshot_has (snapshot, TS_EVENT_STACK_SAMPLE)
      && !ts_range_equal (extent->range, TS_RANGE_ALL))
    ts_context_add_stack_messages (context, snapshot, extent->range, tables, cancellable);
  if (ts_range_equal (search.range, TS_RANGE_ALL))
    return g_steal_pointer (&context);

  for (guint i = 0; i < extent->spans->len; i++)
    *ts_id_map_slot (threads, g_array_index (extent->spans, TsCrossingSpan, i).stop_thread) = TRUE;
  note_names_in (&search, search.range,
                 ts_kind_set_union (TS_THREAD_KINDS, TS_KINDS (TS_EVENT_CENSUS_LABEL)),
                 cancellable);
  note_names_in (&search, TS_RANGE_ALL, TS_KINDS (TS_EVENT_TICKY_DEFINITION), cancellable);
  finish_censuses (&search);
  if (search.range.start > 0 && !fill_before (&search, cancellable))
    return NULL;
  fill_after (&search, cancellable);
  state_threads_at ((Stating){ snapshot, extent, FALSE }, search.range.start, cancellable);
  state_threads_at ((Stating){ snapshot, extent, TRUE }, search.range.end, cancellable);
  g_array_sort (context->before, ts_compare_times);
  g_array_sort (context->after, ts_compare_times);
  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&context);
}

void
ts_context_events_free (TsContextEvents *context)
{
  g_array_unref (context->before);
  g_array_unref (context->after);
  g_clear_pointer (&context->forgotten, g_array_unref);
  g_free (context);
}
