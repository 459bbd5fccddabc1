#include "export/chrome.h"

#include <glib/gi18n-lib.h>

#include "analysis/gc/cap-account.h"
#include "analysis/gc/nonmoving.h"
#include "analysis/threads/thread-account.h"
#include "export/json.h"
#include "format/event-table.h"
#include "index/cursor.h"
#include "index/replay.h"

/* Viewers group tracks by process. They want no number twice, and treat 0 as the kernel's. */
enum
{
  RUNTIME_GROUP = 1,
  THREADS_GROUP,
  MARKERS_TRACK,
  FIRST_NONMOVING_TRACK,
  FIRST_CAP_TRACK = 1000,
  FIRST_THREAD_TRACK = 10000,
};

typedef struct
{
  const TsScope *scope;
  TsRange span;
  TsOutput *output;
  TsJson *json;
  GString *digits;
  const TsThreads *threads;
  const TsStops *stops;
  const TsLane *lane;                  /* the capability being written */
  TsCapState state;                    /* of that lane */
  const char *part_titles[TS_N_PARTS]; /* translated once, as they name millions of slices */
  const char *thread_titles[TS_N_THREAD_STATES];
  TsIdMap *has_track; /* by a thread's number */
  TsThreadAccount account;
} Writer;

static void
put_digits (const Writer *writer, const char *key)
{
  ts_json_string (writer->json, key);
  yajl_gen_number (writer->json, writer->digits->str, writer->digits->len);
  g_string_truncate (writer->digits, 0);
}

static void
put_number (const Writer *writer, const char *key, guint64 number)
{
  ts_string_append_decimal (writer->digits, number);
  put_digits (writer, key);
}

/* Microseconds to three places, without the rounding of a double. */
static void
put_time (const Writer *writer, const char *key, TsTime time)
{
  ts_string_append_decimal (writer->digits, time / TS_US);
  ts_string_append_decimal (writer->digits, TS_US + time % TS_US);
  writer->digits->str[writer->digits->len - 4] = '.';
  put_digits (writer, key);
}

static void
begin_event (const Writer *writer, const char *phase, guint64 track, const char *name)
{
  gboolean is_thread = track >= FIRST_THREAD_TRACK || track == THREADS_GROUP;

  yajl_gen_map_open (writer->json);
  ts_json_member (writer->json, "ph", phase);
  put_number (writer, "pid", is_thread ? THREADS_GROUP : RUNTIME_GROUP);
  put_number (writer, "tid", track);
  ts_json_member (writer->json, "name", name);
}

static void
begin_arguments (const Writer *writer)
{
  ts_json_string (writer->json, "args");
  yajl_gen_map_open (writer->json);
}

static void
end_event (const Writer *writer)
{
  yajl_gen_map_close (writer->json);
  yajl_gen_map_close (writer->json);
  g_string_append_c (writer->output->text, '\n');
}

static void
name_track (const Writer *writer, guint64 track, const char *name)
{
  begin_event (writer, "M", track, track <= THREADS_GROUP ? "process_name" : "thread_name");
  begin_arguments (writer);
  ts_json_member (writer->json, "name", name);
  end_event (writer);
}

static gboolean
is_in_span (const Writer *writer, TsRange range)
{
  return ts_range_length (ts_range_clamp (range, writer->span)) > 0;
}

/* Its arguments follow. */
static void
begin_slice (const Writer *writer, guint64 track, const char *category, const char *name,
             TsRange range)
{
  range = ts_range_clamp (range, writer->span);
  begin_event (writer, "X", track, name);
  ts_json_member (writer->json, "cat", category);
  put_time (writer, "ts", range.start);
  put_time (writer, "dur", ts_range_length (range));
  begin_arguments (writer);
}

static void
write_run (const Writer *writer, const TsLane *lane, TsRange range, guint32 thread)
{
  g_autofree char *name = ts_threads_short_name (writer->threads, thread);

  begin_slice (writer, FIRST_CAP_TRACK + lane->cap, "running", name, range);
  put_number (writer, "thread", thread);
  end_event (writer);
}

/* The slice around the phases that follow @start. Returns its end. */
static TsTime
write_collection (const Writer *writer, const TsLane *lane, TsTime start)
{
  gsize begun = ts_array_count_before (&lane->pauses, start + 1, 0);
  const TsPause *led = begun > 0 ? ts_array_at (&lane->pauses, begun - 1) : NULL;
  TsRange range = { start, start };

  while (range.end < writer->span.end)
    {
      TsStateInterval phase = ts_state_series_interval_at (&lane->states, range.end);

      if (!ts_cap_state_is_gc (phase.state))
        break;
      range.end = phase.range.end;
    }
  begin_slice (writer, FIRST_CAP_TRACK + lane->cap, "gc", _ ("GC"), range);
  if (led != NULL && led->has_stats && ts_range_contains (led->range, start))
    {
      put_number (writer, "generation", led->generation);
      put_number (writer, "bytes_copied", led->copied);
    }
  end_event (writer);
  return range.end;
}

