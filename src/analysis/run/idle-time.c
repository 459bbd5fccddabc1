#include "analysis/run/idle-time.h"

#include "base/hot.h"
#include "index/replay.h"

#define N_WORDS (TS_MAX_CAPS / 64 + 1)

typedef struct
{
  const GArray *stops;
  guint n_edges; /* of the stops, that have been passed; it is odd during a stop */
  TsTime next_edge;
  TsTime now;
  gint64 n_spare; /* idle capabilities less runnable threads */
  gboolean has_spare;
  guint64 is_idle[N_WORDS]; /* a bit for each capability */
  guint64 is_spare[N_WORDS];
} Process;

typedef struct
{
  TsIdleTime *out;
  const TsFilter *filter;
  Process *process_of[TS_MAX_CAPS + 1];
  guint32 queued[G_MAXUINT16 + 1];
} Splitting;

/* The spare capabilities are the last of those that idle with an empty queue. */
static inline void
choose_spare (Splitting *self, Process *process)
{
  gint64 n_left = process->n_edges % 2 == 0 ? process->n_spare : 0;

  process->has_spare = n_left > 0;
  for (guint word = self->out->n_caps / 64 + 1; word-- > 0;)
    {
      guint64 spare = 0;

      for (guint64 idle = process->is_idle[word]; idle != 0 && n_left > 0;)
        {
          guint bit = 63 - __builtin_clzll (idle);
          guint64 is_empty = self->queued[word * 64 + bit] == 0;

          spare |= is_empty << bit;
          n_left -= (gint64) is_empty;
          idle ^= (guint64) 1 << bit;
        }
      for (guint64 changed = spare ^ process->is_spare[word]; changed != 0; changed &= changed - 1)
        {
          guint bit = __builtin_ctzll (changed);

          ts_state_series_append (&self->out->without_work[word * 64 + bit], self->out->arena,
                                  &process->now, &(guint8){ spare >> bit & 1 }, 1);
        }
      process->is_spare[word] = spare;
    }
}

/* The account gives the idle time during stops to the collector. */
G_GNUC_NO_INLINE static void
advance (Splitting *self, Process *process, TsTime time)
{
  while (process->now < time)
    {
      while (G_UNLIKELY (process->next_edge <= process->now))
        {
          process->n_edges++;
          process->next_edge = ts_stops_edge (process->stops, process->n_edges);
        }
      if (process->has_spare || process->n_spare > 0)
        choose_spare (self, process);
      process->now = MIN (time, process->next_edge);
    }
}

/* The threads of a process run on its own capabilities. */
static inline void
add_transition (Splitting *self, const TsTransition *transition, const TsEvent *event,
                gboolean is_chosen)
{
  guint cap = MIN (event->cap, TS_MAX_CAPS);
  Process *process = self->process_of[cap];
  int was_queued = is_chosen & (transition->from == TS_THREAD_RUNNABLE);
  int is_queued = is_chosen & (transition->to == TS_THREAD_RUNNABLE);
  int idles = (transition->cap_to == TS_CAP_IDLE) - (transition->cap_from == TS_CAP_IDLE);

  if (G_UNLIKELY (process->has_spare | (process->n_spare > 0)))
    advance (self, process, event->time);
  process->now = event->time;
  self->queued[transition->cap] -= was_queued;
  self->queued[transition->next_cap] += is_queued;
  process->n_spare += was_queued - is_queued;
  if (G_UNLIKELY (cap == TS_MAX_CAPS))
    return;
  process->n_spare += idles;
  process->is_idle[cap / 64] ^= (guint64) (idles & 1) << cap % 64;
}

TS_HOT static gboolean
add_batch (const TsTransitions *batch, gpointer data)
{
  Splitting *self = data;
  const TsTransition *transition = batch->transitions;
  const TsEvent *end = batch->events + (batch->type != TS_BATCH_END ? batch->length : 0);

  if (ts_filter_limits_threads (self->filter))
    for (const TsEvent *event = batch->events; event < end; event++)
      add_transition (self, transition++, event,
                      ts_filter_has_thread (self->filter, event->thread));
  else
    for (const TsEvent *event = batch->events; event < end; event++)
      add_transition (self, transition++, event, TRUE);
  return TRUE;
}

