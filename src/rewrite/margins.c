#include "rewrite/margins.h"

#include "analysis/nonmoving.h"
#include "base/bytes.h"
#include "base/hash.h"
#include "format/event-table.h"
#include "index/cursor.h"
#include "rewrite/past.h"

#define CENSUS_KINDS                                                                               \
  TS_EVENT_CENSUS_BEGIN, TS_EVENT_BIOGRAPHY_BEGIN, TS_EVENT_CENSUS_STACK, TS_EVENT_CENSUS_LABEL,   \
      TS_EVENT_CENSUS_END

typedef struct
{
  const TsSnapshot *snapshot;
  TsRange range;
  TsMargins *margins;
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
      add_at (search->margins->after, *event, search->range.end);
    }
}

void
ts_wall_clock_advance (guint8 *payload, TsTime step)
{
  TsTime nanoseconds = ts_load_be32 (payload + 12) + step;
  TsTime carry = nanoseconds / TS_SECOND - (nanoseconds % TS_SECOND < 0);
  guint64 seconds = GUINT64_TO_BE (ts_load_be64 (payload + 4) + carry);
  guint32 fraction = GUINT32_TO_BE (nanoseconds - carry * TS_SECOND);

  memcpy (payload + 4, &seconds, sizeof seconds);
  memcpy (payload + 12, &fraction, sizeof fraction);
}

static void
move_wall_clock (TsMargins *margins, TsEvent *event, TsTime time)
{
  guint8 *payload = (guint8 *) g_string_chunk_insert_len (
      margins->payloads, (const char *) event->payload, event->size);

  ts_wall_clock_advance (payload, time - event->time);
  event->payload = payload;
}

/* A program can have millions of info tables, so only those in use are kept. */
static gboolean
is_needed (const Search *search, const TsEvent *event)
{
  guint64 address;

  if (event->kind == TS_EVENT_THREAD_LABEL)
    return ts_id_map_lookup (search->threads, event->thread) != 0;
  if (event->kind != TS_EVENT_INFO_TABLE)
    return TRUE;
  address = ts_event_get (event, "address").number;
  return g_hash_table_contains (search->tables, &address);
}

static void
add_definitions (Search *search, TsRange range, TsKindSet kinds, TsTime time, GArray *events)
{
  g_autoptr (TsCursor) cursor = read_kinds (search, range.start, range.end, kinds);

  for (const TsEvent *event; (event = ts_cursor_next (cursor)) != NULL;)
    if (is_needed (search, event))
      {
        TsEvent moved = *event;

        if (event->kind == TS_EVENT_WALL_CLOCK)
          move_wall_clock (search->margins, &moved, time);
        add_at (events, moved, time);
      }
}

/* A pause belongs to the range it begins in, with its whole length and its statistics. */
static void
finish_pause (Search *search, const TsLane *lane)
{
  TsKindSet beginnings = TS_KINDS (TS_EVENT_REQUEST_SEQ_GC, TS_EVENT_REQUEST_PAR_GC,
                                   TS_EVENT_GC_START, TS_EVENT_RUN_THREAD);
  g_autoptr (TsCursor) cursor = ts_cursor_new_for_lanes (
      &lane, 1, (TsRange){ search->range.end, TS_TIME_MAX },
      TS_KINDS (TS_COLLECTION_KINDS, TS_EVENT_RUN_THREAD), TS_TIES_IN_FILE_ORDER);
  const TsEvent *event;

  while ((event = ts_cursor_next (cursor)) != NULL && !ts_kind_set_has (&beginnings, event->kind))
    g_array_append_vals (search->margins->after, event, 1);
}

/* So does a synchronisation of the nonmoving collector. */
static void
finish_sync (Search *search)
{
  g_autoptr (TsCursor) cursor =
      read_kinds (search, 0, TS_TIME_MAX, TS_KINDS (TS_EVENT_SYNC_BEGIN, TS_EVENT_SYNC_END));
  const TsEvent *event;
  guint n_open = 0;

  while ((event = ts_cursor_next (cursor)) != NULL
         && (n_open > 0 || event->time < search->range.end))
    {
      n_open = ts_nonmoving_open_after (n_open, event->kind);
      if (event->time >= search->range.end)
        g_array_append_vals (search->margins->after, event, 1);
    }
}

/* It makes the log span the whole range, and tells its reader what it is. */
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
  g_autoptr (TsPast) past = ts_past_new (search->snapshot, search->range.start, cancellable);
  g_autoptr (GArray) census = find_open_census (search);
  GArray *events = search->margins->before;
  TsTime time;

  if (past == NULL)
    return FALSE;
  time = ts_past_get_start (past);
  add_definitions (search, (TsRange){ 0, search->range.start },
                   TS_KINDS (TS_DEFINITION_KINDS, TS_CAPABILITY_KINDS), time, events);
  for (guint i = 0; i < census->len; i++)
    add_at (events, g_array_index (census, TsEvent, i), time);
  ts_past_restate (past, search->threads, events);
  add_note (events, "The cut begins; the events before this restate what came earlier",
            search->range.start - 1);
  return TRUE;
}

static void
fill_after (Search *search)
{
  TsTime end = search->range.end;

  add_note (search->margins->after, "The cut ends; the events after this complete it", end);
  add_definitions (search, (TsRange){ end, TS_TIME_MAX },
                   TS_KINDS (TS_DEFINITION_KINDS, TS_EVENT_THREAD_LABEL), end,
                   search->margins->after);
  for (guint i = 0; i < ts_snapshot_n_lanes (search->snapshot); i++)
    finish_pause (search, &search->snapshot->lanes[i]);
  finish_sync (search);
}

TsMargins *
ts_margins_new (const TsScope *scope, GCancellable *cancellable)
{
  g_autoptr (TsMargins) margins = g_new0 (TsMargins, 1);
  g_autoptr (TsIdMap) threads = ts_id_map_new ();
  g_autoptr (GHashTable) tables = g_hash_table_new_full (ts_id_hash, g_int64_equal, g_free, NULL);
  TsRange span = scope->snapshot->span;
  TsRange range = ts_range_clamp (scope->range, (TsRange){ span.start, span.end + 1 });
  Search search = { scope->snapshot, range, margins, threads, tables };

  margins->before = g_array_new (FALSE, FALSE, sizeof (TsEvent));
  margins->after = g_array_new (FALSE, FALSE, sizeof (TsEvent));
  margins->payloads = g_string_chunk_new (64);
  if (range.start == span.start && range.end > span.end)
    return g_steal_pointer (&margins);

  note_names_in (&search, range,
                 ts_kind_set_union (TS_THREAD_KINDS, TS_KINDS (TS_EVENT_CENSUS_LABEL)),
                 cancellable);
  note_names_in (&search, TS_RANGE_ALL, TS_KINDS (TS_EVENT_TICKY_DEFINITION), cancellable);
  finish_censuses (&search);
  if (range.start > span.start && !fill_before (&search, cancellable))
    return NULL;
  if (range.end <= span.end)
    fill_after (&search);
  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&margins);
}

void
ts_margins_free (TsMargins *margins)
{
  g_array_unref (margins->before);
  g_array_unref (margins->after);
  g_string_chunk_free (margins->payloads);
  g_free (margins);
}
