#include "render/tracks/highlight.h"

#include "index/thread-set.h"

#define LEAST_SHARE 0.25F /* however briefly it ran */

static void
make_running (const TsScope *scope, TsCacheEntry *entries, guint n_entries,
              GCancellable *cancellable)
{
  for (guint i = 0; i < n_entries; i++)
    {
      g_autoptr (TsThreadSet) set = ts_thread_set_new ();
      TsThreadSetIndex *index;

      ts_thread_set_add (set, ts_threads_find (ts_threads_peek (scope->snapshot),
                                               g_ascii_strtoull (entries[i].key, NULL, 10)));
      entries[i].value = index =
          ts_thread_set_index_new (ts_threads_peek (scope->snapshot), set, cancellable);
      entries[i].size = index != NULL ? ts_arena_get_size (index->arena) : 0;
    }
}

const TsStateSeries *
ts_highlight_get_running (const TsView *view, guint cap)
{
  static const TsProducer producer = { make_running, (GDestroyNotify) ts_thread_set_index_free };
  const TsThreadSetIndex *index;
  char key[16];

  if (view->thread == 0
      || ts_threads_find (ts_threads_peek (view->scope.snapshot), view->thread) == NULL)
    return NULL;
  g_snprintf (key, sizeof key, "%u", view->thread);
  index = ts_track_cache_get (view->cache, &producer, key);
  return index != NULL ? ts_thread_set_index_running (index, cap) : NULL;
}

void
ts_highlight_build (const TsFrame *frame, const TsLane *lane, TsBox box, TsScene *scene)
{
  const TsStateSeries *running = ts_highlight_get_running (&frame->view, lane->cap);
  g_autofree TsCapTimes *times = NULL;
  float *shares;

  if (running == NULL)
    return;
  times = g_new (TsCapTimes, frame->n_columns);
  ts_state_series_columns (running, frame->edges, frame->n_columns, times);
  shares = ts_scene_band (scene, box, frame->n_columns, &frame->colours[TS_COLOUR_SELECTED], 1);
  for (guint i = 0; i < frame->n_columns; i++)
    {
      float share = (float) times[i].ns[TS_CAP_RUNNING] / (float) ts_frame_column_length (frame, i);

      shares[i] = ts_share_at_least (share, LEAST_SHARE);
    }
}
