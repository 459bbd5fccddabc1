/* The details of a thread, and of one of its runs or waits. All come from its history. */
#include "analysis/threads/thread-account.h"
#include "details/builder.h"
#include "format/event-text.h"

/* NULL if cancelled. */
static const TsThreadHistory *
read_history (TsDetailsBuilder *self, guint32 thread)
{
  const TsThreadHistory *known = self->request->history;

  self->details->history = known != NULL && known->id == thread
                               ? ts_thread_history_ref (known)
                               : ts_thread_history_new (self->threads, thread, self->cancellable);
  return self->details->history;
}

static TsItem
item_of (const TsThreadHistory *history, const TsThreadInterval *interval)
{
  return (TsItem){ interval->state == TS_THREAD_RUNNING ? TS_ITEM_RUN : TS_ITEM_WAIT,
                   interval->range, history->id, interval->cap };
}

static void
add_interval (TsDetailsBuilder *self, const char *label, const TsThreadHistory *history,
              const TsThreadInterval *interval)
{
  g_autofree char *text =
      g_strdup_printf (_ ("%s, for %s"), ts_thread_state_title (interval->state),
                       ts_format_duration (ts_range_length (interval->range)).text);

  if (ts_range_length (interval->range) > 0 && ts_thread_state_is_alive (interval->state))
    ts_details_add_item (self, label, text, item_of (history, interval));
}

/* The nearest interval that has a length, before or after the one at @place. A step below 0 wraps
 * round, which ends the loop. */
static TsThreadInterval
find_beside (const TsThreadHistory *history, gsize place, int step)
{
  for (gsize i = place + step; i < history->n_intervals; i += step)
    {
      TsThreadInterval interval = ts_thread_history_interval (history, i);

      if (ts_range_length (interval.range) > 0)
        return interval;
    }
  return (TsThreadInterval){ .state = TS_THREAD_UNSEEN };
}

static void
describe_run (TsDetailsBuilder *self, const TsThreadHistory *history, gsize place)
{
  TsThreadInterval run = ts_thread_history_interval (history, place);
  TsThreadInterval before = find_beside (history, place, -1);
  const TsLane *lane = ts_snapshot_find_lane (self->scope.snapshot, run.cap);
  g_autoptr (GString) reason = g_string_new (NULL);
  TsEvent stop;

  self->details->title = g_strdup_printf (_ ("Running on HEC %u"), run.cap);
  self->details->peers_title = _ ("Runs of this thread");
  ts_details_add_duration (self, _ ("Ran for"), ts_range_length (run.range));
  if (before.state == TS_THREAD_RUNNABLE)
    {
      TsTime gc = ts_thread_interval_gc (&before, self->stops, before.range);

      ts_details_add_duration (self, _ ("Had been runnable for"), ts_range_length (before.range));
      if (gc > 0)
        ts_details_add_duration (self, _ ("of which stopped by GC"), gc);
    }
  if (lane != NULL && ts_lane_find_event (lane, run.range.end, TS_EVENT_STOP_THREAD, &stop))
    ts_stop_status_append_text (stop.status, stop.info, reason);
  ts_details_add (self, TS_DETAILS_CAUSES, _ ("Why it stopped"), "%s",
                  reason->len > 0 ? reason->str : _ ("The log cannot tell"));
}

static void
describe_wait (TsDetailsBuilder *self, const TsThreadInterval *wait)
{
  TsTime gc = ts_thread_interval_gc (wait, self->stops, wait->range);

  self->details->title = g_strdup (ts_thread_state_title (wait->state));
  self->details->peers_title = _ ("Such waits of this thread");
  ts_details_add_duration (self, _ ("Lasted"), ts_range_length (wait->range));
  if (gc > 0)
    ts_details_add_duration (self, _ ("of which stopped by GC"), gc);
  if (wait->state == TS_THREAD_BLACK_HOLE)
    ts_details_add_thread (self, _ ("Owned by"), wait->owner, TS_NO_CAP);
  if (!ts_thread_state_is_blocked (wait->state))
    return;
  if (!wait->is_ended && wait->range.end >= self->scope.snapshot->span.end)
    ts_details_add (self, TS_DETAILS_CAUSES, _ ("Woken by"), "%s",
                    _ ("Still blocked when the log ends"));
  else
    ts_details_add_thread (self, _ ("Woken by"), wait->waker, wait->waker_cap);
}

