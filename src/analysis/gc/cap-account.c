#include "analysis/gc/cap-account.h"

#include <glib/gi18n-lib.h>

#include "base/hot.h"
#include "base/order.h"
#include "base/parallel.h"
#include "index/interruptions.h"

#define COLUMNS 128
#define STOPS_PER_SUBTOTAL 4
#define STOPS_PER_WORKER 16384
#define MOST_SUBTOTALS (1 << 19) /* of all lanes; beyond that they are further apart */

/* What the collector is doing, as one capability sees it. */
typedef enum
{
  NO_STOP,
  STARTING,
  FOLLOWING,
  LEADING,
  ALONE, /* the only capability, so nothing that it does in a collection is a wait */
  N_PHASES
} Phase;

/* The leader's time before and after the copying is work too: roots, sweeping, finalizers. */
static const guint8 part_of[TS_N_CAP_STATES][N_PHASES] = {
#define ALWAYS(part)                                                                               \
  {                                                                                                \
    part, part, part, part, part                                                                   \
  }
  [TS_CAP_RUNNING] = ALWAYS (TS_PART_RUNNING),
  [TS_CAP_GC_WORKING] = ALWAYS (TS_PART_GC_WORK),
  [TS_CAP_UNKNOWN] = ALWAYS (TS_PART_UNKNOWN),
  [TS_CAP_IDLE] = { [NO_STOP] = TS_PART_IDLE,
                    [STARTING] = TS_PART_GC_SYNC,
                    [FOLLOWING] = TS_PART_GC_WAIT,
                    [LEADING] = TS_PART_GC_WAIT,
                    [ALONE] = TS_PART_GC_WAIT },
  [TS_CAP_GC_WAITING] = { [NO_STOP] = TS_PART_GC_WAIT,
                          [STARTING] = TS_PART_GC_SYNC,
                          [FOLLOWING] = TS_PART_GC_WAIT,
                          [LEADING] = TS_PART_GC_WORK,
                          [ALONE] = TS_PART_GC_WORK },
  [TS_CAP_GC_IDLE] = { [NO_STOP] = TS_PART_GC_WAIT,
                       [STARTING] = TS_PART_GC_WAIT,
                       [FOLLOWING] = TS_PART_GC_WAIT,
                       [LEADING] = TS_PART_GC_WAIT,
                       [ALONE] = TS_PART_GC_WORK },
  [TS_CAP_GC_DONE] = { [NO_STOP] = TS_PART_GC_WAIT,
                       [STARTING] = TS_PART_GC_WAIT,
                       [FOLLOWING] = TS_PART_GC_WAIT,
                       [LEADING] = TS_PART_GC_WORK,
                       [ALONE] = TS_PART_GC_WORK },
};

/* Pieces of one lane, which are looked up many at a time. */
typedef struct
{
  const TsLane *lane;
  gboolean is_alone;
  TsPartTimes *sum; /* that the next piece goes to */
  guint n_pieces;
  TsTime edges[COLUMNS + 1];
  TsPartTimes *sums[COLUMNS]; /* NULL for time that is skipped */
  guint8 phases[COLUMNS];
  guint8 is_absent[COLUMNS];
} Pieces;

typedef struct
{
  const TsStops *stops;
  guint stride;       /* the stops from one subtotal to the next */
  GPtrArray *by_lane; /* TsPartTimes, from time 0 to the start of every stride */
  int n_begun;        /* lanes, while they are added up */
} Subtotals;

static inline TsTimePart
find_part (TsCapState state, Phase phase, gboolean is_absent)
{
  return is_absent && state == TS_CAP_IDLE ? TS_PART_DISABLED : part_of[state][phase];
}

static Phase
find_phase (const TsLane *lane, gboolean is_alone, const TsStop *stop)
{
  if (stop == NULL || stop->is_wait)
    return stop == NULL ? NO_STOP : STARTING;
  if (stop->leader != lane->cap)
    return FOLLOWING;
  return is_alone ? ALONE : LEADING;
}

static gboolean
is_alone (const TsSnapshot *snapshot, const TsLane *lane)
{
  return ts_snapshot_count_caps_of (snapshot, lane->process) == 1;
}

