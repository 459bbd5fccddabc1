#include "analysis/path/path.h"

#include "base/hot.h"
#include "base/order.h"

typedef struct
{
  guint16 cap;
  guint8 state;
} Thread;

/* The second replay, which sees what each leg's thread did. */
typedef struct
{
  TsPath *path;
  const TsThreads *threads;
  TsThreadAccount account;
  Thread *states;  /* by number */
  guint32 *places; /* by number: one more than its place in the path's threads */
  guint n_begun;   /* legs */
  TsPathLeg leg;
  TsTime leg_end;
  TsTime now;
  guint8 part;          /* the last in the series */
  guint8 between_stops; /* the part that is being walked through */
} Walker;

static void
add_part (Walker *self, TsTime end, guint part)
{
  if (end <= self->now)
    return;
  self->path->spent[ts_spent_of_part (part)] += end - self->now;
  if (part != self->part)
    ts_count_series_append (&self->path->states, self->path->arena,
                            &(TsThreadChange){ self->now, self->part, part }, 1);
  self->part = part;
  self->now = end;
}

static void
add_to_thread (Walker *self, TsTime time, gboolean is_running)
{
  guint32 *place = &self->places[self->leg.number];
  TsPathThread *thread;

  if (*place == 0)
    *place = g_array_append_vals (
                 self->path->threads,
                 &(TsPathThread){ ts_threads_at (self->threads, self->leg.number)->id }, 1)
                 ->len;
  thread = &g_array_index (self->path->threads, TsPathThread, *place - 1);
  thread->time += time;
  thread->running += is_running ? time : 0;
}

static void
add_stop (TsRange stopped, gpointer data)
{
  Walker *self = data;

  add_part (self, stopped.start, self->between_stops);
  add_part (self, stopped.end, TS_THREAD_STOPPED_BY_GC);
}

/* Walks on to @end, within one interval of the leg's thread. Time before the first thread and after
 * the last loses every stop, as a runnable thread does. */
static void
walk_interval (Walker *self, TsTime end, TsTime wait_end)
{
  Thread thread = self->states[self->leg.number];
  TsThreadState state = self->leg.is_pooled ? TS_THREAD_RUNNABLE : thread.state;
  gboolean is_alive = ts_thread_state_is_alive (state);
  TsThreadState counted = is_alive ? state : TS_THREAD_RUNNABLE;

  TsTime gc = ts_thread_account_gc (&self->account, counted, thread.cap,
                                    (TsRange){ self->now, end }, wait_end);

  self->between_stops = is_alive ? state : TS_THREAD_BLOCKED_OTHER;
  if (is_alive && end > self->now)
    add_to_thread (self, end - self->now, state == TS_THREAD_RUNNING);
  if (gc > 0)
    ts_thread_account_place_gc (&self->account, counted, thread.cap, (TsRange){ self->now, end },
                                gc, add_stop, self);
  add_part (self, end, self->between_stops);
}

/* Walks through the legs that end by @time. */
static void
walk_legs (Walker *self, TsTime time)
{
  const GArray *legs = self->path->dependencies.legs;

  while (self->leg_end <= time)
    {
      walk_interval (self, self->leg_end, TS_TIME_NONE);
      if (self->n_begun == legs->len)
        {
          self->leg_end = G_MAXINT64;
          return;
        }
      self->leg = g_array_index (legs, TsPathLeg, self->n_begun);
      self->leg_end = ts_path_leg_range (self->path, self->n_begun++).end;
    }
}

TS_HOT static gboolean
walk_batch (const TsTransitions *batch, gpointer data)
{
  Walker *self = data;

  for (guint i = 0; batch->type != TS_BATCH_END && i < batch->length; i++)
    {
      const TsTransition *transition = &batch->transitions[i];
      TsTime time = MIN (batch->events[i].time, self->path->range.end);

      if (!transition->is_change)
        continue;
      if (time >= self->leg_end)
        walk_legs (self, time);
      if (transition->number == self->leg.number && time > self->now)
        walk_interval (self, time,
                       ts_transition_ends_wait (batch, transition) ? time : TS_TIME_NONE);
      self->states[transition->number] = (Thread){ transition->next_cap, transition->to };
    }
  return TRUE;
}

