/* What a wait was is known only when it ends. So each thread goes through the edges of its own
 * spans only when its state changes, and all that lies between is in one interval of the account.
 */
#include "analysis/spans/span-causes.h"

#include "analysis/scope/label-pattern.h"
#include "base/hot.h"

#define LONG_RUN TS_MS
#define JUST_AFTER TS_MS
#define MOST_NAMED 8 /* of a holder's spans */

typedef struct
{
  TsTime now;
  TsTime next_edge;
  guint32 next;      /* the span that it starts next */
  guint32 innermost; /* or TS_NO_SPAN */
  GArray *open;      /* guint32, the last to end first; it stays with the slot */
  guint32 number;
  guint16 cap;
  guint8 state;
  TsRange last_wait; /* that a peer ended */
  TsHolder last_holder;
  guint32 counts[TS_SPAN_VISITOR_COUNTS];
} Thread;

typedef struct
{
  guint32 runner;    /* the slot of the last to run */
  TsTime turn_start; /* of that thread, whose turn goes on if it stops and runs again at once */
  TsRange long_run;  /* the last such turn that was long */
  TsHolder long_runner;
  TsRange unbroken_run; /* the last long run without a stop, at which a manager could have begun */
  TsHolder unbroken_runner;
} Cap;

typedef struct
{
  const TsSpans *spans;
  const guint32 *outers;
  const TsSpanVisitor *visitor;
  TsIdMap *firsts; /* by thread id: one more than its first span */
  guint32 *nexts;  /* by span: the next of its thread */
  GArray *threads; /* Thread, by slot */
  Cap *caps;
  TsThreadAccount account;
} Walker;

static inline TsTime
end_of (const TsSpans *spans, guint32 span)
{
  return ts_spans_at (spans, span)->range.end;
}

guint32 *
ts_spans_list_outers (const TsSpans *spans)
{
  g_autoptr (TsIdMap) latest = ts_id_map_new ();
  guint32 *outers = g_new (guint32, spans->spans->len + 1);

  for (guint32 i = 0; i < spans->spans->len; i++)
    {
      const TsSpan *span = ts_spans_at (spans, i);
      guint32 *place = ts_id_map_slot (latest, span->thread);

      outers[i] = TS_NO_SPAN;
      if (span->kind != TS_SPAN_MATCHED || span->thread == 0)
        continue;
      outers[i] = ts_spans_skip_closed (spans, outers, *place - 1, span->range.start);
      *place = i + 1;
    }
  return outers;
}

static inline guint32
first_to_end (const Thread *thread)
{
  return g_array_index (thread->open, guint32, thread->open->len - 1);
}

static inline void
find_next_edge (const Walker *self, Thread *thread)
{
  thread->next_edge = thread->next != TS_NO_SPAN
                          ? ts_spans_at (self->spans, thread->next)->range.start
                          : TS_TIME_MAX;
  if (thread->open->len > 0)
    thread->next_edge = MIN (thread->next_edge, end_of (self->spans, first_to_end (thread)));
}

static inline void
pass_edge (Walker *self, Thread *thread)
{
  GArray *open = thread->open;
  gboolean is_start = open->len == 0 || end_of (self->spans, first_to_end (thread)) > thread->now;
  guint32 span = is_start ? thread->next : first_to_end (thread);
  guint place = open->len;

  if (is_start)
    {
      while (place > 0
             && end_of (self->spans, g_array_index (open, guint32, place - 1))
                    < end_of (self->spans, span))
        place--;
      g_array_insert_val (open, place, span);
      thread->innermost = span;
      thread->next = self->nexts[span];
    }
  else
    {
      open->len--;
      thread->innermost =
          ts_spans_skip_closed (self->spans, self->outers, thread->innermost, thread->now);
    }
  if (self->visitor->pass_edge != NULL)
    self->visitor->pass_edge (span, is_start, thread->counts, self->visitor->data);
  find_next_edge (self, thread);
}

static inline void
add_piece (Walker *self, const Thread *thread, TsRange range, TsSpent spent, TsHolder holder)
{
  if (range.start < range.end)
    self->visitor->take_piece (&(TsSpanPiece){ range, thread->innermost, spent, holder },
                               thread->counts, self->visitor->data);
}