TsTimePart
ts_cap_account_part (const TsSnapshot *snapshot, const TsLane *lane, TsCapState state,
                     const TsStop *stop, gboolean is_absent)
{
  return find_part (state, find_phase (lane, is_alone (snapshot, lane), stop), is_absent);
}

static void
add_up (Pieces *self)
{
  TsCapTimes times[COLUMNS];

  ts_state_series_columns (&self->lane->states, self->edges, self->n_pieces, times);
  for (guint i = 0; i < self->n_pieces; i++)
    for (guint state = 0; self->sums[i] != NULL && state < TS_N_CAP_STATES; state++)
      self->sums[i]->ns[find_part (state, self->phases[i], self->is_absent[i])] +=
          times[i].ns[state];
  self->edges[0] = self->edges[self->n_pieces];
  self->n_pieces = 0;
}

static void
add_piece (TsRange piece, const TsStop *stop, gboolean is_absent, gpointer data)
{
  Pieces *self = data;

  self->sums[self->n_pieces] = self->sum;
  self->is_absent[self->n_pieces] = is_absent;
  self->phases[self->n_pieces++] = find_phase (self->lane, self->is_alone, stop);
  self->edges[self->n_pieces] = piece.end;
  if (self->n_pieces == COLUMNS)
    add_up (self);
}

/* Where a walk through a lane's stops and absences has got to. */
typedef struct
{
  const GArray *stops;
  const GArray *absences; /* TsRange */
  guint n_begun;          /* stops */
} Walk;

/* The piece that holds @time. */
static inline TsRange
find_piece (Walk *walk, TsTime time, const TsStop **stop, gboolean *is_absent)
{
  const TsStop *stops = (const TsStop *) walk->stops->data;
  const TsRange *absences = (const TsRange *) walk->absences->data;
  guint n_begun = walk->n_begun = ts_stops_count_before (walk->stops, time + 1, walk->n_begun);
  gsize n_left = ts_count_earlier (absences, walk->absences->len, sizeof *absences, time + 1);
  TsRange piece = { n_begun > 0 ? stops[n_begun - 1].range.end : 0,
                    n_begun < walk->stops->len ? stops[n_begun].range.start : G_MAXINT64 };
  TsRange presence = { n_left > 0 ? absences[n_left - 1].end : 0,
                       n_left < walk->absences->len ? absences[n_left].start : G_MAXINT64 };

  *stop = time < piece.start && n_begun > 0 ? &stops[n_begun - 1] : NULL;
  *is_absent = time < presence.start && n_left > 0;
  return ts_range_clamp (*stop != NULL ? (*stop)->range : piece,
                         *is_absent ? absences[n_left - 1] : presence);
}

static inline void
walk_through (Walk *walk, TsRange range, TsPieceFunc visit, gpointer data)
{
  for (TsTime time = range.start, end; time < range.end; time = end)
    {
      const TsStop *stop;
      gboolean is_absent;
      TsRange piece = find_piece (walk, time, &stop, &is_absent);

      end = MIN (piece.end, range.end);
      visit ((TsRange){ time, end }, stop, is_absent, data);
    }
}

void
ts_cap_account_split (const TsSnapshot *snapshot, const TsLane *lane, const GArray *stops,
                      TsRange range, TsPieceFunc visit, gpointer data)
{
  walk_through (&(Walk){ stops, ts_lane_get_absences (snapshot, lane) }, range, visit, data);
}

TsPartTimes
ts_cap_account_sum (const TsSnapshot *snapshot, const TsLane *lane, const GArray *stops,
                    const GArray *absences, TsRange range)
{
  TsPartTimes sum = { { 0 } };
  Pieces pieces = { lane, is_alone (snapshot, lane), &sum, .edges = { range.start } };

  walk_through (&(Walk){ stops, absences }, range, add_piece, &pieces);
  add_up (&pieces);
  return sum;
}

static TsTime
subtotal_time (const GArray *stops, gsize n_stops)
{
  return n_stops > 0 ? g_array_index (stops, TsStop, n_stops).range.start : 0;
}

