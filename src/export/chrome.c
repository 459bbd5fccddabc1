/* The tracks of the runtime: capabilities, the nonmoving collector, markers and counters. */
#include "export/chrome.h"

#include <glib/gi18n-lib.h>

#include "analysis/gc/nonmoving.h"
#include "analysis/run/idle-time.h"
#include "export/chrome-threads.h"
#include "export/trace-events.h"
#include "format/event-table.h"
#include "index/cursor.h"
#include "index/threads.h"

#define KEPT_RUNNERS 1024

/* The title of a thread's runs, kept because a thread mostly runs many times in a short while. */
typedef struct
{
  guint32 thread;
  GString *title;
} Runner;

typedef struct
{
  const TsScope *scope;
  TsRange span;
  TsSecondWriter *writer;
  GString *out;
  GString *title;
  const TsThreads *threads;
  const GArray *stops;
  const TsIdleTime *idle;
  TsText collection;
  TsText parts[2][TS_N_PARTS]; /* by whether the lane itself is idle */
  Runner runners[KEPT_RUNNERS];

  /* The rest is about the capability that is being written. */
  const TsLane *lane;
  TsCapState state;
  TsPartInterval idling; /* the last that was looked up */
  TsRange unstopped;     /* a stretch with no stop, in which the capability is enabled */
} Writer;

static inline guint64
lane_track (const Writer *self)
{
  return TS_TRACE_FIRST_CAP + self->lane->cap;
}

static inline void
write_run (Writer *self, TsRange range, guint32 thread)
{
  Runner *runner = &self->runners[thread % KEPT_RUNNERS];

  if (runner->title == NULL || runner->thread != thread)
    {
      g_autofree char *name = ts_threads_short_name (self->threads, thread);

      *runner = (Runner){ thread, runner->title != NULL ? runner->title : g_string_new (NULL) };
      ts_trace_title (runner->title, ts_text (name), "running");
    }
  ts_trace_begin_slice (self->out, lane_track (self),
                        (TsText){ runner->title->str, runner->title->len }, range);
  ts_trace_begin_arguments (self->out);
  ts_trace_number (self->out, "thread", thread);
  ts_trace_end_arguments (self->out);
}

/* The slice around the phases that follow @start. Returns its end. */
static TsTime
write_collection (const Writer *self, TsTime start)
{
  const TsLane *lane = self->lane;
  gsize begun = ts_array_count_before (&lane->pauses, start + 1, 0);
  const TsPause *led = begun > 0 ? ts_array_at (&lane->pauses, begun - 1) : NULL;
  TsRange range = { start, start };

  while (range.end < self->span.end)
    {
      TsStateInterval phase = ts_state_series_interval_at (&lane->states, range.end);

      if (!ts_cap_state_is_gc (phase.state))
        break;
      range.end = phase.range.end;
    }
  ts_trace_begin_slice (self->out, lane_track (self), self->collection,
                        ts_range_clamp (range, self->span));
  ts_trace_begin_arguments (self->out);
  if (led != NULL && led->has_stats && ts_range_contains (led->range, start))
    {
      ts_trace_number (self->out, "generation", led->generation);
      ts_trace_number (self->out, "bytes_copied", led->copied);
    }
  ts_trace_end_arguments (self->out);
  return range.end;
}

static inline void
write_part (const Writer *self, TsTimePart part, TsRange range)
{
  if (part == TS_PART_IDLE || part == TS_PART_DISABLED)
    return;
  ts_trace_begin_slice (self->out, lane_track (self), self->parts[self->state == TS_CAP_IDLE][part],
                        range);
  ts_trace_end (self->out);
}

static inline void
write_idling (Writer *self, TsRange range)
{
  for (TsTime time = range.start; time < range.end; time = self->idling.range.end)
    {
      if (!ts_range_contains (self->idling.range, time))
        {
          self->idling = (TsPartInterval){ TS_RANGE_ALL, TS_PART_IDLE };
          ts_idle_time_narrow (self->idle, self->lane->cap, time, &self->idling);
        }
      write_part (self, self->idling.part, ts_range_clamp (self->idling.range, range));
    }
}

/* A capability that takes no part in a collection logs nothing, but it is stopped all the same. */
static void
write_piece (TsRange piece, const TsStop *stop, gboolean is_absent, gpointer data)
{
  Writer *self = data;
  TsTimePart part =
      ts_cap_account_part (self->scope->snapshot, self->lane, self->state, stop, is_absent);

  if (part == TS_PART_IDLE)
    write_idling (self, piece);
  else
    write_part (self, part, piece);
}

