/* Records are decoded into a Stage, a buffer of one page of events and HELD_BACK more, in which
 * they are kept in time order. When it is full, seal () turns all but the last HELD_BACK into
 * pages: each page is folded into the lane's states and counters (fold.c) and packed (page.c).
 * Between calls those last events wait in the builder. A "sequence" is the number of the block that
 * an event came from; a page never mixes blocks, so that ties between lanes can be listed in file
 * order. */
#include "index/lane-builder.h"

#include "base/hot.h"
#include "base/order.h"
#include "format/record.h"
#include "index/fold.h"

#define HELD_BACK 8
#define LARGEST_STORE ((gsize) 1 << 20)

typedef struct
{
  TsEvent event;
  guint32 sequence;
} Pending;

/* Events on their way into pages. It lives on the stack, so a lane costs little while it waits. */
typedef struct
{
  TsEvent events[TS_PAGE_EVENTS + HELD_BACK];
  guint32 sequences[TS_PAGE_EVENTS + HELD_BACK];
  guint length;
  gsize payload_size; /* at least that of the events */
} Stage;

struct TsLaneBuilder
{
  TsLane lane;
  TsFold fold;
  TsArena *arena;
  gboolean has_gc_phases;

  guint8 *store;
  gsize store_left;
  gsize store_size;

  Pending held[HELD_BACK];
  guint n_held;
  guint8 *held_payloads;
  GArray *late; /* Pending */
};

TsLaneBuilder *
ts_lane_builder_new (TsArena *arena, guint16 cap, gboolean has_gc_phases)
{
  TsLaneBuilder *builder = g_new0 (TsLaneBuilder, 1);

  builder->lane = ts_lane_empty (cap);
  builder->arena = arena;
  builder->has_gc_phases = has_gc_phases;
  builder->late = g_array_new (FALSE, FALSE, sizeof (Pending));
  ts_fold_init (&builder->fold, &builder->lane, arena, has_gc_phases);
  return builder;
}

void
ts_lane_builder_free (TsLaneBuilder *builder)
{
  g_array_unref (builder->late);
  g_free (builder->held_payloads);
  g_free (builder);
}

const TsLane *
ts_lane_builder_get_lane (const TsLaneBuilder *builder)
{
  return &builder->lane;
}

TsTime
ts_lane_builder_get_held_from (const TsLaneBuilder *builder)
{
  return builder->n_held > 0 ? builder->held[0].event.time : TS_TIME_MAX;
}

static guint8 *
reserve (TsLaneBuilder *builder, gsize size)
{
  if (builder->store == NULL || size > builder->store_left)
    {
      builder->store_size = CLAMP (builder->store_size * 2, 512, LARGEST_STORE);
      builder->store_left = MAX (builder->store_size, size);
      builder->store = ts_arena_alloc (builder->arena, builder->store_left);
    }
  return builder->store;
}

static void
commit (TsLaneBuilder *builder, gsize size)
{
  builder->store += size;
  builder->store_left -= size;
}

static void
add_page (TsLaneBuilder *builder, TsEvent *events, guint n_events, gsize payload_size,
          guint32 sequence)
{
  TsPage *page = ts_array_append (&builder->lane.pages, builder->arena);

  ts_fold_states (&builder->fold, events, n_events);
  commit (builder, ts_page_pack (page, events, n_events,
                                 reserve (builder, ts_page_size_bound (n_events, payload_size))));
  page->sequence = sequence;
  ts_fold_page (&builder->fold, page, events);
}

static gsize
sum_payloads (const TsEvent *events, guint n_events)
{
  gsize size = 0;

  for (guint i = 0; i < n_events; i++)
    size += events[i].payload != NULL ? events[i].size : 0;
  return size;
}