static inline void
add_parts (TsPartTimes *sum, const TsPartTimes *more, TsTime sign)
{
  for (guint part = 0; part < TS_N_PARTS; part++)
    sum->ns[part] += sign * more->ns[part];
}

static gpointer
add_up_lanes (gpointer data)
{
  Subtotals *all = data;
  const TsSnapshot *snapshot = all->stops->snapshot;

  for (guint next; (next = g_atomic_int_add (&all->n_begun, 1)) < snapshot->n_caps;)
    {
      const TsLane *lane = &snapshot->lanes[next];
      const GArray *stops = ts_stops_of (all->stops, lane->cap);
      TsPartTimes *sums = g_new0 (TsPartTimes, stops->len / all->stride + 1);
      Walk walk = { stops, ts_lane_get_absences (snapshot, lane) };
      Pieces pieces = { lane, is_alone (snapshot, lane) };

      for (gsize i = 1; i * all->stride < stops->len; i++)
        {
          pieces.sum = &sums[i];
          walk_through (&walk,
                        (TsRange){ subtotal_time (stops, (i - 1) * all->stride),
                                   subtotal_time (stops, i * all->stride) },
                        add_piece, &pieces);
        }
      add_up (&pieces);
      for (gsize i = 1; i * all->stride < stops->len; i++)
        add_parts (&sums[i], &sums[i - 1], 1);
      all->by_lane->pdata[next] = sums;
    }
  return NULL;
}

static gpointer
make_subtotals (gconstpointer source, GCancellable *cancellable)
{
  const TsSnapshot *snapshot = source;
  Subtotals *all = g_new (Subtotals, 1);
  gsize n_stops = 0;

  *all = (Subtotals){ ts_stops_get (snapshot), 0, g_ptr_array_new_with_free_func (g_free) };
  for (guint i = 0; i < snapshot->n_caps; i++)
    n_stops += ts_stops_of (all->stops, snapshot->lanes[i].cap)->len;
  all->stride = MAX (STOPS_PER_SUBTOTAL, n_stops / MOST_SUBTOTALS);
  g_ptr_array_set_size (all->by_lane, (int) snapshot->n_caps);
  ts_run_in_parallel ("account", MIN (snapshot->n_caps, n_stops / STOPS_PER_WORKER), add_up_lanes,
                      all);
  return all;
}

static void
subtotals_free (gpointer subtotals)
{
  g_ptr_array_unref (((Subtotals *) subtotals)->by_lane);
  g_free (subtotals);
}

static const TsDerived subtotals_kind = { make_subtotals, subtotals_free };

void
ts_cap_account_prepare (const TsSnapshot *snapshot)
{
  ts_run_get (snapshot->run, &subtotals_kind, snapshot, NULL);
}

static Walk
begin_walk (const TsSnapshot *snapshot, const TsLane *lane, const Subtotals *subtotals)
{
  static const GArray none;

  return (Walk){ subtotals != NULL ? ts_stops_of (subtotals->stops, lane->cap) : &none,
                 ts_lane_get_absences (snapshot, lane) };
}

/* The total at an edge is that at the edge before, or a later subtotal, and the pieces since. */
TS_HOT static void
sum_until_edges (const TsSnapshot *snapshot, const TsLane *lane, const TsTime *edges, guint n_edges,
                 TsPartTimes *totals)
{
  const Subtotals *subtotals = ts_run_peek (snapshot->run, &subtotals_kind);
  const TsPartTimes *kept =
      subtotals != NULL ? subtotals->by_lane->pdata[lane - snapshot->lanes] : NULL;
  g_autofree guint8 *has_jumped = g_new0 (guint8, n_edges);
  Walk walk = begin_walk (snapshot, lane, subtotals);
  Pieces pieces = { lane, is_alone (snapshot, lane) };
  guint n_begun = 0;

  for (guint i = 0; i < n_edges; i++)
    {
      TsTime time = pieces.edges[pieces.n_pieces];
      guint last = (n_begun = ts_stops_count_before (walk.stops, edges[i], n_begun)) - 1;

      totals[i] = (TsPartTimes){ { 0 } };
      if (kept != NULL && n_begun > 0
          && subtotal_time (walk.stops, last - last % subtotals->stride) > time)
        {
          walk.n_begun = last - last % subtotals->stride;
          time = subtotal_time (walk.stops, walk.n_begun);
          totals[i] = kept[last / subtotals->stride];
          has_jumped[i] = TRUE;
          pieces.sum = NULL;
          add_piece ((TsRange){ time, time }, NULL, FALSE, &pieces);
        }
      pieces.sum = &totals[i];
      walk_through (&walk, (TsRange){ time, edges[i] }, add_piece, &pieces);
    }
  add_up (&pieces);
  for (guint i = 1; i < n_edges; i++)
    add_parts (&totals[i], &totals[i - 1], !has_jumped[i]);
}