static void
note_unstopped (TsRange piece, const TsStop *stop, gboolean is_absent, gpointer data)
{
  Writer *self = data;

  if (stop == NULL && !is_absent && piece.start == self->unstopped.start)
    self->unstopped = piece;
}

/* Most such times lie between the same two stops as the one before, and need no look-up. */
static inline void
write_other (Writer *self, TsRange range)
{
  const TsSnapshot *snapshot = self->scope->snapshot;
  TsRange piece;

  if (range.end <= self->unstopped.end)
    {
      write_piece (range, NULL, FALSE, self);
      return;
    }
  ts_cap_account_split (snapshot, self->lane, self->stops, range, write_piece, self);
  piece = (TsRange){ range.end, ts_stops_find_piece (self->stops, range.end).end };
  self->unstopped = (TsRange){ range.end, range.end };
  ts_cap_account_split (snapshot, self->lane, self->stops, piece, note_unstopped, self);
}

static void
write_capability (Writer *self, const TsLane *lane)
{
  TsTime start = ts_state_series_interval_at (&lane->states, self->span.start).range.start;
  g_autoptr (TsCursor) runs =
      ts_cursor_new_for_lanes (&lane, 1, (TsRange){ start, self->span.end },
                               TS_KINDS (TS_EVENT_RUN_THREAD), TS_TIES_IN_FILE_ORDER);
  TsStateReader reader = { &lane->states };
  const TsEvent *run = ts_cursor_next (runs);
  g_autofree char *name = g_strdup_printf (_ ("HEC %u"), lane->cap);
  TsTime collected_until = 0;
  guint32 thread = 0;

  self->lane = lane;
  self->stops = ts_stops_of (ts_stops_get (self->scope->snapshot), lane->cap);
  self->unstopped = self->idling.range = (TsRange){ 0, 0 };
  ts_trace_name_track (self->out, lane_track (self), name);
  for (TsTime time = self->span.start;
       time < self->span.end && ts_second_writer_offer (self->writer);)
    {
      TsStateInterval interval = ts_state_reader_at (&reader, time);
      TsRange range = ts_range_clamp (interval.range, self->span);

      self->state = interval.state;
      for (; run != NULL && run->time <= time; run = ts_cursor_next (runs))
        thread = run->thread;
      if (ts_cap_state_is_gc (interval.state) && time >= collected_until)
        collected_until = write_collection (self, time);
      if (interval.state != TS_CAP_RUNNING)
        write_other (self, range);
      else if (ts_filter_has_thread (self->scope->filter, thread))
        write_run (self, range, thread);
      time = range.end;
    }
}

/* Its phases overlap, so each has a track. */
static void
write_nonmoving (const Writer *self)
{
  const char *names[TS_N_NONMOVING_PHASES] = { _ ("Nonmoving mark"),
                                               _ ("Nonmoving synchronisation"),
                                               _ ("Nonmoving sweep") };
  g_autoptr (TsNonmoving) nonmoving = ts_nonmoving_new (self->scope->snapshot, NULL);

  for (TsNonmovingPhase phase = 0; phase < TS_N_NONMOVING_PHASES; phase++)
    for (gsize i = 0; i < nonmoving->intervals[phase].length; i++)
      {
        const TsNonmovingInterval *span = ts_array_at (&nonmoving->intervals[phase], i);
        TsRange range = ts_range_clamp ((TsRange){ span->start, span->end }, self->span);
        guint track = TS_TRACE_FIRST_NONMOVING + 2 * phase;

        if (i == 0)
          ts_trace_name_track (self->out, track, names[phase]);
        if (span->is_unfinished || ts_range_length (range) <= 0)
          continue;
        ts_trace_begin_slice (self->out, track,
                              ts_trace_title (self->title, ts_text (names[phase]), "nonmoving"),
                              range);
        ts_trace_end (self->out);
      }
}

static void
write_instant (const Writer *self, const TsEvent *event)
{
  gboolean is_marker = event->kind == TS_EVENT_MARKER;

  ts_trace_begin (
      self->out, 'i',
      is_marker || event->cap == TS_NO_CAP ? TS_TRACE_MARKERS : TS_TRACE_FIRST_CAP + event->cap,
      ts_trace_title (self->title, ts_event_payload_text (event), is_marker ? "marker" : "message"),
      event->time);
  ts_trace_text (self->out, "s", ts_text ("t"));
  ts_trace_begin_arguments (self->out);
  if (event->thread != 0)
    ts_trace_number (self->out, "thread", event->thread);
  ts_trace_end_arguments (self->out);
}

