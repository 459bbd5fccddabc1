#include "live/history.h"

/* Input that comes during a trim is queued for it. Past this much, indexing waits for the trim, to
 * bound memory. */
#define MOST_LOGGED ((guint64) 64 << 20)

/* No event in the first @bytes is later than @time. */
typedef struct
{
  TsTime time;
  guint64 bytes;
} Mark;

TsHistory *
ts_history_new (TsKeep keep)
{
  TsHistory *history = g_new0 (TsHistory, 1);

  history->trace = ts_trace_new (NULL, 0);
  history->keep = keep;
  history->marks = g_array_new (FALSE, FALSE, sizeof (Mark));
  history->totals = ts_totals_new ();
  return history;
}

void
ts_history_free (TsHistory *history)
{
  g_clear_pointer (&history->trim, ts_trim_cancel);
  ts_trace_free (history->trace);
  g_array_unref (history->marks);
  ts_totals_free (history->totals);
  g_free (history);
}

static void
swap (TsHistory *history)
{
  TsTrace *trimmed = ts_trim_finish (g_steal_pointer (&history->trim));

  ts_trace_free (history->trace);
  history->trace = trimmed;
  history->n_trims++;
}

/* The oldest time that the limits allow, or 0 while no trim is due. */
static TsTime
choose_oldest_time (const TsHistory *history)
{
  const Mark *marks = (const Mark *) history->marks->data;
  TsKeep keep = history->keep;
  TsTime oldest_time = 0;

  if (keep.time > 0 && history->newest - history->trace->oldest_time > keep.time + keep.time / 2)
    oldest_time = history->newest - keep.time;
  if (keep.bytes > 0 && history->marks->len > 0
      && history->bytes - marks[0].bytes > keep.bytes + keep.bytes / 2)
    for (guint i = 0; i < history->marks->len && history->bytes - marks[i].bytes >= keep.bytes; i++)
      oldest_time = MAX (oldest_time, marks[i].time);
  oldest_time = MAX (oldest_time, history->dropped_until);
  return oldest_time > history->trace->oldest_time ? oldest_time : 0;
}

static void
forget_before (TsHistory *history, TsTime oldest_time)
{
  guint n_old = 0;

  while (n_old + 1 < history->marks->len
         && g_array_index (history->marks, Mark, n_old + 1).time <= oldest_time)
    n_old++;
  g_array_remove_range (history->marks, 0, n_old);
}

static void
trim_if_due (TsHistory *history)
{
  TsTime oldest_time = history->trim == NULL ? choose_oldest_time (history) : 0;
  g_autoptr (TsSnapshot) snapshot = NULL;

  if (oldest_time == 0)
    return;
  ts_loader_place_late_events (history->trace->loader);
  snapshot = ts_loader_snapshot (history->trace->loader);
  ts_totals_prepare_drop (history->totals, snapshot, oldest_time);
  history->trim = ts_trim_start (history->trace, snapshot, oldest_time);
  history->trimmed_until = oldest_time;
  history->bytes_at_trim = history->bytes;
  forget_before (history, oldest_time);
}

void
ts_history_apply (TsHistory *history, const TsCall *call)
{
  ts_trace_apply (history->trace, call);
  history->n_late_blocks += call->type == TS_CALL_BLOCK && call->block.cap != TS_NO_CAP
                            && call->block.opened < history->trimmed_until;
  if (call->type == TS_CALL_BLOCK_END)
    history->newest = MAX (history->newest, call->block.flushed);
  if (history->keep.time == 0 && history->keep.bytes == 0 && history->dropped_until == 0)
    return;

  history->bytes += call->type == TS_CALL_BLOCK ? TS_BLOCK_MARKER_SIZE : call->run.size;
  if (history->trim != NULL)
    ts_trim_log (history->trim, call);
  if (history->trim != NULL && history->bytes - history->bytes_at_trim > MOST_LOGGED)
    swap (history);
  /* Between blocks, settling is least likely to make an event late. */
  if (call->type == TS_CALL_BLOCK_END)
    {
      g_array_append_vals (history->marks, &(Mark){ history->newest, history->bytes }, 1);
      trim_if_due (history);
    }
}

void
ts_history_note_missing (TsHistory *history, TsTime time)
{
  history->dropped_until = MAX (history->dropped_until, time);
  history->totals->missing_until = history->dropped_until;
}

gboolean
ts_history_poll (TsHistory *history)
{
  if (history->trim == NULL || !ts_trim_is_ready (history->trim))
    return FALSE;
  swap (history);
  return TRUE;
}

void
ts_history_complete (TsHistory *history)
{
  if (history->trim != NULL)
    swap (history);
  trim_if_due (history);
  if (history->trim != NULL)
    swap (history);
}