static guint
find_page_end (const Stage *stage, guint first, guint limit)
{
  const guint32 *sequences = stage->sequences;
  const TsEvent *events = stage->events;
  guint end = first + 1;

  /* Usually the whole page can be taken: its events are close in time, and all of one block. */
  if (events[limit - 1].time - events[first].time <= TS_PAGE_MAX_STEP
      && memcmp (sequences + first, sequences + end, (limit - end) * sizeof *sequences) == 0)
    return limit;
  while (end < limit && sequences[end] == sequences[first]
         && events[end].time - events[end - 1].time <= TS_PAGE_MAX_STEP)
    end++;
  return end;
}

/* Moves all but the last @keep events of @stage into pages. */
static void
seal (TsLaneBuilder *builder, Stage *stage, guint keep)
{
  guint n_sealed = stage->length - MIN (stage->length, keep);

  for (guint first = 0, end; first < n_sealed; first = end)
    {
      end = find_page_end (stage, first, MIN (n_sealed, first + TS_PAGE_EVENTS));
      add_page (builder, stage->events + first, end - first, stage->payload_size,
                stage->sequences[first]);
    }
  stage->length -= n_sealed;
  memmove (stage->events, stage->events + n_sealed, stage->length * sizeof *stage->events);
  memmove (stage->sequences, stage->sequences + n_sealed, stage->length * sizeof *stage->sequences);
  stage->payload_size = sum_payloads (stage->events, stage->length);
}

static void
push (TsLaneBuilder *builder, Stage *stage, const TsEvent *event, guint32 sequence)
{
  stage->events[stage->length] = *event;
  stage->sequences[stage->length++] = sequence;
  stage->payload_size += sum_payloads (event, 1);
  if (stage->length == G_N_ELEMENTS (stage->events))
    seal (builder, stage, HELD_BACK);
}

static void
take_held (TsLaneBuilder *builder, Stage *stage)
{
  stage->length = 0;
  stage->payload_size = 0;
  for (guint i = 0; i < builder->n_held; i++)
    push (builder, stage, &builder->held[i].event, builder->held[i].sequence);
  builder->n_held = 0;
}

/* Keeps the rest of @stage until the next call. The payloads lie in the caller's buffer, so they
 * are copied. */
static void
hold (TsLaneBuilder *builder, const Stage *stage)
{
  guint8 *old_payloads = builder->held_payloads;
  guint8 *next;

  next = builder->held_payloads = g_malloc (stage->payload_size + 1);
  for (guint i = 0; i < stage->length; i++)
    {
      TsEvent event = stage->events[i];

      if (event.payload != NULL)
        {
          event.payload = memcpy (next, event.payload, event.size);
          next += event.size;
        }
      builder->held[i] = (Pending){ event, stage->sequences[i] };
    }
  builder->n_held = stage->length;
  g_free (old_payloads);
}

/* Sorts the event just past the end of @stage into it and returns 1, or sets it aside as late and
 * returns 0. */
static guint
place_early_event (TsLaneBuilder *builder, Stage *stage, guint position)
{
  Pending early = { stage->events[position], stage->sequences[position] };

  if (early.event.time < builder->lane.last_time)
    {
      if (early.event.payload != NULL)
        {
          early.event.payload =
              memcpy (reserve (builder, early.event.size), early.event.payload, early.event.size);
          commit (builder, early.event.size);
        }
      g_array_append_val (builder->late, early);
      return 0;
    }
  for (; position > 0 && stage->events[position - 1].time > early.event.time; position--)
    {
      stage->events[position] = stage->events[position - 1];
      stage->sequences[position] = stage->sequences[position - 1];
    }
  stage->events[position] = early.event;
  stage->sequences[position] = early.sequence;
  return 1;
}

/* Decodes until the stage is full, the records end, or an event is out of order. That event is left
 * just past the end of the stage. */
