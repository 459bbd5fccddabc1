#include "index/threads.h"

#include <glib/gi18n-lib.h>

#include "index/cursor.h"

#define MAX_NAME 80

static inline TsThread *
find_or_add (TsThreads *threads, const TsEvent *event)
{
  guint32 *position = ts_id_map_slot (threads->positions, event->thread);

  if (G_UNLIKELY (*position == 0))
    {
      *(TsThread *) ts_array_append (&threads->table, threads->arena) =
          (TsThread){ .first_time = event->time, .id = event->thread, .state = TS_THREAD_UNSEEN };
      *position = threads->table.length;
    }
  return ts_array_at (&threads->table, *position - 1);
}

static void
replay (TsThreads *threads, const TsEvent *events, guint n_events)
{
  const TsThreadRules *rules = ts_thread_rules ();
  TsThreadChange changes[TS_CURSOR_BATCH];
  guint n_changes = 0;

  for (guint i = 0; i < n_events; i++)
    {
      const TsEvent *event = &events[i];
      TsThread *thread = find_or_add (threads, event);
      TsThreadState from = thread->state;
      TsThreadState to = ts_thread_state_after (rules, from, event);

      thread->state = to;
      thread->last_time = event->time;
      changes[n_changes] = (TsThreadChange){ event->time, MIN (from, TS_THREAD_FINISHED),
                                             MIN (to, TS_THREAD_FINISHED) };
      n_changes += MIN (from, TS_THREAD_FINISHED) != MIN (to, TS_THREAD_FINISHED);

      if (G_UNLIKELY (event->kind == TS_EVENT_THREAD_LABEL))
        {
          thread->label = (const char *) event->payload;
          thread->label_length = event->size;
        }
      else if (G_UNLIKELY (event->kind == TS_EVENT_CREATE_SPARK_THREAD))
        thread->is_spark_thread = TRUE;
    }
  ts_count_series_append (&threads->counts, threads->arena, changes, n_changes);
}

TsThreads *
ts_threads_new (const TsSnapshot *snapshot, GCancellable *cancellable)
{
  g_autoptr (TsThreads) threads = g_atomic_rc_box_new0 (TsThreads);
  g_autoptr (TsCursor) cursor =
      ts_cursor_new (snapshot, TS_RANGE_ALL, TS_THREAD_KINDS, TS_TIES_RUN_LAST);
  const TsEvent *events;

  threads->snapshot = ts_snapshot_ref (snapshot);
  threads->arena = ts_arena_new ();
  threads->table = TS_ARRAY_OF (TsThread);
  threads->positions = ts_id_map_new ();
  threads->counts = ts_count_series_empty ();
  for (guint n; (n = ts_cursor_read (cursor, &events)) > 0;)
    {
      if (g_cancellable_is_cancelled (cancellable))
        return NULL;
      replay (threads, events, n);
    }
  return g_steal_pointer (&threads);
}

TsThreads *
ts_threads_ref (const TsThreads *threads)
{
  return g_atomic_rc_box_acquire ((TsThreads *) threads);
}

static void
threads_clear (gpointer data)
{
  TsThreads *threads = data;

  ts_id_map_free (threads->positions);
  ts_arena_unref (threads->arena);
  ts_snapshot_unref (threads->snapshot);
}

void
ts_threads_unref (TsThreads *threads)
{
  g_atomic_rc_box_release_full (threads, threads_clear);
}

const TsThread *
ts_threads_find (const TsThreads *threads, guint32 id)
{
  guint32 position = threads != NULL ? ts_id_map_lookup (threads->positions, id) : 0;

  return position > 0 ? ts_array_at (&threads->table, position - 1) : NULL;
}

static char *
label_line (const TsThreads *threads, guint32 id)
{
  const TsThread *thread = ts_threads_find (threads, id);

  return thread != NULL && thread->label_length > 0
             ? ts_text_to_line (ts_thread_label (thread), MAX_NAME)
             : NULL;
}

char *
ts_threads_short_name (const TsThreads *threads, guint32 id)
{
  char *label = label_line (threads, id);

  return label != NULL ? label : g_strdup_printf ("%u", id);
}

char *
ts_threads_full_name (const TsThreads *threads, guint32 id)
{
  g_autofree char *label = label_line (threads, id);

  return label != NULL ? g_strdup_printf (_ ("%s (thread %u)"), label, id)
                       : g_strdup_printf (_ ("thread %u"), id);
}

guint64
ts_count_threads (const TsSnapshot *snapshot, TsRange range)
{
  g_autoptr (TsIdMap) seen = ts_id_map_new (); /* each value is the bits of 32 ids */
  TsEvent events[TS_PAGE_EVENTS];
  guint64 count = 0;

  for (guint i = 0; i < ts_snapshot_n_lanes (snapshot); i++)
    {
      const TsLane *lane = &snapshot->lanes[i];
      gsize end = ts_array_count_before (&lane->pages, range.end, 0);

      for (gsize page = ts_lane_find_page (lane, range.start); page < end; page++)
        for (guint n = ts_page_unpack (ts_array_at (&lane->pages, page), events), k = 0; k < n; k++)
          {
            guint32 *bits = ts_id_map_slot (seen, events[k].thread / 32);
            guint32 bit = 1U << events[k].thread % 32;

            if (G_UNLIKELY ((*bits & bit) == 0) && ts_kind_names_thread (events[k].kind)
                && ts_range_contains (range, events[k].time))
              {
                *bits |= bit;
                count++;
              }
          }
    }
  return count;
}