TsIdleTime *
ts_idle_time_new (const TsScope *scope, GCancellable *cancellable)
{
  const TsSnapshot *snapshot = scope->snapshot;
  guint n_caps = snapshot->n_caps > 0 ? snapshot->lanes[snapshot->n_caps - 1].cap + 1 : 0;
  g_autoptr (TsIdleTime) idle = g_new (TsIdleTime, 1);
  g_autofree Process *processes = g_new0 (Process, ts_snapshot_n_processes (snapshot));
  g_autofree Splitting *self = g_new0 (Splitting, 1);
  TsConsumer consumer = { add_batch, self };

  *idle = (TsIdleTime){ ts_arena_new (), n_caps, g_new (TsStateSeries, n_caps) };
  self->out = idle;
  self->filter = scope->filter;
  for (guint cap = 0; cap <= TS_MAX_CAPS; cap++)
    self->process_of[cap] = &processes[ts_snapshot_process_of (snapshot, cap)];
  for (guint cap = 0; cap < n_caps; cap++)
    idle->without_work[cap] = ts_state_series_empty ();
  for (guint i = 0; i < ts_snapshot_n_processes (snapshot); i++)
    {
      processes[i].stops = ts_stops_get (snapshot)->lists->pdata[i];
      processes[i].next_edge = ts_stops_edge (processes[i].stops, 0);
    }
  if (!ts_replay (snapshot, scope->range, &consumer, 1, cancellable))
    return NULL;
  for (guint i = 0; i < ts_snapshot_n_processes (snapshot); i++)
    advance (self, &processes[i], scope->range.end);
  return g_steal_pointer (&idle);
}

void
ts_idle_time_free (TsIdleTime *idle)
{
  ts_arena_unref (idle->arena);
  g_free (idle->without_work);
  g_free (idle);
}

static gpointer
make (gconstpointer snapshot, GCancellable *cancellable)
{
  return ts_idle_time_new (&(TsScope){ snapshot, TS_RANGE_ALL }, cancellable);
}

static const TsDerived kind = { make, (GDestroyNotify) ts_idle_time_free };

const TsIdleTime *
ts_idle_time_get (const TsSnapshot *snapshot, GCancellable *cancellable)
{
  return ts_run_get (snapshot->run, &kind, snapshot, cancellable);
}

const TsIdleTime *
ts_idle_time_peek (const TsSnapshot *snapshot)
{
  return ts_run_peek (snapshot->run, &kind);
}

void
ts_idle_time_split (const TsIdleTime *idle, guint cap, const TsTime *edges, guint n_columns,
                    TsPartTimes *columns)
{
  g_autofree TsCapTimes *times = NULL;

  if (cap >= idle->n_caps)
    return;
  times = g_new (TsCapTimes, n_columns);
  ts_state_series_columns (&idle->without_work[cap], edges, n_columns, times);
  for (guint i = 0; i < n_columns; i++)
    {
      TsTime *ns = columns[i].ns;

      ns[TS_PART_IDLE_WITH_WORK] = MAX (0, ns[TS_PART_IDLE] - times[i].ns[TS_CAP_RUNNING]);
      ns[TS_PART_IDLE] -= ns[TS_PART_IDLE_WITH_WORK];
    }
}

void
ts_idle_time_narrow (const TsIdleTime *idle, guint cap, TsTime time, TsPartInterval *interval)
{
  TsStateInterval own;

  if (cap >= idle->n_caps || interval->part != TS_PART_IDLE)
    return;
  own = ts_state_series_interval_at (&idle->without_work[cap], time);
  *interval =
      (TsPartInterval){ ts_range_clamp (own.range, interval->range),
                        own.state == TS_CAP_RUNNING ? TS_PART_IDLE : TS_PART_IDLE_WITH_WORK };
}
