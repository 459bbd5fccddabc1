/* The details of a stretch of one capability, or of all: either one interval of the account, or
 * the many that lie under a few pixels. */
#include "analysis/run/idle-time.h"
#include "analysis/threads/thread-totals.h"
#include "details/builder.h"
#include "render/timeline/cap-words.h"

#define MOST_THREADS 4

static TsPartInterval
find_interval (TsDetailsBuilder *self, const TsIdleTime *idle, const TsLane *lane, TsTime time)
{
  TsPartInterval interval = ts_cap_account_interval_at (self->scope.snapshot, lane, time);

  ts_idle_time_narrow (idle, lane->cap, time, &interval);
  interval.range = ts_range_clamp (interval.range, self->scope.snapshot->span);
  return interval;
}

static void
offer_peers (TsDetailsBuilder *self, const TsIdleTime *idle, const TsLane *lane, TsTimePart part)
{
  TsRange span = self->scope.snapshot->span;

  for (TsTime time = span.start;
       time < span.end && !g_cancellable_is_cancelled (self->cancellable);)
    {
      TsPartInterval peer = find_interval (self, idle, lane, time);

      if (peer.part == part)
        ts_details_offer_peer (self, (TsItem){ TS_ITEM_CAPABILITY, peer.range, 0, lane->cap });
      time = MAX (time + 1, peer.range.end);
    }
}

/* Adds the threads that spent longest in @state within @range. */
static void
add_threads (TsDetailsBuilder *self, const char *label, TsThreadState state, TsRange range,
             guint cap)
{
  g_autoptr (TsScope) scope = ts_details_narrow_scope (self, range, cap);
  g_autoptr (TsThreadTotals) totals = ts_thread_totals_new (scope, self->cancellable);
  struct
  {
    TsTime time;
    guint32 thread;
  } top[MOST_THREADS + 1] = { 0 };

  for (guint i = 0; totals != NULL && i < totals->positions->len; i++)
    {
      guint32 position = g_array_index (totals->positions, guint32, i);
      TsTime time = ts_thread_totals_get (totals, position, state, state);
      guint place = MOST_THREADS;

      for (; place > 0 && top[place - 1].time < time; place--)
        top[place] = top[place - 1];
      top[place].time = time;
      top[place].thread = ts_threads_at (self->threads, position + 1)->id;
    }
  for (guint i = 0; i < MOST_THREADS && top[i].time > 0; i++)
    {
      g_autofree char *name = ts_threads_full_name (self->threads, top[i].thread);
      g_autofree char *text =
          g_strdup_printf (_ ("%s, for %s"), name, ts_format_duration (top[i].time).text);

      ts_details_add_item (self, label, text, ts_item_of_thread (top[i].thread));
    }
}

/* Adds what the capability did at @time, if that was to run a thread or to collect. */
static void
add_neighbour (TsDetailsBuilder *self, const char *label, const TsLane *lane, TsTime time)
{
  TsStateInterval run = ts_state_series_interval_at (&lane->states, MAX (time, 0));
  const TsPause *pause = ts_stops_find_pause (self->stops, lane->cap, time);
  g_autofree char *name = NULL;
  g_autofree char *text = NULL;
  TsEvent event;

  if (run.state == TS_CAP_RUNNING
      && ts_lane_find_event (lane, run.range.start, TS_EVENT_RUN_THREAD, &event))
    {
      name = ts_threads_full_name (self->threads, event.thread);
      text = g_strdup_printf (_ ("Running %s"), name);
      ts_details_add_item (self, label, text,
                           (TsItem){ TS_ITEM_RUN,
                                     ts_range_clamp (run.range, self->scope.snapshot->span),
                                     event.thread, lane->cap });
    }
  else if (pause != NULL)
    {
      text = ts_pause_name (pause);
      ts_details_add_item (self, label, text, ts_item_of_pause (pause));
    }
}

static void
describe_interval (TsDetailsBuilder *self, const TsIdleTime *idle, const TsLane *lane,
                   TsPartInterval interval)
{
  self->details->item = (TsItem){ TS_ITEM_CAPABILITY, interval.range, 0, lane->cap };
  self->details->title =
      g_strdup_printf (_ ("HEC %u: %s"), lane->cap, ts_time_part_title (interval.part));
  self->details->peers_title = _ ("Such intervals of this capability");
  ts_details_add_duration (self, _ ("Lasted"), ts_range_length (interval.range));
  add_neighbour (self, _ ("Before"), lane, interval.range.start - 1);
  add_neighbour (self, _ ("After"), lane, interval.range.end);
  if (interval.part == TS_PART_IDLE_WITH_WORK)
    add_threads (self, _ ("Runnable"), TS_THREAD_RUNNABLE, interval.range, TS_NO_CAP);
  ts_details_add_range (self, interval.range);
  if (ts_details_may_be_slow (self))
    offer_peers (self, idle, lane, interval.part);
}

/* Its peers are the stretches of the same length on each side. */
static void
describe_mixture (TsDetailsBuilder *self, TsItem item)
{
  TsRange span = self->scope.snapshot->span;
  TsTime length = ts_range_length (item.range);
  TsItem *peers = self->details->peers;

  self->details->title =
      item.cap != TS_NO_CAP
          ? g_strdup_printf (_ ("HEC %u, in this %s"), item.cap, ts_format_duration (length).text)
          : g_strdup_printf (_ ("All capabilities, in this %s"), ts_format_duration (length).text);
  ts_details_add_account (self, item.range, item.cap);
  add_threads (self, _ ("Ran"), TS_THREAD_RUNNING, item.range, item.cap);
  ts_details_add_range (self, item.range);
  if (item.range.start > span.start)
    peers[TS_PEER_PREVIOUS] = (TsItem){
      item.kind, { MAX (span.start, item.range.start - length), item.range.start }, 0, item.cap
    };
  if (item.range.end < span.end)
    peers[TS_PEER_NEXT] = (TsItem){
      item.kind, { item.range.end, MIN (span.end, item.range.end + length) }, 0, item.cap
    };
}

void
ts_details_describe_capability (TsDetailsBuilder *self, TsItem item)
{
  const TsSnapshot *snapshot = self->scope.snapshot;
  const TsIdleTime *idle = ts_idle_time_get (snapshot, self->cancellable);
  const TsLane *lane = item.cap != TS_NO_CAP ? ts_snapshot_find_lane (snapshot, item.cap) : NULL;
  TsPartInterval interval = { 0 };

  item.range = ts_range_clamp (item.range, snapshot->span);
  if (idle == NULL || ts_range_length (item.range) == 0)
    return;
  ts_cap_account_prepare (snapshot);
  if (lane != NULL)
    interval = find_interval (self, idle, lane, item.range.start);
  if (lane != NULL && ts_range_equal (interval.range, item.range))
    describe_interval (self, idle, lane, interval);
  else
    describe_mixture (self, item);
}