/* Each of the event's fields is a series, but for the heap's id. */
static void
write_counter (const Writer *self, const TsEvent *event, const char *name)
{
  const TsField *fields = ts_event_type (event->kind)->fields;
  TsValue values[TS_MAX_FIELDS];
  guint n_values = ts_event_read (event, values);

  ts_trace_begin (self->out, 'C', TS_TRACE_RUNTIME,
                  ts_trace_title (self->title, ts_text (name), NULL), event->time);
  ts_trace_begin_arguments (self->out);
  for (guint i = 0; i < n_values; i++)
    if (!g_str_equal (fields[i].name, "capset"))
      ts_trace_number (self->out, fields[i].name, values[i].number);
  ts_trace_end_arguments (self->out);
}

static void
write_point (const Writer *self, const TsEvent *event)
{
  gboolean is_sparks = event->kind == TS_EVENT_SPARK_COUNTERS;

  if (event->kind == TS_EVENT_HEAP_SIZE || event->kind == TS_EVENT_HEAP_LIVE)
    write_counter (self, event,
                   event->kind == TS_EVENT_HEAP_SIZE ? _ ("Heap size") : _ ("Live heap"));
  else if (!is_sparks && event->kind != TS_EVENT_HEAP_ALLOCATED)
    {
      if (ts_filter_passes (self->scope->filter, event))
        write_instant (self, event);
    }
  else if (ts_filter_has_cap (self->scope->filter, event->cap))
    {
      g_autofree char *name =
          g_strdup_printf (is_sparks ? _ ("HEC %u sparks") : _ ("HEC %u allocated"), event->cap);

      write_counter (self, event, name);
    }
}

static void
write_points (const Writer *self)
{
  g_autoptr (TsCursor) cursor = ts_cursor_new (
      self->scope->snapshot, self->scope->range,
      TS_KINDS (TS_EVENT_MARKER, TS_EVENT_USER_MESSAGE, TS_EVENT_RTS_MESSAGE, TS_EVENT_HEAP_SIZE,
                TS_EVENT_HEAP_LIVE, TS_EVENT_HEAP_ALLOCATED, TS_EVENT_SPARK_COUNTERS),
      TS_TIES_IN_FILE_ORDER);
  const TsEvent *event;

  while (ts_second_writer_offer (self->writer) && (event = ts_cursor_next (cursor)) != NULL)
    write_point (self, event);
}

static const char *
category_of (TsTimePart part, gboolean is_lane_idle)
{
  if (part == TS_PART_UNKNOWN || part == TS_PART_IDLE_WITH_WORK)
    return ts_time_part_key (part);
  return is_lane_idle ? "gc_wait" : "gc_phase";
}

static void
write_runtime (TsSecondWriter *writer, GString *text, gpointer data)
{
  Writer *self = data;
  const TsSnapshot *snapshot = self->scope->snapshot;

  self->writer = writer;
  self->out = text;
  for (guint i = 0; i < snapshot->n_caps; i++)
    if (ts_filter_has_cap (self->scope->filter, snapshot->lanes[i].cap))
      write_capability (self, &snapshot->lanes[i]);
  write_nonmoving (self);
  write_points (self);
  for (guint i = 0; i < KEPT_RUNNERS; i++)
    if (self->runners[i].title != NULL)
      g_string_free (self->runners[i].title, TRUE);
}

void
ts_chrome_write (const TsScope *scope, TsOutput *output)
{
  g_autoptr (GStringChunk) kept = g_string_chunk_new (1024);
  g_autoptr (GString) title = g_string_new (NULL);
  g_autoptr (TsIdleTime) idle = ts_idle_time_new (scope, NULL);
  Writer self = { scope,          ts_scope_span (scope),
                  .title = title, ts_threads_get (scope->snapshot, NULL),
                  .idle = idle,   ts_trace_keep_title (kept, _ ("GC"), "gc") };
  TsSecondWriter *runtime;

  for (guint is_idle = 0; is_idle < 2; is_idle++)
    for (guint part = 0; part < TS_N_PARTS; part++)
      self.parts[is_idle][part] = ts_trace_keep_title (kept, ts_time_part_title (part),
                                                       category_of (part, (gboolean) is_idle));
  ts_trace_open (output->text);
  runtime = ts_second_writer_start (output, write_runtime, &self);
  ts_chrome_write_threads (scope, output, runtime);
  ts_second_writer_finish (runtime);
  ts_chrome_write_spans (scope, output);
  ts_trace_close (output->text);
}
