#include "analysis/run/spark-index.h"

#include <glib/gi18n-lib.h>

#include "analysis/run/spark-counts.h"
#include "base/units.h"
#include "index/replay.h"

/* A live thread. */
typedef struct
{
  GList link;     /* in its capability's queue, while it has a spark */
  TsSpark *spark; /* or NULL */
  guint32 number; /* of the spark */
  guint16 cap;
  gboolean is_blocked;
  TsTime running_since; /* or TS_TIME_NONE */
} Runner;

typedef struct
{
  GQueue runners; /* Runner: those with a spark here; the head ran last */
  guint32 slot;   /* of the thread that ran last */
} Cap;

typedef struct
{
  TsSparkIndex *out;
  GPtrArray *runners; /* Runner, by slot; NULL until that slot has had a spark */
  Cap *caps;
} Indexing;

static void
update_line (Indexing *self, guint cap, TsTime time)
{
  TsSparkLine *line = &self->out->lines[cap];
  const Runner *runner = g_queue_peek_head (&self->caps[cap].runners);
  TsSparkPiece piece = { time, runner != NULL ? runner->number : TS_NO_SPARK,
                         runner != NULL && runner->is_blocked };
  TsSparkPiece *last =
      line->pieces.length > 0 ? ts_array_at (&line->pieces, line->pieces.length - 1) : NULL;
  guint8 state = runner == NULL       ? TS_CAP_IDLE
                 : runner->is_blocked ? TS_SPARK_BLOCKED
                                      : TS_SPARK_ACTIVE;

  if (last != NULL && last->spark == piece.spark && last->is_blocked == piece.is_blocked)
    return;
  if (last != NULL && last->start >= time)
    piece.start = last->start;
  else
    last = ts_array_append (&line->pieces, self->out->arena);
  *last = piece;
  ts_state_series_append (&line->states, self->out->arena, &piece.start, &state, 1);
}

static void
stop_running (Runner *runner, TsTime time)
{
  if (runner->running_since != TS_TIME_NONE)
    runner->spark->running += time - runner->running_since;
  runner->running_since = TS_TIME_NONE;
}

static void
end_spark (Indexing *self, Runner *runner, TsTime time, gboolean is_finished)
{
  if (runner == NULL || runner->spark == NULL)
    return;
  stop_running (runner, time);
  runner->spark->range.end = time;
  runner->spark->is_finished = is_finished;
  runner->spark = NULL;
  g_queue_unlink (&self->caps[runner->cap].runners, &runner->link);
  update_line (self, runner->cap, time);
}

static void
begin_spark (Indexing *self, guint32 slot, const TsEvent *event)
{
  Runner *runner = self->runners->pdata[slot];

  if (self->out->sparks.length == TS_NO_SPARK)
    return;
  if (runner == NULL)
    self->runners->pdata[slot] = runner = g_new (Runner, 1);
  *runner = (Runner){ .link = { runner },
                      .number = self->out->sparks.length,
                      .cap = event->cap,
                      .running_since = event->time };
  runner->spark = ts_array_append (&self->out->sparks, self->out->arena);
  *runner->spark = (TsSpark){ .range = { event->time, event->time },
                              .thread = event->thread,
                              .cap = event->cap,
                              .victim = ts_spark_event_victim (event) };
  g_queue_push_head_link (&self->caps[event->cap].runners, &runner->link);
  update_line (self, event->cap, event->time);
}

static void
follow_thread (Indexing *self, Runner *runner, const TsTransition *transition, TsTime time)
{
  guint16 old_cap = runner->cap;

  if (!ts_thread_state_is_alive (transition->to) || transition->to == TS_THREAD_UNKNOWN)
    {
      end_spark (self, runner, time, transition->to == TS_THREAD_FINISHED);
      return;
    }
  stop_running (runner, time);
  runner->is_blocked = ts_thread_state_is_blocked (transition->to);
  if (transition->to == TS_THREAD_RUNNING && transition->next_cap < self->out->n_caps)
    {
      runner->running_since = time;
      runner->cap = transition->next_cap;
      g_queue_unlink (&self->caps[old_cap].runners, &runner->link);
      g_queue_push_head_link (&self->caps[runner->cap].runners, &runner->link);
      update_line (self, runner->cap, time);
    }
  update_line (self, old_cap, time);
}