TS_HOT static const guint8 *
decode_in_order (const TsRecords *group, const guint8 *record, TsTime latest, Stage *stage,
                 gboolean *is_early)
{
  const TsHeader header = *group->header;
  const guint8 *end = group->records + group->size;
  const guint16 cap = group->cap;
  TsEvent *event = stage->events + stage->length;

  *is_early = FALSE;
  for (; record < end && event < stage->events + G_N_ELEMENTS (stage->events); event++)
    {
      record = ts_record_decode (&header, record, event);
      event->cap = cap;
      if (G_UNLIKELY (event->time < latest))
        {
          *is_early = TRUE;
          break;
        }
      latest = event->time;
    }
  stage->length = event - stage->events;
  return record;
}

TS_HOT void
ts_lane_builder_add_records (TsLaneBuilder *builder, const TsRecords *group)
{
  const guint32 sequence = group->sequence;
  Stage stage;

  take_held (builder, &stage);
  for (const guint8 *record = group->records; record < group->records + group->size;)
    {
      const guint8 *first = record;
      guint length = stage.length;
      TsTime latest = length > 0 ? stage.events[length - 1].time : builder->lane.last_time;
      gboolean is_early;

      record = decode_in_order (group, record, latest, &stage, &is_early);
      stage.payload_size += record - first;
      for (gsize i = length, end = stage.length + is_early; i < end; i++)
        stage.sequences[i] = sequence;
      if (is_early)
        stage.length += place_early_event (builder, &stage, stage.length);
      if (stage.length == G_N_ELEMENTS (stage.events))
        seal (builder, &stage, HELD_BACK);
    }
  seal (builder, &stage, HELD_BACK);
  hold (builder, &stage);
}

void
ts_lane_builder_settle (TsLaneBuilder *builder)
{
  Stage stage;

  take_held (builder, &stage);
  seal (builder, &stage, 0);
}

void
ts_lane_builder_add_gap (TsLaneBuilder *builder)
{
  ts_lane_builder_settle (builder);
  ts_fold_gap (&builder->fold);
}

/* Pushes the late events from index @next on that are earlier than @time. Returns the index of the
 * first that is left. */
static guint
push_late (TsLaneBuilder *builder, Stage *stage, guint next, TsTime time)
{
  const Pending *late = (const Pending *) builder->late->data;

  for (; next < builder->late->len && late[next].event.time < time; next++)
    push (builder, stage, &late[next].event, late[next].sequence);
  return next;
}

/* The old pages stay in the arena, where earlier snapshots still read them. */
static void
rebuild_with_late_events (TsLaneBuilder *builder)
{
  TsArray gaps = builder->lane.gaps;
  TsArray old_pages = builder->lane.pages;
  TsEvent events[TS_PAGE_EVENTS];
  Stage stage = { .length = 0 };
  guint next_late = 0;
  guint next_gap = 0;

  g_array_sort (builder->late, ts_compare_times);
  builder->lane = ts_lane_empty (builder->lane.cap);
  ts_fold_init (&builder->fold, &builder->lane, builder->arena, builder->has_gc_phases);

  for (gsize index = 0; index <= old_pages.length; index++)
    {
      const TsPage *page = index < old_pages.length ? ts_array_at (&old_pages, index) : NULL;
      guint n_events = page != NULL ? ts_page_unpack (page, events) : 0;

      for (; next_gap < gaps.length
             && (page == NULL
                 || ((TsGap *) ts_array_at (&gaps, next_gap))->n_before <= page->first_ordinal);
           next_gap++)
        {
          seal (builder, &stage, 0);
          ts_lane_builder_add_gap (builder);
        }
      for (guint i = 0; i < n_events; i++)
        {
          next_late = push_late (builder, &stage, next_late, events[i].time);
          push (builder, &stage, &events[i], page->sequence);
        }
    }
  seal (builder, &stage, 0);
  g_array_set_size (builder->late, 0);
}

void
ts_lane_builder_place_late_events (TsLaneBuilder *builder)
{
  ts_lane_builder_settle (builder);
  if (builder->late->len > 0)
    rebuild_with_late_events (builder);
}

void
ts_lane_builder_finish (TsLaneBuilder *builder)
{
  ts_lane_builder_place_late_events (builder);
  ts_fold_finish (&builder->fold);
}