static void
sort_threads (TsPath *path)
{
  g_autoptr (GArray) unsorted = path->threads;
  const TsPathThread *threads = (const TsPathThread *) unsorted->data;
  g_autofree TsKeyed *order = g_new (TsKeyed, unsorted->len + 1);

  for (guint32 i = 0; i < unsorted->len; i++)
    order[i] = (TsKeyed){ ~(guint64) threads[i].time, i };
  ts_sort_keyed (order, unsorted->len);
  path->threads =
      g_array_set_size (g_array_new (FALSE, FALSE, sizeof (TsPathThread)), unsorted->len);
  for (guint32 i = 0; i < unsorted->len; i++)
    g_array_index (path->threads, TsPathThread, i) = threads[order[i].index];
}

static gboolean
walk (TsPath *path, const TsScope *scope, GCancellable *cancellable)
{
  const TsThreads *threads = ts_threads_get (scope->snapshot, cancellable);
  gsize room = threads != NULL ? threads->table.length + 1 : 0;
  g_autofree Thread *states = g_new (Thread, room);
  g_autofree guint32 *places = g_new0 (guint32, room);
  Walker self = { path,
                  threads,
                  { ts_stops_get (scope->snapshot) },
                  states,
                  places,
                  .leg_end = path->range.start,
                  .now = path->range.start,
                  .part = TS_THREAD_STOPPED_BY_GC };

  for (gsize i = 0; i < room; i++)
    states[i] = (Thread){ .state = TS_THREAD_UNSEEN };
  if (threads == NULL
      || !ts_replay (scope->snapshot, scope->range, &(TsConsumer){ walk_batch, &self }, 1,
                     cancellable))
    return FALSE;
  walk_legs (&self, path->range.end);
  sort_threads (path);
  return TRUE;
}

TsPath *
ts_path_new (const TsScope *scope, guint32 thread, GCancellable *cancellable)
{
  g_autoptr (TsPath) path = g_new (TsPath, 1);

  *path =
      (TsPath){ ts_scope_span (scope), .threads = g_array_new (FALSE, FALSE, sizeof (TsPathThread)),
                .arena = ts_arena_new (), .states = ts_count_series_empty () };
  return ts_dependencies_follow (scope, thread, &path->dependencies, cancellable)
                 && walk (path, scope, cancellable)
             ? g_steal_pointer (&path)
             : NULL;
}

void
ts_path_free (TsPath *path)
{
  g_clear_pointer (&path->dependencies.legs, g_array_unref);
  g_array_unref (path->threads);
  ts_arena_unref (path->arena);
  g_free (path);
}

gsize
ts_path_get_size (const TsPath *path)
{
  return ts_arena_get_size (path->arena) + path->dependencies.legs->len * sizeof (TsPathLeg)
         + path->threads->len * sizeof (TsPathThread);
}

/* The series has no place for the collector, whose time is what the others leave. */
void
ts_path_columns (const TsPath *path, const TsTime *edges, guint n_columns, TsThreadTimes *columns)
{
  g_autofree TsTime *within = g_new (TsTime, n_columns + 1);

  for (guint i = 0; i <= n_columns; i++)
    within[i] = CLAMP (edges[i], path->range.start, path->range.end);
  ts_count_series_columns (&path->states, within, n_columns, columns);
  for (guint i = 0; i < n_columns; i++)
    {
      columns[i].ns[TS_THREAD_STOPPED_BY_GC] = within[i + 1] - within[i];
      for (guint state = 0; state < TS_N_THREAD_STATES; state++)
        columns[i].ns[TS_THREAD_STOPPED_BY_GC] -= columns[i].ns[state];
    }
}

guint
ts_path_find_leg (const TsPath *path, TsTime time)
{
  const GArray *legs = path->dependencies.legs;

  return MAX (ts_count_earlier (legs->data, legs->len, sizeof (TsPathLeg), time + 1), 1) - 1;
}

TsRange
ts_path_leg_range (const TsPath *path, guint leg)
{
  const GArray *legs = path->dependencies.legs;

  return (TsRange){ g_array_index (legs, TsPathLeg, leg).start,
                    leg + 1 < legs->len ? g_array_index (legs, TsPathLeg, leg + 1).start
                                        : path->range.end };
}

/* These are Brent's bounds for a scheduler that never idles while work waits. More capabilities do
 * not shorten the time in which no thread ran. */
TsPrediction
ts_path_predict (const TsPath *path, guint n_caps)
{
  const TsDependencies *found = &path->dependencies;
  TsTime fixed = ts_range_length (path->range) - found->active;

  return (TsPrediction){ fixed + MAX (found->work / n_caps, found->chain),
                         fixed + found->chain + (found->work - found->chain) / n_caps };
}