static gboolean
take_batch (const TsTransitions *batch, gpointer data)
{
  TsKindSet beginnings =
      ts_kind_set_union (TS_KINDS (TS_EVENT_SPARK_RUN, TS_EVENT_SPARK_STEAL), TS_OLD_SPARK_KINDS);
  Indexing *self = data;

  if (batch->n_slots > self->runners->len)
    g_ptr_array_set_size (self->runners, (int) batch->n_slots);
  for (guint i = 0; i < batch->length; i++)
    {
      const TsTransition *transition = &batch->transitions[i];
      const TsEvent *event = &batch->events[i];
      Runner *runner = self->runners->pdata[transition->slot];
      gboolean begins = ts_kind_set_has (&beginnings, event->kind);
      guint32 slot;

      if (runner != NULL && runner->spark != NULL && transition->is_change)
        follow_thread (self, runner, transition, event->time);
      if (event->cap >= self->out->n_caps)
        continue;
      if (event->kind == TS_EVENT_RUN_THREAD)
        self->caps[event->cap].slot = transition->slot;
      if ((!begins && event->kind != TS_EVENT_SPARK_FIZZLE) || event->thread == 0)
        continue;
      slot = transition->slot != 0 ? transition->slot : self->caps[event->cap].slot;
      end_spark (self, self->runners->pdata[slot], event->time, TRUE);
      if (begins && slot != 0)
        begin_spark (self, slot, event);
    }
  return TRUE;
}

static void
index_free (gpointer data)
{
  TsSparkIndex *index = data;

  ts_arena_unref (index->arena);
  g_free (index->lines);
  g_free (index);
}

static gpointer
make (gconstpointer source, GCancellable *cancellable)
{
  const TsSnapshot *snapshot = source;
  guint n_caps = snapshot->n_caps > 0 ? snapshot->lanes[snapshot->n_caps - 1].cap + 1 : 0;
  TsSparkIndex *index = g_new (TsSparkIndex, 1);
  g_autoptr (GPtrArray) runners = g_ptr_array_new_with_free_func (g_free);
  g_autofree Cap *caps = g_new0 (Cap, n_caps);
  Indexing self = { index, runners, caps };
  TsConsumer consumer = {
    take_batch, &self, TS_KINDS (TS_EVENT_SPARK_RUN, TS_EVENT_SPARK_STEAL, TS_EVENT_SPARK_FIZZLE)
  };

  *index =
      (TsSparkIndex){ ts_arena_new (), TS_ARRAY_OF (TsSpark), n_caps, g_new (TsSparkLine, n_caps) };
  for (guint cap = 0; cap < n_caps; cap++)
    index->lines[cap] = (TsSparkLine){ TS_ARRAY_OF (TsSparkPiece), ts_state_series_empty () };
  /* What a cut has after its end would not tell when a spark ended. */
  if (ts_need_is_met (TS_NEEDS_SPARK_EVENTS, snapshot)
      && !ts_replay (snapshot, (TsRange){ 0, snapshot->extent.end }, &consumer, 1, cancellable))
    g_clear_pointer (&index, index_free);
  return index;
}

static const TsDerived kind = { make, index_free };

const TsSparkIndex *
ts_spark_index_get (const TsSnapshot *snapshot, GCancellable *cancellable)
{
  return ts_run_get (snapshot->run, &kind, snapshot, cancellable);
}

const TsSparkIndex *
ts_spark_index_peek (const TsSnapshot *snapshot)
{
  return ts_run_peek (snapshot->run, &kind);
}

char *
ts_spark_describe (const TsSpark *spark, const TsThreads *threads)
{
  GString *text = g_string_new (NULL);
  g_autofree char *thread = ts_threads_full_name (threads, spark->thread);

  if (spark->victim != TS_NO_CAP)
    g_string_printf (text, _ ("Spark on HEC %u, stolen from HEC %u"), spark->cap, spark->victim);
  else
    g_string_printf (text, _ ("Spark on HEC %u, from its own pool"), spark->cap);
  g_string_append_c (text, '\n');
  g_string_append_printf (text, _ ("Run by %s"), thread);
  g_string_append_c (text, '\n');
  g_string_append_printf (text, _ ("For %s, from %s"),
                          ts_format_duration (ts_range_length (spark->range)).text,
                          ts_format_time (spark->range.start).text);
  g_string_append_c (text, '\n');
  g_string_append_printf (text, _ ("Running for %s of that"),
                          ts_format_duration (spark->running).text);
  if (!spark->is_finished)
    g_string_append_printf (text, "\n%s", _ ("The log does not have its end"));
  return g_string_free (text, FALSE);
}
