#include "analysis/gc/nonmoving.h"

#include "base/order.h"
#include "format/event-table.h"
#include "index/cursor.h"
#include "index/processes.h"

static void
note_phase (TsNonmoving *self, const TsEvent *event, TsTime end_of_log, guint *n_open)
{
  TsNonmovingPhase phase = ts_nonmoving_phase_of (event->kind);
  TsArray *intervals = &self->intervals[phase];
  guint n_before = n_open[phase];

  n_open[phase] = ts_nonmoving_open_after (n_before, event->kind);
  if (n_before == 0 && n_open[phase] > 0)
    *(TsNonmovingInterval *) ts_array_append (intervals, self->arena) =
        (TsNonmovingInterval){ end_of_log, event->time, 0, TRUE };
  else if (n_open[phase] < n_before && intervals->length > 0)
    {
      TsNonmovingInterval *interval = ts_array_at (intervals, intervals->length - 1);

      interval->end = event->time;
      interval->is_unfinished = FALSE;
      if (phase == TS_NONMOVING_MARK)
        interval->n_marked = (guint32) ts_event_get (event, "objects").number;
    }
}

/* A census is an event for each block size, in ascending order. */
static void
note_allocator (TsNonmoving *self, const TsEvent *event)
{
  gsize n_before = self->allocators.length;
  TsAllocator *allocator = ts_array_append (&self->allocators, self->arena);
  TsValue values[TS_MAX_FIELDS];
  TsNonmovingCensus *census;

  ts_event_read (event, values);
  *allocator = (TsAllocator){ (guint32) values[0].number, (guint32) values[1].number,
                              (guint32) values[2].number, (guint32) values[3].number };
  if (n_before == 0
      || ((TsAllocator *) ts_array_at (&self->allocators, n_before - 1))->block_bytes
             >= allocator->block_bytes)
    *(TsNonmovingCensus *) ts_array_append (&self->censuses, self->arena) =
        (TsNonmovingCensus){ event->time, 0, n_before, 0 };
  census = ts_array_at (&self->censuses, self->censuses.length - 1);
  census->n_allocators++;
  census->live_bytes += (double) allocator->block_bytes * allocator->live_blocks;
}

TsNonmoving *
ts_nonmoving_new (const TsSnapshot *snapshot, GCancellable *cancellable)
{
  g_autoptr (TsNonmoving) self = g_new (TsNonmoving, 1);
  g_autoptr (TsCursor) cursor = ts_cursor_new (
      snapshot, TS_RANGE_ALL,
      TS_KINDS (TS_EVENT_MARK_BEGIN, TS_EVENT_MARK_END, TS_EVENT_SYNC_BEGIN, TS_EVENT_SYNC_END,
                TS_EVENT_SWEEP_BEGIN, TS_EVENT_SWEEP_END, TS_EVENT_NONMOVING_CENSUS),
      TS_TIES_IN_FILE_ORDER);
  guint n_open[TS_N_NONMOVING_PHASES] = { 0 };

  *self = (TsNonmoving){ .arena = ts_arena_new (),
                         .censuses = TS_ARRAY_OF (TsNonmovingCensus),
                         .allocators = TS_ARRAY_OF (TsAllocator) };
  for (guint i = 0; i < TS_N_NONMOVING_PHASES; i++)
    self->intervals[i] = TS_ARRAY_OF (TsNonmovingInterval);
  for (const TsEvent *event; (event = ts_cursor_next (cursor)) != NULL;)
    if (g_cancellable_is_cancelled (cancellable))
      return NULL;
    else if (event->kind == TS_EVENT_NONMOVING_CENSUS)
      note_allocator (self, event);
    else
      note_phase (self, event, snapshot->span.end, n_open);
  return g_steal_pointer (&self);
}

void
ts_nonmoving_free (TsNonmoving *nonmoving)
{
  ts_arena_unref (nonmoving->arena);
  g_free (nonmoving);
}

static void
append_syncs (GArray *syncs, const TsSnapshot *snapshot)
{
  g_autoptr (TsNonmoving) nonmoving = ts_nonmoving_new (snapshot, NULL);

  for (gsize i = 0; i < nonmoving->intervals[TS_NONMOVING_SYNC].length; i++)
    {
      const TsNonmovingInterval *interval =
          ts_array_at (&nonmoving->intervals[TS_NONMOVING_SYNC], i);

      if (!interval->is_unfinished)
        g_array_append_vals (syncs, &(TsRange){ interval->start, interval->end }, 1);
    }
}

GArray *
ts_nonmoving_list_syncs (const TsSnapshot *snapshot)
{
  GArray *syncs = g_array_new (FALSE, FALSE, sizeof (TsRange));

  for (guint i = 0;
       ts_snapshot_has (snapshot, TS_EVENT_SYNC_END) && i < ts_snapshot_n_processes (snapshot); i++)
    {
      g_autoptr (TsSnapshot) process = ts_snapshot_get_process (snapshot, i);

      append_syncs (syncs, process);
    }
  g_array_sort (syncs, ts_compare_times);
  return syncs;
}