/* A capability that takes no part in a collection logs nothing, but it is stopped all the same. */
static void
write_piece (TsRange piece, const TsStop *stop, gboolean is_absent, gpointer data)
{
  const Writer *writer = data;
  TsTimePart part =
      ts_cap_account_part (writer->scope->snapshot, writer->lane, writer->state, stop, is_absent);

  if (part == TS_PART_IDLE || part == TS_PART_DISABLED)
    return;
  begin_slice (writer, FIRST_CAP_TRACK + writer->lane->cap,
               part == TS_PART_UNKNOWN        ? "unknown"
               : writer->state == TS_CAP_IDLE ? "gc_wait"
                                              : "gc_phase",
               writer->part_titles[part], piece);
  end_event (writer);
}

static void
write_capability (Writer *writer, const TsLane *lane)
{
  TsStateInterval span = ts_state_series_interval_at (&lane->states, writer->span.start);
  g_autoptr (TsCursor) runs =
      ts_cursor_new_for_lanes (&lane, 1, (TsRange){ span.range.start, writer->span.end },
                               TS_KINDS (TS_EVENT_RUN_THREAD), TS_TIES_IN_FILE_ORDER);
  const TsEvent *run = ts_cursor_next (runs);
  g_autofree char *name = g_strdup_printf (_ ("HEC %u"), lane->cap);
  TsTime collected_until = 0;
  guint32 thread = 0;

  writer->lane = lane;
  name_track (writer, FIRST_CAP_TRACK + lane->cap, name);
  for (TsTime time = writer->span.start;
       time < writer->span.end && ts_output_drain (writer->output); time = span.range.end)
    {
      span = ts_state_series_interval_at (&lane->states, time);
      writer->state = span.state;
      for (; run != NULL && run->time <= time; run = ts_cursor_next (runs))
        thread = run->thread;
      if (ts_cap_state_is_gc (span.state) && time >= collected_until)
        collected_until = write_collection (writer, lane, time);
      if (span.state == TS_CAP_RUNNING && ts_filter_has_thread (writer->scope->filter, thread))
        write_run (writer, lane, span.range, thread);
      else if (span.state != TS_CAP_RUNNING)
        ts_cap_account_split (writer->scope->snapshot, lane, ts_stops_of (writer->stops, lane->cap),
                              ts_range_clamp (span.range, writer->span), write_piece, writer);
    }
}

/* Its phases overlap, so each has a track. */
static void
write_nonmoving (const Writer *writer)
{
  const char *names[TS_N_NONMOVING_PHASES] = { _ ("Nonmoving mark"),
                                               _ ("Nonmoving synchronisation"),
                                               _ ("Nonmoving sweep") };
  g_autoptr (TsNonmoving) nonmoving = ts_nonmoving_new (writer->scope->snapshot, NULL);

  for (TsNonmovingPhase phase = 0; phase < TS_N_NONMOVING_PHASES; phase++)
    for (gsize i = 0; i < nonmoving->intervals[phase].length; i++)
      {
        const TsNonmovingInterval *span = ts_array_at (&nonmoving->intervals[phase], i);
        TsRange range = { span->start, span->end };
        guint track = FIRST_NONMOVING_TRACK + 2 * phase;

        if (i == 0)
          name_track (writer, track, names[phase]);
        if (span->is_unfinished || !is_in_span (writer, range))
          continue;
        begin_slice (writer, track, "nonmoving", names[phase], range);
        end_event (writer);
      }
}

static void
write_thread_state (Writer *writer, const TsTransitions *batch, guint i)
{
  const TsTransition *transition = &batch->transitions[i];
  const TsEvent *event = &batch->events[i];
  TsRange range = { transition->since, event->time };
  guint64 track = FIRST_THREAD_TRACK + (guint64) transition->number - 1;
  TsTime gc;

  if (!transition->is_change || !ts_thread_state_is_alive (transition->from)
      || !is_in_span (writer, range) || !ts_filter_has_cap (writer->scope->filter, transition->cap)
      || !ts_filter_has_thread (writer->scope->filter, event->thread))
    return;
  if (!*ts_id_map_slot (writer->has_track, transition->number))
    {
      g_autofree char *name = ts_threads_full_name (writer->threads, event->thread);

      name_track (writer, track, name);
      *ts_id_map_slot (writer->has_track, transition->number) = TRUE;
    }
  begin_slice (writer, track, ts_thread_state_key (transition->from),
               writer->thread_titles[transition->from], range);
  if (transition->cap != TS_NO_CAP)
    put_number (writer, "cap", transition->cap);
  if ((gc = ts_transition_gc (&writer->account, batch, i, writer->span)) > 0)
    put_number (writer, "gc_ns", gc);
  end_event (writer);
}

static gboolean
write_batch (const TsTransitions *batch, gpointer data)
{
  Writer *writer = data;

  for (guint i = 0; i < batch->length; i++)
    write_thread_state (writer, batch, i);
  return ts_output_drain (writer->output);
}

