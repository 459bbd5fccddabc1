#include "index/fold.h"

#include "base/bytes.h"
#include "base/hot.h"
#include "format/event-table.h"
#include "format/stack-message.h"
#include "index/markers.h"

#define METADATA_KINDS                                                                             \
  TS_EVENT_SHUTDOWN, TS_EVENT_STARTUP, TS_EVENT_VERSION, TS_EVENT_INVOCATION, TS_EVENT_RTS_NAME,   \
      TS_EVENT_ARGUMENTS, TS_EVENT_ENVIRONMENT, TS_EVENT_PID, TS_EVENT_PARENT_PID,                 \
      TS_EVENT_WALL_CLOCK, TS_EVENT_CAP_CREATE, TS_EVENT_CAP_DELETE, TS_EVENT_CAP_DISABLE,         \
      TS_EVENT_CAP_ENABLE, TS_EVENT_HEAP_SETTINGS
#define MEGABLOCK (G_GUINT64_CONSTANT (1) << 20)
#define USABLE_IN_MEGABLOCK (G_GUINT64_CONSTANT (252) * 4096) /* the rest describes the blocks */

#define MEASURED_KINDS                                                                             \
  TS_EVENT_GC_START, TS_EVENT_GC_END, TS_EVENT_REQUEST_SEQ_GC, TS_EVENT_REQUEST_PAR_GC,            \
      TS_EVENT_GC_STATS, TS_EVENT_SPARK_COUNTERS, TS_EVENT_HEAP_ALLOCATED, TS_EVENT_HEAP_SIZE,     \
      TS_EVENT_HEAP_LIVE, TS_EVENT_BLOCKS_SIZE, TS_EVENT_MEMORY_RETURN, TS_EVENT_MARKER

TsCapState
ts_cap_state_after (guint kind, TsCapState state, gboolean has_gc_phases)
{
  gboolean in_gc = ts_cap_state_is_gc (state);

  switch (kind)
    {
    case TS_EVENT_RUN_THREAD:
      return TS_CAP_RUNNING;
    case TS_EVENT_STOP_THREAD:
      return in_gc ? state : TS_CAP_IDLE;
    case TS_EVENT_SHUTDOWN:
      return TS_CAP_IDLE;
    case TS_EVENT_GC_START:
      return has_gc_phases ? TS_CAP_GC_WAITING : TS_CAP_GC_WORKING;
    case TS_EVENT_GC_END:
      return state == TS_CAP_RUNNING ? state : TS_CAP_IDLE;
    case TS_EVENT_GC_WORK:
      return in_gc ? TS_CAP_GC_WORKING : state;
    case TS_EVENT_GC_IDLE:
      return in_gc ? TS_CAP_GC_IDLE : state;
    case TS_EVENT_GC_DONE:
      return in_gc ? TS_CAP_GC_DONE : state;
    default:
      return state;
    }
}

void
ts_fold_init (TsFold *fold, TsLane *lane, TsArena *arena, gboolean has_gc_phases)
{
  *fold = (TsFold){ .lane = lane, .arena = arena, .requested = TS_TIME_NONE };
  for (guint kind = 0; kind < TS_FOLD_STATE_KINDS; kind++)
    for (guint state = 0; state < TS_N_CAP_STATES; state++)
      fold->next_state[kind][state] = ts_cap_state_after (kind, state, has_gc_phases);
}

/* Returns the state before @events. If a capability's first event stops a thread or ends a
 * collection, the log began in the middle of that, so the state before it is unknown, not idle. */
static gsize
find_state (TsFold *fold, const TsEvent *events, guint n_events)
{
  for (guint i = 0; G_UNLIKELY (!fold->has_first_state) && i < n_events; i++)
    {
      guint kind = events[i].kind;

      if (kind == TS_EVENT_STOP_THREAD || kind == TS_EVENT_GC_END)
        fold->lane->first_state = fold->lane->states.state = TS_CAP_UNKNOWN;
      fold->has_first_state = kind == TS_EVENT_RUN_THREAD || kind == TS_EVENT_GC_START
                              || fold->lane->states.state == TS_CAP_UNKNOWN;
    }
  return fold->lane->states.state;
}