/* A wait loses the pauses just before its end, and a runnable thread mostly stopped for one. */
static inline void
add_pieces (Walker *self, const Thread *thread, TsRange range, TsTime wait_end, TsHolder holder)
{
  gboolean is_alive = ts_thread_state_is_alive (thread->state);
  TsTime gc = ts_thread_account_gc (&self->account, thread->state, thread->cap, range, wait_end);
  TsSpent spent = is_alive ? ts_spent_of_part (thread->state) : TS_SPENT_OTHER;

  if (spent == TS_SPENT_RUNNABLE)
    {
      add_piece (self, thread, (TsRange){ range.start, range.start + gc }, TS_SPENT_GC,
                 (TsHolder){ 0 });
      add_piece (self, thread, (TsRange){ range.start + gc, range.end }, spent, holder);
      return;
    }
  add_piece (self, thread, (TsRange){ range.start, range.end - gc }, spent, holder);
  add_piece (self, thread, (TsRange){ range.end - gc, range.end }, TS_SPENT_GC, (TsHolder){ 0 });
}

static inline void
advance (Walker *self, Thread *thread, TsTime time, TsTime wait_end, TsHolder holder)
{
  while (thread->now < time)
    {
      TsTime end;

      while (thread->next_edge <= thread->now)
        pass_edge (self, thread);
      end = MIN (time, thread->next_edge);
      if (thread->innermost != TS_NO_SPAN)
        add_pieces (self, thread, (TsRange){ thread->now, end }, wait_end, holder);
      thread->now = end;
    }
}

static inline Thread *
thread_at (const Walker *self, guint32 slot)
{
  return &g_array_index (self->threads, Thread, slot);
}

static inline TsHolder
holder_of (const Thread *thread)
{
  return thread->innermost != TS_NO_SPAN ? (TsHolder){ thread->innermost + 1 }
                                         : (TsHolder){ .number = thread->number };
}

static inline gboolean
covers (TsRange part, TsRange whole, TsTime fraction)
{
  return ts_range_length (ts_range_clamp (part, whole)) > ts_range_length (whole) / fraction;
}

/* A manager needs its capability to end a sleep or a wait for I/O. The log does not show it waiting
 * for that, but it must have been if it wakes the thread as soon as a long run ends. */
static inline TsHolder
find_delayer_of_manager (const Cap *cap, TsRange wait)
{
  return wait.end - cap->unbroken_run.end < JUST_AFTER && covers (cap->unbroken_run, wait, 2)
             ? cap->unbroken_runner
             : (TsHolder){ 0 };
}

static inline TsHolder
find_releaser (Walker *self, const TsTransition *transition, TsRange wait)
{
  const Cap *cap = &self->caps[MIN (transition->waker_cap, TS_MAX_CAPS)];
  Thread *waker = thread_at (self, cap->runner);

  if (transition->from == TS_THREAD_DELAY || transition->from == TS_THREAD_IO)
    return find_delayer_of_manager (cap, wait);
  if (transition->waker == 0 || waker->number != transition->waker)
    return (TsHolder){ 0 };
  if (covers (waker->last_wait, wait, 2))
    return waker->last_holder;
  if (waker->state == TS_THREAD_RUNNING)
    advance (self, waker, wait.end, TS_TIME_NONE, (TsHolder){ 0 });
  return holder_of (waker);
}

static inline void
begin_thread (Walker *self, Thread *thread, guint32 id, guint32 number)
{
  guint32 *first = ts_id_map_slot (self->firsts, id);
  GArray *open = thread->open != NULL ? thread->open : g_array_new (FALSE, FALSE, sizeof (guint32));

  *thread = (Thread){ .next = *first - 1, TS_NO_SPAN, open, number, .state = TS_THREAD_UNSEEN };
  *first = 0;
  find_next_edge (self, thread);
}

/* Time that the replay does not see is in no state. */
static void
end_thread (Walker *self, Thread *thread)
{
  thread->state = TS_THREAD_UNSEEN;
  advance (self, thread, TS_TIME_MAX, TS_TIME_NONE, (TsHolder){ 0 });
}

static inline void
follow_turn (Cap *cap, const Thread *thread, const TsTransition *transition, TsTime time)
{
  if (transition->to == TS_THREAD_RUNNING)
    {
      cap->turn_start = cap->runner == transition->slot ? MIN (cap->turn_start, time) : time;
      cap->runner = transition->slot;
    }
  else if (transition->from == TS_THREAD_RUNNING && time - cap->turn_start >= LONG_RUN
           && !ts_thread_role_is_manager (transition->role))
    {
      cap->long_run = (TsRange){ cap->turn_start, time };
      cap->long_runner = holder_of (thread);
      if (time - transition->since >= LONG_RUN)
        {
          cap->unbroken_run = (TsRange){ transition->since, time };
          cap->unbroken_runner = cap->long_runner;
        }
    }
  if (transition->to != TS_THREAD_RUNNING && transition->to != TS_THREAD_RUNNABLE
      && transition->from == TS_THREAD_RUNNING)
    cap->turn_start = TS_TIME_MAX;
}

