/* Each thread with an open span has a clock for each part of the account. A span takes away their
 * readings when it starts and adds them when it stops, so that deep nesting costs nothing more.
 * Spans under 2^32 ns do that sum in 32 bits, where it wraps back to the exact value.
 *
 * What a wait was is known only when it ends. So if another thread stops a span while its own is
 * blocked, the span is owed the rest of its times until then. */
#include "analysis/spans/spans-private.h"
#include "analysis/threads/thread-account.h"
#include "base/hot.h"
#include "base/order.h"

typedef struct
{
  TsTime ns[TS_SPAN_SELF];
  TsTime read_at;
  TsTime self_read_at;
  GSList *owed;      /* TsSpan */
  guint32 innermost; /* while it is spare, one more than the index of the next spare one */
  guint16 cap;
  guint8 state;
} Clock;

typedef struct
{
  TsSpans *spans;
  GArray *ends; /* TsKeyed: the matched spans, by their end */
  guint32 next_start;
  guint32 next_end;
  TsTime next_edge;

  TsIdMap *places; /* from an owner to one more than the index of its clock */
  GArray *clocks;
  guint32 spare;
  guint n_owed;
  TsThreadAccount account;
} Splitter;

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

/* Adds to @ns the time from the clock's last reading until @time. */
static inline void
split (Splitter *self, const Clock *clock, TsTime time, TsTime wait_end, TsTime *ns)
{
  static const guint8 parts[TS_THREAD_UNSEEN + 1] = {
    [TS_THREAD_RUNNING] = TS_SPAN_RUNNING,    [TS_THREAD_RUNNABLE] = TS_SPAN_RUNNABLE,
    [TS_THREAD_FOREIGN] = TS_SPAN_FOREIGN,    [TS_THREAD_MVAR] = TS_SPAN_BLOCKED,
    [TS_THREAD_BLACK_HOLE] = TS_SPAN_BLOCKED, [TS_THREAD_STM] = TS_SPAN_BLOCKED,
    [TS_THREAD_IO] = TS_SPAN_ASLEEP,          [TS_THREAD_DELAY] = TS_SPAN_ASLEEP,
    [TS_THREAD_THROW_TO] = TS_SPAN_BLOCKED,   [TS_THREAD_BLOCKED_OTHER] = TS_SPAN_BLOCKED,
    [TS_THREAD_UNKNOWN] = TS_SPAN_UNKNOWN,    [TS_THREAD_FINISHED] = TS_SPAN_BLOCKED,
    [TS_THREAD_UNSEEN] = TS_SPAN_UNKNOWN,
  };
  TsRange range = { clock->read_at, MAX (clock->read_at, time) };
  TsTime gc = ts_thread_account_gc (&self->account, clock->state, clock->cap, range, wait_end);

  ns[TS_SPAN_GC] += gc;
  ns[parts[clock->state]] += ts_range_length (range) - gc;
}

static inline void
advance (Splitter *self, Clock *clock, TsTime time, TsTime wait_end)
{
  split (self, clock, time, wait_end, clock->ns);
  clock->read_at = MAX (clock->read_at, time);
}

/* At the edge of a span. */
static void
read_clock (Splitter *self, Clock *clock, TsTime time)
{
  if (!ts_thread_state_is_blocked (clock->state))
    advance (self, clock, time, TS_TIME_NONE);
  if (clock->innermost != TS_NO_SPAN)
    add_time (self->spans, ts_spans_at (self->spans, clock->innermost), TS_SPAN_SELF,
              time - clock->self_read_at);
  clock->self_read_at = time;
}

static Clock *
clock_at (const Splitter *self, guint32 place)
{
  return &g_array_index (self->clocks, Clock, place - 1);
}

/* A thread that posts a message is running. */
static guint32
take_clock (Splitter *self, const TsSpan *span)
{
  guint32 place = self->spare;

  if (place != 0)
    self->spare = clock_at (self, place)->innermost;
  else
    place = g_array_set_size (self->clocks, self->clocks->len + 1)->len;
  *clock_at (self, place) = (Clock){ .read_at = span->range.start,
                                     .innermost = TS_NO_SPAN,
                                     .cap = span->cap,
                                     .state = TS_THREAD_RUNNING };
  return place;
}

static void
free_if_unused (Splitter *self, guint32 *place)
{
  Clock *clock = clock_at (self, *place);

  if (clock->innermost != TS_NO_SPAN || clock->owed != NULL)
    return;
  clock->innermost = self->spare;
  self->spare = *place;
  *place = 0;
}

static void
pay_owed (Splitter *self, Clock *clock, TsTime wait_end)
{
  for (const GSList *each = clock->owed; each != NULL; each = each->next)
    {
      TsTime ns[TS_SPAN_SELF] = { 0 };
      TsSpan *span = each->data;

      split (self, clock, span->range.end, wait_end, ns);
      for (guint part = 0; part < TS_SPAN_SELF; part++)
        add_time (self->spans, span, part, ns[part]);
      self->n_owed--;
    }
  g_clear_slist (&clock->owed, NULL);
}

