#include "analysis/gc/stops.h"

#include "analysis/gc/nonmoving.h"
#include "analysis/gc/pauses.h"
#include "base/order.h"

/* After a pause, the runtime's managers take a while to get a core and a capability, and longer if
 * much has piled up. "Just after" is a tenth of the pause, within these bounds. */
#define SHORTEST_DELAY (500 * TS_US)
#define LONGEST_DELAY (20 * TS_MS)

static void
add_unsorted (GArray *all, TsRange range, guint16 leader, gboolean is_wait)
{
  if (ts_range_length (range) > 0)
    g_array_append_vals (all, &(TsStop){ range, .leader = leader, .is_wait = is_wait }, 1);
}

static GArray *
gather (const TsSnapshot *snapshot)
{
  g_autoptr (GArray) syncs = ts_nonmoving_list_syncs (snapshot);
  GArray *all = g_array_new (FALSE, FALSE, sizeof (TsStop));

  for (guint i = 0; i < syncs->len; i++)
    add_unsorted (all, g_array_index (syncs, TsRange, i), TS_NO_CAP, FALSE);
  for (const TsLane *lane = snapshot->lanes; lane <= snapshot->lanes + snapshot->n_caps; lane++)
    for (gsize i = 0; i < lane->pauses.length; i++)
      {
        const TsPause *pause = ts_array_at (&lane->pauses, i);

        if (!ts_snapshot_is_collection (snapshot, pause))
          continue;
        add_unsorted (all, (TsRange){ ts_pause_with_wait (pause).start, pause->range.start },
                      pause->cap, TRUE);
        add_unsorted (all, pause->range, pause->cap, FALSE);
      }
  g_array_sort (all, ts_compare_times);
  return all;
}

/* Appends what is left of @stop after those in @list. */
static void
append (GArray *list, TsStop stop)
{
  TsStop last = list->len > 0 ? g_array_index (list, TsStop, list->len - 1)
                              : (TsStop){ .latest_deadline = TS_TIME_NONE };
  TsTime length;

  stop.range.start = MAX (stop.range.start, last.range.end);
  if ((length = ts_range_length (stop.range)) <= 0)
    return;
  stop.before = last.before + ts_range_length (last.range);
  stop.deadline = stop.is_wait ? TS_TIME_NONE
                               : stop.range.start - stop.before
                                     + CLAMP (length / 10, SHORTEST_DELAY, LONGEST_DELAY);
  stop.latest_deadline = MAX (last.latest_deadline, stop.deadline);
  g_array_append_val (list, stop);
}

/* Where two overlap, the time goes to a pause before a wait, and else to the one that began first.
 */
static GArray *
list_stops (const TsSnapshot *snapshot)
{
  g_autoptr (GArray) all = gather (snapshot);
  GArray *list = g_array_sized_new (FALSE, FALSE, sizeof (TsStop), all->len);
  TsStop wait = { 0 };

  for (guint i = 0; i < all->len; i++)
    {
      TsStop stop = g_array_index (all, TsStop, i);
      TsStop so_far = wait;

      so_far.range.end = MIN (wait.range.end, stop.range.start);
      append (list, so_far);
      if (!stop.is_wait)
        append (list, stop);
      else if (stop.range.end > wait.range.end)
        wait = stop;
    }
  append (list, wait);
  return list;
}

static gpointer
make (gconstpointer snapshot, GCancellable *cancellable)
{
  TsStops *stops = g_new (TsStops, 1);

  *stops = (TsStops){ ts_snapshot_without_perf (snapshot),
                      g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref) };
  for (guint i = 0; i < ts_snapshot_n_processes (snapshot); i++)
    {
      g_autoptr (TsSnapshot) process = ts_snapshot_get_process (snapshot, i);

      g_ptr_array_add (stops->lists, list_stops (process));
    }
  return stops;
}

static void
stops_free (gpointer stops)
{
  g_ptr_array_unref (((TsStops *) stops)->lists);
  g_free (stops);
}

static const TsDerived kind = { make, stops_free };

const TsStops *
ts_stops_get (const TsSnapshot *snapshot)
{
  return ts_run_get (snapshot->run, &kind, snapshot, NULL);
}

const TsStops *
ts_stops_peek (const TsSnapshot *snapshot)
{
  return ts_run_peek (snapshot->run, &kind);
}

guint
ts_stops_count_before (const GArray *list, TsTime time, guint hint)
{
  const TsStop *stops = (const TsStop *) list->data;

  for (guint count = hint; count <= list->len && count < hint + 4; count++)
    if ((count == 0 || stops[count - 1].range.start < time)
        && (count == list->len || stops[count].range.start >= time))
      return count;
  return ts_count_earlier (stops, list->len, sizeof *stops, time);
}

const TsPause *
ts_stops_find_pause (const TsStops *stops, guint cap, TsTime time)
{
  const GArray *list = ts_stops_of (stops, cap);
  guint count = ts_stops_count_before (list, time + 1, 0);
  const TsStop *stop = count > 0 ? &g_array_index (list, TsStop, count - 1) : NULL;
  const TsLane *lane = stop != NULL && time < stop->range.end
                           ? ts_snapshot_find_lane (stops->snapshot, stop->leader)
                           : NULL;
  gsize place = lane != NULL ? ts_array_count_before (&lane->pauses, time + 1, 0) : 0;
  const TsPause *pause;

  if (lane == NULL || (stop->is_wait ? place == lane->pauses.length : place-- == 0))
    return NULL;
  pause = ts_array_at (&lane->pauses, place);
  return ts_range_contains (ts_pause_with_wait (pause), time) ? pause : NULL;
}

TsRange
ts_stops_find_piece (const GArray *list, TsTime time)
{
  const TsStop *stops = (const TsStop *) list->data;
  guint count = ts_stops_count_before (list, time + 1, 0);

  if (count > 0 && time < stops[count - 1].range.end)
    return stops[count - 1].range;
  return (TsRange){ count > 0 ? stops[count - 1].range.end : 0,
                    count < list->len ? stops[count].range.start : TS_TIME_MAX };
}

TsTime
ts_stops_sum_recent_pauses (const GArray *list, TsTime time, TsRange range, guint *hint)
{
  TsTime now = time - ts_stops_sum_until (list, time, hint);
  TsTime sum = 0;

  for (guint i = *hint; i > 0; i--)
    {
      const TsStop *stop = &g_array_index (list, TsStop, i - 1);

      if (stop->latest_deadline < now || stop->range.end <= range.start)
        break;
      if (stop->deadline >= now)
        sum += ts_range_length (ts_range_clamp (stop->range, range));
    }
  return sum;
}

static TsTime
find_horizon (const GArray *list, TsTime time)
{
  const TsStop *stops = (const TsStop *) list->data;
  guint count = ts_stops_count_before (list, time, 0);
  TsTime deadline = count > 0 ? stops[count - 1].latest_deadline : TS_TIME_NONE;

  if (deadline == TS_TIME_NONE)
    return time;
  while (count < list->len && stops[count].range.start - stops[count].before <= deadline)
    count++;
  return MIN (deadline + stops[count - 1].before + ts_range_length (stops[count - 1].range) + 1,
              TS_TIME_MAX);
}

TsTime
ts_stops_find_horizon (const TsStops *stops, TsTime time)
{
  TsTime horizon = time;

  for (guint i = 0; i < stops->lists->len; i++)
    {
      TsTime own = find_horizon (stops->lists->pdata[i], time);

      horizon = MAX (horizon, own);
    }
  return horizon;
}