TS_HOT void
ts_fold_states (TsFold *fold, TsEvent *events, guint n_events)
{
  TsTime times[TS_PAGE_EVENTS];
  guint8 states[TS_PAGE_EVENTS];
  gsize state = find_state (fold, events, n_events);
  guint32 runner = fold->last_runner;
  gsize n_changes = 0;

  /* This loop uses masks instead of branches, as a processor cannot predict which of the
   * scheduler's events comes next. */
  for (TsEvent *event = events; event < events + n_events; event++)
    {
      gsize kind = event->kind;
      gsize next = fold->next_state[MIN (kind, TS_FOLD_STATE_KINDS - 1)][state];
      guint32 is_run = kind == TS_EVENT_RUN_THREAD;

      runner ^= (runner ^ event->thread) & -is_run;
      if (G_UNLIKELY (event->payload != NULL) && kind != TS_EVENT_THREAD_LABEL)
        event->thread = next == TS_CAP_RUNNING ? runner : 0;
      times[n_changes] = event->time;
      states[n_changes] = next;
      n_changes += (next != state) | is_run;
      state = next;
    }
  fold->last_runner = runner;
  ts_state_series_append (&fold->lane->states, fold->arena, times, states, n_changes);
}

static void
file_pause (TsFold *fold, TsTime latest_end)
{
  TsPause *pause = &fold->pause;
  gboolean led = pause->has_stats || pause->requested != TS_TIME_NONE;

  if (!fold->has_pause)
    return;
  /* The leader of a collection logs its request or its statistics. If this lane has logged those
   * before, but not now, it only took part, and the pause is another lane's to record. */
  if (led || !fold->has_led)
    {
      if (pause->range.end == TS_TIME_NONE)
        pause->range.end = latest_end;
      *(TsPause *) ts_array_append (&fold->lane->pauses, fold->arena) = *pause;
    }
  fold->has_led |= led;
  fold->has_pause = FALSE;
}

static void
add_gc_stats (TsFold *fold, const TsEvent *event)
{
  enum
  {
    GENERATION = 1,
    COPIED,
    SLOP,
    FRAGMENTATION,
    THREADS,
    MAX_COPIED,
    TOTAL_COPIED,
    BALANCED
  };
  TsPause *pause = &fold->pause;
  TsValue values[TS_MAX_FIELDS];

  pause->has_balanced = ts_event_read (event, values) > BALANCED;
  pause->has_stats = TRUE;
  pause->generation = (guint16) values[GENERATION].number;
  pause->copied = values[COPIED].number;
  pause->slop = values[SLOP].number;
  fold->free_in_heap = values[FRAGMENTATION].number;
  pause->n_threads = (guint32) values[THREADS].number;
  pause->max_copied = values[MAX_COPIED].number;
  pause->total_copied = values[TOTAL_COPIED].number;
  pause->balanced = values[BALANCED].number;
}

static gboolean
is_collecting (const TsFold *fold)
{
  return fold->has_pause && fold->pause.range.end == TS_TIME_NONE;
}

static void
fold_collection (TsFold *fold, const TsEvent *event)
{
  TsPause *pause = &fold->pause;

  if (event->kind == TS_EVENT_GC_START)
    {
      file_pause (fold, event->time);
      *pause = (TsPause){ .range = { event->time, TS_TIME_NONE },
                          .requested = fold->requested,
                          .cap = event->cap };
      fold->has_pause = TRUE;
      fold->requested = TS_TIME_NONE;
    }
  else if (fold->has_pause && event->kind == TS_EVENT_GC_STATS)
    add_gc_stats (fold, event);
  else if (is_collecting (fold))
    pause->range.end = event->time;

  /* In time order the statistics come after the end, unless the two tie. */
  if (pause->has_stats && pause->range.end != TS_TIME_NONE)
    file_pause (fold, event->time);
}

static void
fold_sparks (TsFold *fold, const TsEvent *event)
{
  TsSparkSample *sample = ts_array_append (&fold->lane->sparks, fold->arena);

  sample->time = event->time;
  for (gsize i = 0; i < TS_SPARKS_POOL; i++)
    sample->totals[i] = ts_load_be64 (event->payload + 8 * i);
  ts_gauge_append (
      &fold->lane->spark_pool, fold->arena,
      (TsSample){ event->time, ts_load_be64 (event->payload + sizeof sample->totals) });
}

static TsSample
heap_sample (const TsEvent *event)
{
  return (TsSample){ event->time, ts_load_be64 (event->payload + 4) };
}

/* Before GHC 9.2 the log lacks the size of the blocks in use, but has that of the free ones. */
static TsSample
infer_blocks (const TsFold *fold, TsSample held)
{
  guint64 usable = held.value / MEGABLOCK * USABLE_IN_MEGABLOCK;

  return (TsSample){ held.time, usable - MIN (fold->free_in_heap, usable) };
}