static void
start_span (Splitter *self, guint32 index)
{
  TsSpans *spans = self->spans;
  TsSpan *span = ts_spans_at (spans, index);
  guint32 *place = ts_id_map_slot (self->places, ts_span_owner (span->thread, span->cap));
  Clock *clock;

  if (*place == 0)
    *place = take_clock (self, span);
  clock = clock_at (self, *place);
  /* It posted this message, so whatever was said of it, it is not waiting. */
  if (ts_thread_state_is_blocked (clock->state))
    {
      pay_owed (self, clock, TS_TIME_NONE);
      advance (self, clock, span->range.start, TS_TIME_NONE);
    }
  read_clock (self, clock, span->range.start);
  memset (span->times, 0, sizeof span->times); /* a cancelled replay may have left some */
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
stop_span (Splitter *self, TsSpan *span)
{
  guint32 *place = ts_id_map_slot (self->places, ts_span_owner (span->thread, span->cap));
  Clock *clock = clock_at (self, *place);

  read_clock (self, clock, span->range.end);
  if (ts_thread_state_is_blocked (clock->state))
    {
      clock->owed = g_slist_prepend (clock->owed, span);
      self->n_owed++;
    }
  for (guint part = 0; part < TS_SPAN_SELF; part++)
    add_time (self->spans, span, part, clock->ns[part]);
  span->is_open = FALSE;
  while (clock->innermost != TS_NO_SPAN && !ts_spans_at (self->spans, clock->innermost)->is_open)
    clock->innermost = ts_spans_at (self->spans, clock->innermost)->parent;
  free_if_unused (self, place);
}

/* Starts and stops spans up to and including @time. */
static void
pass_edges (Splitter *self, TsTime time)
{
  const TsSpans *spans = self->spans;

  while (self->next_end < self->ends->len)
    {
      guint32 ending = g_array_index (self->ends, TsKeyed, self->next_end).index;
      TsTime end = (TsTime) g_array_index (self->ends, TsKeyed, self->next_end).key;
      gboolean is_start;

      while (self->next_start < spans->spans->len
             && ts_spans_at (spans, self->next_start)->kind != TS_SPAN_MATCHED)
        self->next_start++;
      is_start = self->next_start <= ending
                 || (self->next_start < spans->spans->len
                     && ts_spans_at (spans, self->next_start)->range.start < end);
      self->next_edge = is_start ? ts_spans_at (spans, self->next_start)->range.start : end;
      if (self->next_edge > time)
        return;
      if (is_start)
        start_span (self, self->next_start++);
      else
        {
          stop_span (self, ts_spans_at (spans, ending));
          self->next_end++;
        }
    }
  self->next_edge = TS_TIME_MAX;
}

TS_HOT static gboolean
add_batch (const TsTransitions *batch, gpointer data)
{
  Splitter *self = data;

  for (guint i = 0; i < batch->length; i++)
    {
      const TsTransition *transition = &batch->transitions[i];
      const TsEvent *event = &batch->events[i];
      TsTime wait_end = ts_transition_ends_wait (batch, transition) ? event->time : TS_TIME_NONE;
      guint32 *place;
      Clock *clock;

      if (event->time >= self->next_edge)
        pass_edges (self, event->time);
      if (!transition->is_change || *(place = ts_id_map_slot (self->places, event->thread)) == 0)
        continue;
      clock = clock_at (self, *place);
      if (ts_thread_state_is_blocked (clock->state))
        clock->state = transition->from;
      if (G_UNLIKELY (clock->owed != NULL))
        pay_owed (self, clock, wait_end);
      advance (self, clock, event->time, wait_end);
      clock->state = transition->to;
      clock->cap = transition->next_cap;
      free_if_unused (self, place);
    }
  return self->next_edge != TS_TIME_MAX || self->n_owed > 0;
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

static void
clock_clear (gpointer clock)
{
  g_slist_free (((Clock *) clock)->owed);
}

gboolean
ts_spans_split (TsSpans *spans, const TsSnapshot *snapshot, GCancellable *cancellable)
{
  g_autoptr (GArray) ends = g_array_new (FALSE, FALSE, sizeof (TsKeyed));
  g_autoptr (GArray) clocks = g_array_new (FALSE, FALSE, sizeof (Clock));
  g_autoptr (TsIdMap) places = ts_id_map_new ();
  Splitter self = { .spans = spans, .ends = ends, .places = places, .clocks = clocks };

  g_array_set_clear_func (clocks, clock_clear);
  for (guint32 i = 0; i < spans->spans->len; i++)
    if (ts_spans_at (spans, i)->kind == TS_SPAN_MATCHED)
      g_array_append_vals (ends, &(TsKeyed){ ts_spans_at (spans, i)->range.end, i }, 1);
  ts_sort_keyed ((TsKeyed *) ends->data, ends->len);
  if (ends->len == 0)
    return TRUE;
  self.account.stops = ts_stops_get (snapshot);
  if (!ts_replay (snapshot, TS_RANGE_ALL, &(TsConsumer){ add_batch, &self }, 1, cancellable))
    return FALSE;
  pass_edges (&self, TS_TIME_MAX);
  take_stated_times (spans);
  return TRUE;
}