static inline void
follow (Walker *self, const TsTransitions *batch, guint i)
{
  const TsTransition *transition = &batch->transitions[i];
  const TsEvent *event = &batch->events[i];
  Thread *thread = thread_at (self, transition->slot);
  TsRange interval = { transition->since, event->time };
  gboolean ends_wait = ts_transition_ends_wait (batch, transition);
  const Cap *queue = &self->caps[MIN (transition->cap, TS_MAX_CAPS)];
  TsHolder holder = { 0 };

  if (G_UNLIKELY (!ts_thread_state_is_alive (transition->from)))
    begin_thread (self, thread, event->thread, transition->number);
  else
    thread->state = transition->from;
  if (ends_wait)
    holder = find_releaser (self, transition, interval);
  if (holder.span != 0 || holder.number != 0)
    {
      thread->last_wait = interval;
      thread->last_holder = holder;
    }
  else if (transition->from == TS_THREAD_RUNNABLE && ts_range_length (interval) >= LONG_RUN
           && covers (queue->long_run, interval, 4))
    holder = queue->long_runner;
  advance (self, thread, event->time, ends_wait ? event->time : TS_TIME_NONE, holder);
  follow_turn (&self->caps[MIN (event->cap, TS_MAX_CAPS)], thread, transition, event->time);
  thread->state = transition->to;
  thread->cap = transition->next_cap;
  if (G_UNLIKELY (!ts_thread_state_is_alive (transition->to)))
    end_thread (self, thread);
}

TS_HOT static gboolean
follow_batch (const TsTransitions *batch, gpointer data)
{
  Walker *self = data;

  if (self->threads->len < batch->n_slots)
    g_array_set_size (self->threads, batch->n_slots);
  for (guint i = 0; i < batch->length; i++)
    if (batch->transitions[i].is_change)
      follow (self, batch, i);
  return TRUE;
}

static void
thread_clear (gpointer thread)
{
  g_clear_pointer (&((Thread *) thread)->open, g_array_unref);
}

gboolean
ts_spans_visit (const TsSnapshot *snapshot, const TsSpans *spans, const guint32 *outers,
                TsRange range, const TsSpanVisitor *visitor, GCancellable *cancellable)
{
  g_autoptr (TsIdMap) firsts = ts_id_map_new ();
  g_autofree guint32 *nexts = g_new (guint32, spans->spans->len + 1);
  g_autoptr (GArray) threads = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (Thread)), 1);
  g_autofree Cap *caps = g_new0 (Cap, TS_MAX_CAPS + 1);
  Walker self = {
    spans, outers, visitor, firsts, nexts, threads, caps, { ts_stops_get (snapshot) }
  };

  g_array_set_clear_func (threads, thread_clear);
  for (guint32 i = spans->spans->len; i-- > 0;)
    {
      const TsSpan *span = ts_spans_at (spans, i);
      guint32 *first;

      if (span->kind != TS_SPAN_MATCHED || span->thread == 0 || span->range.end <= range.start
          || span->range.start >= range.end)
        continue;
      first = ts_id_map_slot (firsts, span->thread);
      nexts[i] = *first - 1;
      *first = i + 1;
    }
  return ts_replay (snapshot, ts_thread_account_range (&(TsScope){ snapshot, range }),
                    &(TsConsumer){ follow_batch, &self }, 1, cancellable);
}

char *
ts_holder_describe (TsHolder holder, const TsSpans *spans, const guint32 *outers,
                    const TsText *names, const TsThreads *threads)
{
  g_autoptr (GString) text = g_string_new (NULL);
  guint32 span = holder.span - 1;

  if (holder.number != 0
      && (ts_threads_at (threads, holder.number)->label_length > 0
          || ts_threads_at (threads, holder.number)->id == threads->main_id))
    ts_threads_name_group (threads, holder.number, NULL, text);
  for (guint i = 0; span != TS_NO_SPAN && i < MOST_NAMED; i++, span = outers[span])
    {
      const TsSpan *open = ts_spans_at (spans, span);
      g_autofree char *name =
          ts_text_to_utf8 (names != NULL ? names[open->name] : ts_spans_name (spans, open));

      g_string_prepend (g_string_prepend (text, i > 0 ? " > " : ""), name);
    }
  return text->len > 0 ? g_string_free (g_steal_pointer (&text), FALSE) : NULL;
}
