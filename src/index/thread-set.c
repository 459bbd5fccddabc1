#include "index/thread-set.h"

#include "index/cursor.h"

#define TABLE_SIZE 1024
#define PAGE_WORDS 64

TsThreadSet *
ts_thread_set_new (void)
{
  return g_new0 (TsThreadSet, 1);
}

void
ts_thread_set_free (TsThreadSet *set)
{
  for (gsize i = 0; i < G_N_ELEMENTS (set->tables); i++)
    {
      for (gsize k = 0; set->tables[i] != NULL && k < TABLE_SIZE; k++)
        g_free (set->tables[i][k]);
      g_free (set->tables[i]);
    }
  g_free (set);
}

void
ts_thread_set_add (TsThreadSet *set, const TsThread *thread)
{
  guint64 ***table = &set->tables[thread->id >> 22];
  guint64 **page;

  set->times.start =
      set->size > 0 ? MIN (set->times.start, thread->first_time) : thread->first_time;
  set->times.end = MAX (set->times.end, thread->last_time + 1);
  set->size += !ts_thread_set_has (set, thread->id);
  if (*table == NULL)
    *table = g_new0 (guint64 *, TABLE_SIZE);
  page = &(*table)[thread->id >> 12 & 1023];
  if (*page == NULL)
    *page = g_new0 (guint64, PAGE_WORDS);
  (*page)[thread->id >> 6 & 63] |= (guint64) 1 << (thread->id & 63);
}

typedef struct
{
  TsThreadSetIndex *index;
  const TsThreadSet *set;
} Indexing;

static void
follow_cap (TsThreadSetIndex *index, const TsEvent *event, guint8 state)
{
  TsStateSeries *series =
      &index->running[ts_snapshot_find_lane (index->snapshot, event->cap) - index->snapshot->lanes];

  if (state == TS_CAP_RUNNING || series->state == TS_CAP_RUNNING)
    ts_state_series_append (series, index->arena, &event->time, &state, 1);
}

static gboolean
add_batch (const TsTransitions *batch, gpointer data)
{
  const Indexing *indexing = data;
  TsThreadChange changes[TS_CURSOR_BATCH];
  guint n_changes = 0;

  for (guint i = 0; i < batch->length; i++)
    {
      const TsTransition *transition = &batch->transitions[i];
      const TsEvent *event = &batch->events[i];
      gboolean is_member =
          transition->number != 0 && ts_thread_set_has (indexing->set, event->thread);

      if (event->kind == TS_EVENT_RUN_THREAD)
        follow_cap (indexing->index, event, is_member ? TS_CAP_RUNNING : TS_CAP_IDLE);
      else if (transition->cap_from % TS_CAP_ABSENT != transition->cap_to % TS_CAP_ABSENT)
        follow_cap (indexing->index, event, TS_CAP_IDLE);
      n_changes += is_member && ts_transition_get_change (batch, i, &changes[n_changes]);
    }
  ts_count_series_append (&indexing->index->counts, indexing->index->arena, changes, n_changes);
  return TRUE;
}

/* A run that the replay left open ends when the capability's own does. */
static void
finish_cap (TsThreadSetIndex *index, guint position)
{
  const TsStateSeries *whole = &index->snapshot->lanes[position].states;
  TsStateSeries *series = &index->running[position];
  TsTime end = ts_state_series_interval_at (whole, series->last_change).range.end;

  if (series->state == TS_CAP_RUNNING && end < TS_TIME_MAX)
    ts_state_series_append (series, index->arena, &end, &(guint8){ TS_CAP_IDLE }, 1);
  series->known_from = whole->known_from;
  series->known_until = whole->known_until;
}

TsThreadSetIndex *
ts_thread_set_index_new (const TsThreads *threads, const TsThreadSet *set,
                         GCancellable *cancellable)
{
  guint n_lanes = ts_snapshot_n_lanes (threads->snapshot);
  g_autoptr (TsThreadSetIndex) index = g_new (TsThreadSetIndex, 1);

  *index = (TsThreadSetIndex){ ts_snapshot_ref (threads->snapshot), ts_arena_new (),
                               ts_count_series_empty (), g_new (TsStateSeries, n_lanes) };
  for (guint i = 0; i < n_lanes; i++)
    index->running[i] = ts_state_series_empty ();
  if (!ts_replay (threads->snapshot, set->times,
                  &(TsConsumer){ add_batch, &(Indexing){ index, set } }, 1, cancellable))
    return NULL;
  for (guint i = 0; i < n_lanes; i++)
    finish_cap (index, i);
  return g_steal_pointer (&index);
}

void
ts_thread_set_index_free (TsThreadSetIndex *index)
{
  g_free (index->running);
  ts_arena_unref (index->arena);
  ts_snapshot_unref (index->snapshot);
  g_free (index);
}

const TsStateSeries *
ts_thread_set_index_running (const TsThreadSetIndex *index, guint cap)
{
  const TsLane *lane = ts_snapshot_find_lane (index->snapshot, cap);

  return lane != NULL ? &index->running[lane - index->snapshot->lanes] : NULL;
}