void
ts_cap_account_columns (const TsScope *scope, const TsLane *lane, const TsTime *edges,
                        guint n_columns, TsPartTimes *columns)
{
  gboolean is_filtered = ts_filter_limits_threads (scope->filter);
  g_autofree TsPartTimes *totals = g_new (TsPartTimes, n_columns + 1);
  g_autofree TsCapTimes *chosen = g_new (TsCapTimes, is_filtered ? n_columns : 0);

  sum_until_edges (scope->snapshot, lane, edges, n_columns + 1, totals);
  if (is_filtered)
    ts_state_series_columns (ts_filter_running (scope->filter, lane), edges, n_columns, chosen);
  for (guint i = 0; i < n_columns; i++)
    {
      TsTime *ns = columns[i].ns;

      columns[i] = totals[i + 1];
      add_parts (&columns[i], &totals[i], -1);
      if (is_filtered)
        ns[TS_PART_OTHER_THREADS] = MAX (0, ns[TS_PART_RUNNING] - chosen[i].ns[TS_CAP_RUNNING]);
      ns[TS_PART_RUNNING] -= ns[TS_PART_OTHER_THREADS];
    }
}

TsPartInterval
ts_cap_account_interval_at (const TsSnapshot *snapshot, const TsLane *lane, TsTime time)
{
  TsStateInterval own = ts_state_series_interval_at (&lane->states, time);
  Walk walk = begin_walk (snapshot, lane, ts_run_peek (snapshot->run, &subtotals_kind));
  const TsStop *stop;
  gboolean is_absent;
  TsRange piece = find_piece (&walk, time, &stop, &is_absent);
  gboolean is_cut = own.state != TS_CAP_RUNNING && own.state != TS_CAP_UNKNOWN;

  return (TsPartInterval){ is_cut ? ts_range_clamp (piece, own.range) : own.range,
                           ts_cap_account_part (snapshot, lane, own.state, stop, is_absent) };
}

TsPartTimes
ts_scope_sum_account (const TsScope *scope, const TsLane *lane)
{
  TsRange span = ts_scope_span (scope);
  TsPartTimes times;

  ts_cap_account_prepare (scope->snapshot);
  ts_cap_account_columns (scope, lane, (TsTime[]){ span.start, span.end }, 1, &times);
  return times;
}

static const struct
{
  const char *key;
  const char *title;
} names[TS_N_PARTS] = {
  [TS_PART_RUNNING] = { "running", N_ ("Running") },
  [TS_PART_OTHER_THREADS] = { "other_threads", N_ ("Running other threads") },
  [TS_PART_GC_WORK] = { "gc_work", N_ ("GC work") },
  [TS_PART_GC_WAIT] = { "gc_wait", N_ ("Waiting in GC") },
  [TS_PART_GC_SYNC] = { "gc_sync", N_ ("Waiting for GC to start") },
  [TS_PART_IDLE_WITH_WORK] = { "idle_with_work", N_ ("Idle while work waits") },
  [TS_PART_IDLE] = { "idle", N_ ("Idle") },
  [TS_PART_DISABLED] = { "disabled", N_ ("Disabled") },
  [TS_PART_UNKNOWN] = { "unknown", N_ ("Unknown") },
};

const char *
ts_time_part_key (TsTimePart part)
{
  return names[part].key;
}

const char *
ts_time_part_title (TsTimePart part)
{
  return _ (names[part].title);
}
