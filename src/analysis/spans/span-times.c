/* Each thread with an open span has a clock for each part of the split. A span takes away their
 * readings when it starts and adds them when it stops, so that deep nesting costs nothing more.
 * Spans under 2^32 ns do that sum in 32 bits, where it wraps back to the exact value. */
#include "analysis/gc/stops.h"
#include "analysis/spans/spans-private.h"
#include "base/order.h"
#include "index/sweep.h"

typedef struct
{
  TsTime ns[TS_SPAN_SELF];
  TsTime read_at;
  TsTime gc_then;
  guint32 innermost; /* while it is spare, one more than the index of the next spare one */
  guint16 cap;       /* any of its process */
  guint8 state;
} Clock;

typedef struct
{
  TsSpans *spans;
  GArray *ends; /* guint32: the matched spans, by their end */
  guint32 next_start;
  guint32 next_end;
  TsTime next_edge;

  TsIdMap *places; /* from an owner to one more than the index of its clock */
  GArray *clocks;
  guint32 spare;

  TsStopClock stops;
} Replay;

static gboolean
is_long (const TsSpan *span)
{
  return ts_range_length (span->range) > G_MAXUINT32;
}

TsTime
ts_span_time (const TsSpans *spans, const TsSpan *span, TsSpanTime which)
{
  return is_long (span)
             ? (TsTime) g_array_index (spans->long_times, guint64, span->times[0] + which)
             : span->times[which];
}

static void
add_time (TsSpans *spans, TsSpan *span, TsSpanTime which, TsTime time)
{
  if (is_long (span))
    g_array_index (spans->long_times, guint64, span->times[0] + which) += (guint64) time;
  else
    span->times[which] += (guint32) time;
}

static void
advance (Replay *replay, Clock *clock, TsTime time)
{
  TsTime elapsed = time - clock->read_at;
  TsTime gc = ts_stop_clock_read (&replay->stops, clock->cap, time) - clock->gc_then;

  if (clock->state == TS_THREAD_RUNNABLE)
    {
      clock->ns[TS_SPAN_GC] += gc;
      clock->ns[TS_SPAN_RUNNABLE] += elapsed - gc;
    }
  else if (clock->state == TS_THREAD_RUNNING)
    clock->ns[TS_SPAN_RUNNING] += elapsed;
  else
    clock->ns[clock->state == TS_THREAD_FOREIGN ? TS_SPAN_FOREIGN : TS_SPAN_BLOCKED] += elapsed;
  if (clock->innermost != TS_NO_SPAN)
    add_time (replay->spans, ts_spans_at (replay->spans, clock->innermost), TS_SPAN_SELF, elapsed);
  clock->read_at = time;
  clock->gc_then += gc;
}

static Clock *
clock_at (const Replay *replay, guint32 place)
{
  return &g_array_index (replay->clocks, Clock, place - 1);
}

/* A thread that posts a message is running. */
static guint32
take_clock (Replay *replay, const TsSpan *span)
{
  TsTime time = span->range.start;
  guint32 place = replay->spare;

  if (place != 0)
    replay->spare = clock_at (replay, place)->innermost;
  else
    place = g_array_set_size (replay->clocks, replay->clocks->len + 1)->len;
  *clock_at (replay, place) =
      (Clock){ { 0 },      time,      ts_stop_clock_read (&replay->stops, span->cap, time),
               TS_NO_SPAN, span->cap, TS_THREAD_RUNNING };
  return place;
}

static void
start_span (Replay *replay, guint32 index)
{
  TsSpans *spans = replay->spans;
  TsSpan *span = ts_spans_at (spans, index);
  guint32 *place = ts_id_map_slot (replay->places, ts_span_owner (span->thread, span->cap));
  Clock *clock;

  if (*place == 0)
    *place = take_clock (replay, span);
  clock = clock_at (replay, *place);
  advance (replay, clock, span->range.start);
  if (is_long (span))
    {
      span->times[0] = spans->long_times->len;
      g_array_set_size (spans->long_times, span->times[0] + TS_N_SPAN_TIMES);
    }
  for (guint part = 0; part < TS_SPAN_SELF; part++)
    add_time (spans, span, part, -clock->ns[part]);
  span->parent = clock->innermost;
  span->is_open = TRUE;
  clock->innermost = index;
}

static void
stop_span (Replay *replay, TsSpan *span)
{
  guint32 *place = ts_id_map_slot (replay->places, ts_span_owner (span->thread, span->cap));
  Clock *clock = clock_at (replay, *place);

  advance (replay, clock, span->range.end);
  for (guint part = 0; part < TS_SPAN_SELF; part++)
    add_time (replay->spans, span, part, clock->ns[part]);
  span->is_open = FALSE;
  while (clock->innermost != TS_NO_SPAN && !ts_spans_at (replay->spans, clock->innermost)->is_open)
    clock->innermost = ts_spans_at (replay->spans, clock->innermost)->parent;
  if (clock->innermost == TS_NO_SPAN)
    {
      clock->innermost = replay->spare;
      replay->spare = *place;
      *place = 0;
    }
}