static void
fold_detail (TsFold *fold, const TsEvent *event)
{
  TsLane *lane = fold->lane;

  switch (event->kind)
    {
    case TS_EVENT_REQUEST_SEQ_GC:
    case TS_EVENT_REQUEST_PAR_GC:
      fold->requested = event->time;
      break;
    case TS_EVENT_GC_START:
    case TS_EVENT_GC_END:
    case TS_EVENT_GC_STATS:
      fold_collection (fold, event);
      break;
    case TS_EVENT_SPARK_COUNTERS:
      fold_sparks (fold, event);
      break;
    case TS_EVENT_HEAP_ALLOCATED:
      *(TsSample *) ts_array_append (&lane->allocated, fold->arena) = heap_sample (event);
      break;
    case TS_EVENT_HEAP_SIZE:
      ts_gauge_append (&lane->memory[TS_MEMORY_HELD], fold->arena, heap_sample (event));
      if (fold->pause.has_stats && !ts_kind_set_has (&lane->kinds, TS_EVENT_BLOCKS_SIZE))
        ts_gauge_append (&lane->memory[TS_MEMORY_BLOCKS], fold->arena,
                         infer_blocks (fold, heap_sample (event)));
      break;
    case TS_EVENT_HEAP_LIVE:
      ts_gauge_append (&lane->memory[TS_MEMORY_LIVE], fold->arena, heap_sample (event));
      break;
    case TS_EVENT_BLOCKS_SIZE:
      ts_gauge_append (&lane->memory[TS_MEMORY_BLOCKS], fold->arena, heap_sample (event));
      break;
    case TS_EVENT_MEMORY_RETURN:
      if (ts_load_be32 (event->payload + 12) > 0)
        ts_gauge_append (&lane->memory[TS_MEMORY_RETURNED], fold->arena,
                         (TsSample){ event->time, MEGABLOCK * ts_load_be32 (event->payload + 12) });
      break;
    case TS_EVENT_MARKER:
      if (ts_marker_begins_phase (event))
        *(TsEvent *) ts_array_append (&lane->markers, fold->arena) = *event;
      break;
    default:
      *(TsEvent *) ts_array_append (&lane->metadata, fold->arena) = *event;
    }
}

static void
note_stack_samples (TsLane *lane, const TsEvent *events, guint n_events)
{
  for (guint i = 0; i < n_events && !ts_kind_set_has (&lane->kinds, TS_EVENT_STACK_SAMPLE); i++)
    if (events[i].kind == TS_EVENT_USER_BINARY && ts_event_is_stack_sample (&events[i]))
      ts_kind_set_add (&lane->kinds, TS_EVENT_STACK_SAMPLE);
}

void
ts_fold_page (TsFold *fold, TsPage *page, const TsEvent *events)
{
  TsKindSet details = TS_KINDS (METADATA_KINDS, MEASURED_KINDS);
  TsLane *lane = fold->lane;

  page->first_ordinal = lane->n_events;
  lane->n_events += page->n_events;
  lane->last_time = events[page->n_events - 1].time;
  lane->kinds = ts_kind_set_union (lane->kinds, page->kinds);
  if (ts_kind_set_has (&page->kinds, TS_EVENT_USER_BINARY))
    note_stack_samples (lane, events, page->n_events);
  if (!ts_kind_set_meets (page->kinds, details) && !is_collecting (fold))
    return;
  for (guint i = 0; i < page->n_events; i++)
    if (ts_kind_set_has (&details, events[i].kind))
      fold_detail (fold, &events[i]);
    /* A collection whose end is missing is over once a thread runs. */
    else if (G_UNLIKELY (is_collecting (fold)) && events[i].kind == TS_EVENT_RUN_THREAD)
      fold_collection (fold, &events[i]);
}

void
ts_fold_gap (TsFold *fold)
{
  const guint8 unknown = TS_CAP_UNKNOWN;

  ts_fold_finish (fold);
  *(TsGap *) ts_array_append (&fold->lane->gaps, fold->arena) =
      (TsGap){ fold->lane->last_time, fold->lane->n_events };
  fold->requested = TS_TIME_NONE;
  ts_state_series_append (&fold->lane->states, fold->arena, &fold->lane->last_time, &unknown, 1);
}

void
ts_fold_finish (TsFold *fold)
{
  file_pause (fold, fold->lane->last_time);
}