static void
write_instant (const Writer *writer, const TsEvent *event)
{
  g_autofree char *text = ts_text_to_utf8 (ts_event_payload_text (event));
  gboolean is_marker = event->kind == TS_EVENT_MARKER;

  begin_event (writer, "i",
               is_marker || event->cap == TS_NO_CAP ? MARKERS_TRACK : FIRST_CAP_TRACK + event->cap,
               text);
  ts_json_member (writer->json, "cat", is_marker ? "marker" : "message");
  ts_json_member (writer->json, "s", "t");
  put_time (writer, "ts", event->time);
  begin_arguments (writer);
  if (event->thread != 0)
    put_number (writer, "thread", event->thread);
  end_event (writer);
}

/* Each of the event's fields is a series, but for the heap's id. */
static void
write_counter (const Writer *writer, const TsEvent *event, const char *name)
{
  const TsField *fields = ts_event_type (event->kind)->fields;
  TsValue values[TS_MAX_FIELDS];
  guint n_values = ts_event_read (event, values);

  begin_event (writer, "C", RUNTIME_GROUP, name);
  put_time (writer, "ts", event->time);
  begin_arguments (writer);
  for (guint i = 0; i < n_values; i++)
    if (!g_str_equal (fields[i].name, "capset"))
      put_number (writer, fields[i].name, values[i].number);
  end_event (writer);
}

static void
write_point (const Writer *writer, const TsEvent *event)
{
  gboolean is_sparks = event->kind == TS_EVENT_SPARK_COUNTERS;

  if (event->kind == TS_EVENT_HEAP_SIZE || event->kind == TS_EVENT_HEAP_LIVE)
    write_counter (writer, event,
                   event->kind == TS_EVENT_HEAP_SIZE ? _ ("Heap size") : _ ("Live heap"));
  else if (!is_sparks && event->kind != TS_EVENT_HEAP_ALLOCATED)
    {
      if (ts_filter_passes (writer->scope->filter, event))
        write_instant (writer, event);
    }
  else if (ts_filter_has_cap (writer->scope->filter, event->cap))
    {
      g_autofree char *name =
          g_strdup_printf (is_sparks ? _ ("HEC %u sparks") : _ ("HEC %u allocated"), event->cap);

      write_counter (writer, event, name);
    }
}

static void
write_points (const Writer *writer)
{
  g_autoptr (TsCursor) cursor = ts_cursor_new (
      writer->scope->snapshot, writer->scope->range,
      TS_KINDS (TS_EVENT_MARKER, TS_EVENT_USER_MESSAGE, TS_EVENT_RTS_MESSAGE, TS_EVENT_HEAP_SIZE,
                TS_EVENT_HEAP_LIVE, TS_EVENT_HEAP_ALLOCATED, TS_EVENT_SPARK_COUNTERS),
      TS_TIES_IN_FILE_ORDER);
  const TsEvent *event;

  while (ts_output_drain (writer->output) && (event = ts_cursor_next (cursor)) != NULL)
    write_point (writer, event);
}

void
ts_chrome_write (const TsScope *scope, TsOutput *output)
{
  g_autoptr (TsJson) json = ts_json_new (output, FALSE);
  g_autoptr (GString) digits = g_string_new (NULL);
  g_autoptr (TsIdMap) has_track = ts_id_map_new ();
  Writer writer = { scope, ts_scope_span (scope), output, json, digits, .has_track = has_track };

  writer.threads = ts_threads_get (scope->snapshot, NULL);
  writer.stops = ts_stops_get (scope->snapshot);
  writer.account = (TsThreadAccount){ writer.stops };
  for (guint part = 0; part < TS_N_PARTS; part++)
    writer.part_titles[part] = ts_time_part_title (part);
  for (guint state = 0; state < TS_N_THREAD_STATES; state++)
    writer.thread_titles[state] = ts_thread_state_title (state);
  yajl_gen_map_open (json);
  ts_json_member (json, "displayTimeUnit", "ns");
  ts_json_begin_array (json, "traceEvents");
  name_track (&writer, RUNTIME_GROUP, _ ("Runtime"));
  name_track (&writer, THREADS_GROUP, _ ("Haskell threads"));
  name_track (&writer, MARKERS_TRACK, _ ("Markers"));
  for (guint i = 0; i < scope->snapshot->n_caps; i++)
    if (ts_filter_has_cap (scope->filter, scope->snapshot->lanes[i].cap))
      write_capability (&writer, &scope->snapshot->lanes[i]);
  write_nonmoving (&writer);
  ts_replay (scope->snapshot, ts_thread_account_range (scope),
             &(TsConsumer){ write_batch, &writer }, 1, NULL);
  write_points (&writer);
  yajl_gen_array_close (json);
  yajl_gen_map_close (json);
  g_string_append_c (output->text, '\n');
}