/* Starts and stops spans up to and including @time. */
static void
pass_edges (Replay *replay, TsTime time)
{
  const TsSpans *spans = replay->spans;

  while (replay->next_end < replay->ends->len)
    {
      guint32 ending = g_array_index (replay->ends, guint32, replay->next_end);
      TsTime end = ts_spans_at (spans, ending)->range.end;
      gboolean is_start;

      while (replay->next_start < spans->spans->len
             && ts_spans_at (spans, replay->next_start)->kind != TS_SPAN_MATCHED)
        replay->next_start++;
      is_start = replay->next_start <= ending
                 || (replay->next_start < spans->spans->len
                     && ts_spans_at (spans, replay->next_start)->range.start < end);
      replay->next_edge = is_start ? ts_spans_at (spans, replay->next_start)->range.start : end;
      if (replay->next_edge > time)
        return;
      if (is_start)
        start_span (replay, replay->next_start++);
      else
        {
          stop_span (replay, ts_spans_at (spans, ending));
          replay->next_end++;
        }
    }
  replay->next_edge = TS_TIME_MAX;
}

static gboolean
replay_stretch (const TsEventBatch *stretch, gpointer data)
{
  const TsThreadRules *rules = ts_thread_rules ();
  const TsEvent *end = stretch->events + stretch->n_events;
  Replay *replay = data;

  for (const TsEvent *event = stretch->events; event < end; event++)
    {
      guint32 place;
      Clock *clock;

      if (event->time >= replay->next_edge)
        pass_edges (replay, event->time);
      if ((place = *ts_id_map_slot (replay->places, event->thread)) == 0)
        continue;
      clock = clock_at (replay, place);
      advance (replay, clock, event->time);
      clock->state = ts_thread_state_after (rules, clock->state, event);
    }
  return replay->next_edge != TS_TIME_MAX;
}

static gboolean
play (Replay *replay, const TsSnapshot *snapshot, GCancellable *cancellable)
{
  TsRange range = { ts_spans_at (replay->spans, 0)->range.start, TS_TIME_MAX };

  ts_sweep (&(TsSweep){ snapshot, range, TS_THREAD_KINDS, TS_TIES_RUN_LAST, replay_stretch, replay,
                        cancellable });
  if (g_cancellable_is_cancelled (cancellable))
    return FALSE;
  pass_edges (replay, TS_TIME_MAX);
  return TRUE;
}

static int
compare_ends (gconstpointer a, gconstpointer b, gpointer spans)
{
  return TS_COMPARE (ts_spans_at (spans, *(const guint32 *) a)->range.end,
                     ts_spans_at (spans, *(const guint32 *) b)->range.end);
}

/* A cut lacks the events of such a span beyond its edges, so its header has the times. */
static void
take_stated_times (TsSpans *spans)
{
  for (guint i = 0; i < spans->crossings->len; i++)
    {
      const TsSpanCrossing *crossing = &g_array_index (spans->crossings, TsSpanCrossing, i);
      TsSpan *span = ts_spans_at (spans, crossing->index);

      for (guint which = 0; span->kind == TS_SPAN_MATCHED && which < TS_N_SPAN_TIMES; which++)
        add_time (spans, span, which,
                  crossing->stated->times[which] - ts_span_time (spans, span, which));
    }
}

gboolean
ts_spans_split (TsSpans *spans, const TsSnapshot *snapshot, GCancellable *cancellable)
{
  g_autoptr (GArray) ends = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GArray) clocks = g_array_new (FALSE, FALSE, sizeof (Clock));
  g_autoptr (TsIdMap) places = ts_id_map_new ();
  g_auto (TsStopClock) stops = { 0 };

  for (guint32 i = 0; i < spans->spans->len; i++)
    if (ts_spans_at (spans, i)->kind == TS_SPAN_MATCHED)
      g_array_append_val (ends, i);
  if (ends->len == 0)
    return TRUE;
  g_array_sort_with_data (ends, compare_ends, spans);
  /* From each request on, since no thread is scheduled while the others are being stopped. */
  stops = ts_stop_clock_new (snapshot, TS_RANGE_ALL, TRUE);
  if (!play (
          &(Replay){
              .spans = spans, .ends = ends, .places = places, .clocks = clocks, .stops = stops },
          snapshot, cancellable))
    return FALSE;
  take_stated_times (spans);
  return TRUE;
}
