#include "index/thread-counts.h"

#include "base/hot.h"
#include "index/cursor.h"

typedef struct
{
  TsThreadCounts *counts;
  TsIdMap *is_idle_manager; /* by number */
} Counting;

G_GNUC_NO_INLINE static void
count_manager (const Counting *counting, const TsTransition *transition, TsTime time)
{
  guint32 *was_idle = ts_id_map_slot (counting->is_idle_manager, transition->number);
  guint32 is_idle =
      ts_thread_role_is_manager (transition->role) && transition->to == TS_THREAD_FOREIGN;
  TsThreadChange change = { time, *was_idle ? TS_THREAD_FOREIGN : TS_THREAD_FINISHED,
                            is_idle ? TS_THREAD_FOREIGN : TS_THREAD_FINISHED };

  if (is_idle != *was_idle)
    ts_count_series_append (&counting->counts->idle_managers, counting->counts->arena, &change, 1);
  *was_idle = is_idle;
}

static inline guint8
lump (guint8 state)
{
  static const guint8 lumped[TS_THREAD_UNSEEN + 1] = {
    [TS_THREAD_RUNNING] = TS_THREAD_RUNNING, [TS_THREAD_RUNNABLE] = TS_THREAD_RUNNABLE,
    [TS_THREAD_FOREIGN] = TS_THREAD_FOREIGN, [TS_THREAD_MVAR] = TS_THREAD_MVAR,
    [TS_THREAD_BLACK_HOLE] = TS_THREAD_MVAR, [TS_THREAD_STM] = TS_THREAD_MVAR,
    [TS_THREAD_IO] = TS_THREAD_MVAR,         [TS_THREAD_DELAY] = TS_THREAD_MVAR,
    [TS_THREAD_THROW_TO] = TS_THREAD_MVAR,   [TS_THREAD_BLOCKED_OTHER] = TS_THREAD_MVAR,
    [TS_THREAD_UNKNOWN] = TS_THREAD_UNKNOWN, [TS_THREAD_FINISHED] = TS_THREAD_FINISHED,
    [TS_THREAD_UNSEEN] = TS_THREAD_FINISHED,
  };

  return lumped[state];
}

TS_HOT static gboolean
count (const TsTransitions *batch, gpointer data)
{
  const Counting *counting = data;
  TsThreadChange changes[TS_CURSOR_BATCH];
  guint n_changes = 0;

  for (guint i = 0; batch->type != TS_BATCH_END && i < batch->length; i++)
    {
      const TsTransition *transition = &batch->transitions[i];
      guint8 from = lump (transition->from);
      guint8 to = lump (transition->to);

      changes[n_changes] = (TsThreadChange){ batch->events[i].time, from, to };
      n_changes += from != to;
      if (G_UNLIKELY (
              ts_thread_role_is_manager (transition->role)
              | ((to == TS_THREAD_FOREIGN) & (batch->events[i].kind == TS_EVENT_THREAD_LABEL))))
        count_manager (counting, transition, batch->events[i].time);
    }
  ts_count_series_append (&counting->counts->all, counting->counts->arena, changes, n_changes);
  return TRUE;
}

static void
counts_free (gpointer counts)
{
  ts_arena_unref (((TsThreadCounts *) counts)->arena);
  g_free (counts);
}

static gpointer
make (gconstpointer snapshot, GCancellable *cancellable)
{
  g_autoptr (TsIdMap) is_idle_manager = ts_id_map_new ();
  Counting counting = { g_new (TsThreadCounts, 1), is_idle_manager };

  *counting.counts =
      (TsThreadCounts){ ts_count_series_empty (), ts_count_series_empty (), ts_arena_new () };
  if (ts_replay (snapshot, TS_RANGE_ALL, &(TsConsumer){ count, &counting }, 1, cancellable))
    return counting.counts;
  counts_free (counting.counts);
  return NULL;
}

const TsDerived ts_thread_counts_kind = { make, counts_free };
