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

static void
follow_cap (TsThreadSetIndex *index, const TsEvent *event, gboolean is_member)
{
  TsStateSeries *series =
      &index->running[ts_snapshot_find_lane (index->snapshot, event->cap) - index->snapshot->lanes];
  guint8 state = is_member && event->kind == TS_EVENT_RUN_THREAD ? TS_CAP_RUNNING : TS_CAP_IDLE;

  if (state == TS_CAP_RUNNING || series->state == TS_CAP_RUNNING)
    ts_state_series_append (series, index->arena, &event->time, &state, 1);
}

static void
replay (TsThreadSetIndex *index, const TsThreadSet *set, TsIdMap *states, const TsEvent *events,
        guint n_events)
{
  const TsKindSet ends_run =
      TS_KINDS (TS_EVENT_RUN_THREAD, TS_EVENT_STOP_THREAD, TS_EVENT_GC_START, TS_EVENT_SHUTDOWN);
  const TsThreadRules *rules = ts_thread_rules ();
  TsThreadChange changes[TS_CURSOR_BATCH];
  guint n_changes = 0;

  for (const TsEvent *event = events; event < events + n_events; event++)
    {
      gboolean is_member =
          ts_kind_names_thread (event->kind) && ts_thread_set_has (set, event->thread);

      if (ts_kind_set_has (&ends_run, event->kind))
        follow_cap (index, event, is_member);
      if (is_member)
        {
          guint32 *slot = ts_id_map_slot (states, event->thread);
          TsThreadState from = *slot > 0 ? *slot - 1 : TS_THREAD_UNSEEN;
          TsThreadState to = ts_thread_state_after (rules, from, event);

          *slot = to + 1;
          changes[n_changes] = (TsThreadChange){ event->time, MIN (from, TS_THREAD_FINISHED),
                                                 MIN (to, TS_THREAD_FINISHED) };
          n_changes += changes[n_changes].from != changes[n_changes].to;
        }
    }
  ts_count_series_append (&index->counts, index->arena, changes, n_changes);
}

/* A run that the scan left open ends when the capability's own does. */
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
  g_autoptr (TsIdMap) states = ts_id_map_new ();
  g_autoptr (TsCursor) cursor = ts_cursor_new (
      threads->snapshot, set->times,
      ts_kind_set_union (TS_THREAD_KINDS, TS_KINDS (TS_EVENT_GC_START, TS_EVENT_SHUTDOWN)),
      TS_TIES_RUN_LAST);
  const TsEvent *events;

  *index = (TsThreadSetIndex){ ts_snapshot_ref (threads->snapshot), ts_arena_new (),
                               ts_count_series_empty (), g_new (TsStateSeries, n_lanes) };
  for (guint i = 0; i < n_lanes; i++)
    index->running[i] = ts_state_series_empty ();
  for (guint n; (n = ts_cursor_read (cursor, &events)) > 0;)
    {
      if (g_cancellable_is_cancelled (cancellable))
        return NULL;
      replay (index, set, states, events, n);
    }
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