void
ts_details_describe_interval (TsDetailsBuilder *self, TsItem item)
{
  const TsThreadHistory *history = read_history (self, item.thread);
  TsTime middle = item.range.start + ts_range_length (item.range) / 2;
  TsThreadInterval interval, beside;
  gsize place;

  if (history == NULL || !ts_range_contains (history->life, middle))
    return;
  place = ts_thread_history_find (history, middle);
  interval = ts_thread_history_interval (history, place);
  if (!ts_thread_state_is_alive (interval.state))
    return;
  self->details->item = item_of (history, &interval);
  ts_details_add_thread (self, _ ("Thread"), history->id, TS_NO_CAP);
  if (interval.state == TS_THREAD_RUNNING)
    describe_run (self, history, place);
  else
    describe_wait (self, &interval);
  beside = find_beside (history, place, -1);
  add_interval (self, _ ("Before"), history, &beside);
  beside = find_beside (history, place, 1);
  add_interval (self, _ ("After"), history, &beside);
  ts_details_add_range (self, interval.range);
  for (gsize i = 0; i < history->n_intervals; i++)
    {
      TsThreadInterval peer = ts_thread_history_interval (history, i);

      if (peer.state == interval.state && ts_range_length (peer.range) > 0)
        ts_details_offer_peer (self, item_of (history, &peer));
    }
}

static void
add_life (TsDetailsBuilder *self, const TsThreadHistory *history)
{
  TsTime parts[TS_N_THREAD_PARTS] = { 0 };
  TsThreadInterval longest_run = { 0 }, longest_wait = { 0 };
  TsTime life = 0;
  gint64 n_runs = 0;

  for (gsize i = 0; i < history->n_intervals; i++)
    {
      TsThreadInterval interval = ts_thread_history_interval (history, i);
      TsRange range = ts_range_clamp (interval.range, ts_scope_span (&self->scope));
      gboolean is_run = interval.state == TS_THREAD_RUNNING;
      TsThreadInterval *longest = is_run ? &longest_run : &longest_wait;
      TsTime gc;

      if (!ts_thread_state_is_alive (interval.state))
        continue;
      gc = ts_thread_interval_gc (&interval, self->stops, range);
      parts[interval.state] += ts_range_length (range) - gc;
      parts[TS_THREAD_STOPPED_BY_GC] += gc;
      life += ts_range_length (range);
      n_runs += is_run;
      if (ts_range_length (interval.range) > ts_range_length (longest->range))
        *longest = interval;
    }
  ts_details_add_duration (self, _ ("Lifetime"), life);
  for (guint part = 0; part < TS_N_THREAD_PARTS; part++)
    ts_details_add_part (self, ts_thread_part_title (part), parts[part], life);
  add_interval (self, _ ("Longest run"), history, &longest_run);
  add_interval (self, _ ("Longest wait"), history, &longest_wait);
  ts_details_add (self, TS_DETAILS_CAUSES, _ ("Runs"), "%s", ts_format_count (n_runs).text);
  ts_details_add (self, TS_DETAILS_CAUSES, _ ("Migrations"), "%s",
                  ts_format_count ((gint64) history->migrations.length).text);
}

void
ts_details_describe_thread (TsDetailsBuilder *self, TsItem item)
{
  const TsThread *thread = ts_threads_find (self->threads, item.thread);
  const TsThreadHistory *history = thread != NULL ? read_history (self, item.thread) : NULL;
  TsTime longest = 0;

  if (history == NULL)
    return;
  self->details->title = ts_threads_full_name (self->threads, item.thread);
  self->details->peers_title = _ ("Threads");
  add_life (self, history);
  ts_details_add_time (self, _ ("First seen"), history->life.start);
  ts_details_add_time (self,
                       thread->state == TS_THREAD_FINISHED ? _ ("Finished") : _ ("Still alive at"),
                       history->life.end);
  for (guint32 number = 1; number <= self->threads->table.length; number++)
    {
      const TsThread *peer = ts_threads_at (self->threads, number);
      TsTime end =
          peer->state == TS_THREAD_FINISHED ? peer->last_time : self->scope.snapshot->span.end;

      ts_details_offer_peer (self, ts_item_of_thread (peer->id));
      if (end - peer->first_time > longest)
        {
          longest = end - peer->first_time;
          self->details->peers[TS_PEER_LONGEST] = ts_item_of_thread (peer->id);
        }
    }
}
