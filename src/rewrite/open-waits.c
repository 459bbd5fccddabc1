#include "rewrite/open-waits.h"

#include "index/replay.h"
#include "index/sweep.h"

typedef struct
{
  TsIdMap *is_waiting; /* by thread */
  guint64 n_waiting;
  guint8 is_closed[TS_MAX_CAPS + 1]; /* whether the last run kept of a capability has its stop */
  GArray *events;
  TsTime range_start;
  TsTime needed_until;
} Search;

static void
set_waiting (Search *search, guint32 thread, gboolean is_waiting)
{
  guint32 *slot = ts_id_map_slot (search->is_waiting, thread);

  search->n_waiting += (gint64) is_waiting - (gint64) *slot;
  *slot = is_waiting;
}

static gboolean
find_waiting (const TsTransitions *batch, gpointer data)
{
  Search *search = data;

  for (guint i = 0; batch->type == TS_BATCH_START && i < batch->length; i++)
    if (batch->transitions[i].to == TS_THREAD_RUNNABLE
        && batch->transitions[i].since >= search->range_start)
      set_waiting (search, batch->events[i].thread, TRUE);
  return TRUE;
}

/* Before a capability's next run is kept, the stop of its last one must be. */
static void
follow_thread (Search *search, const TsEvent *event)
{
  guint cap = MIN (event->cap, TS_MAX_CAPS);
  gboolean is_run = event->kind == TS_EVENT_RUN_THREAD;
  gboolean ends_wait = is_run && ts_id_map_lookup (search->is_waiting, event->thread) != 0;

  if (ends_wait || (!is_run && !search->is_closed[cap]))
    g_array_append_vals (search->events, event, 1);
  if (ends_wait)
    search->needed_until = event->time + 1;
  search->is_closed[cap] = !ends_wait;
  set_waiting (search, event->thread, FALSE);
}

static gboolean
keep_until_all_ran (const TsEventBatch *stretch, gpointer data)
{
  Search *search = data;

  for (const TsEvent *event = stretch->events; event < stretch->events + stretch->n_events; event++)
    if (search->n_waiting == 0 && event->time >= search->needed_until)
      return FALSE;
    else if (ts_kind_names_thread (event->kind))
      follow_thread (search, event);
    else
      g_array_append_vals (search->events, event, 1);
  return TRUE;
}

TsTime
ts_waits_finish (const TsSnapshot *snapshot, TsRange range, GArray *events,
                 GCancellable *cancellable)
{
  TsKindSet kinds =
      TS_KINDS (TS_EVENT_RUN_THREAD, TS_EVENT_STOP_THREAD, TS_EVENT_REQUEST_SEQ_GC,
                TS_EVENT_REQUEST_PAR_GC, TS_EVENT_GC_START, TS_EVENT_GC_END, TS_EVENT_GC_STATS);
  g_autoptr (TsIdMap) is_waiting = ts_id_map_new ();
  Search search = { is_waiting, .events = events, .range_start = range.start,
                    .needed_until = range.end };
  guint n_earlier = events->len;

  if (range.end == TS_TIME_MAX)
    return range.end;
  ts_replay (snapshot, (TsRange){ range.end, range.end }, &(TsConsumer){ find_waiting, &search }, 1,
             cancellable);
  ts_sweep (&(TsSweep){ snapshot,
                        { range.end, TS_TIME_MAX },
                        kinds,
                        TS_TIES_RUN_LAST,
                        keep_until_all_ran,
                        &search,
                        cancellable });
  /* A thread that never runs again needs nothing. */
  while (events->len > n_earlier
         && g_array_index (events, TsEvent, events->len - 1).time >= search.needed_until)
    g_array_set_size (events, events->len - 1);
  return search.needed_until;
}
