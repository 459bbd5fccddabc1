/* The account says how much of the capabilities' time was not spent running, and the idle ledger
 * when and why. Each cause takes its part out of one of those pools, so none can take more than is
 * there, and no time is given twice. Until the last step, times are summed over capabilities. */
#include "analysis/gc/cap-account.h"
#include "findings/cause.h"

#define MIN_HAND_OFFS 8
#define OVERLOAD 0.1

typedef struct
{
  const TsEvidence *evidence;
  double shares[TS_N_SHARES];
  double costs[TS_N_CAUSES];
  double queueing;
} Split;

/* Moves up to @wanted from @pool to @cause. Returns what is still wanted. */
static double
claim (Split *self, TsCauseId cause, double *pool, double wanted)
{
  double taken = CLAMP (wanted, 0, *pool);

  *pool -= taken;
  self->costs[cause] += taken;
  return wanted - taken;
}

static double
part_of (double whole, TsTime part, TsTime total)
{
  return total > 0 ? whole * (double) part / (double) total : 0;
}

/* In a batch program that collects all the time, the long pauses are only part of that. */
static gboolean
long_pauses_stand_alone (const TsEvidence *evidence)
{
  const TsCollections *gc = &evidence->gc;

  return gc->felt.count > 0
         || (gc->notable.longest >= TS_LONG_PAUSE
             && (!ts_is_costly (evidence, gc->pauses.total, TS_HEAVY_GC)
                 || gc->requested.total > gc->pauses.total / 2
                 || gc->notable.longest > gc->pauses.total / 4 * 3));
}

static void
split_pauses (Split *self)
{
  const TsCollections *gc = &self->evidence->gc;
  TsTime total = gc->pauses.total + gc->idle.total + gc->censuses.total;
  double all = self->evidence->schedule.times.in_pauses;
  double pool = all;

  claim (self, TS_CAUSE_PROFILER, &pool, part_of (all, gc->censuses.total, total));
  claim (self, TS_CAUSE_IDLE_GC, &pool, part_of (all, gc->idle.total, total));
  if (long_pauses_stand_alone (self->evidence))
    claim (self, TS_CAUSE_LONG_PAUSE, &pool, part_of (all, gc->notable.total, total));
  claim (self, TS_CAUSE_GC_HEAVY, &pool, pool);
}

static void
split_syncs (Split *self)
{
  const TsCollections *gc = &self->evidence->gc;
  TsTime for_threads = gc->long_syncs.total + gc->slow_syncs.total;
  TsTime total = for_threads + gc->idle_syncs.total + gc->usual_syncs.total;
  double all = self->evidence->schedule.times.in_syncs;
  double pool = all;

  claim (self, TS_CAUSE_GC_SYNC, &pool, part_of (all, for_threads, total));
  claim (self, TS_CAUSE_PARALLEL_GC, &pool, part_of (all, gc->idle_syncs.total, total));
  claim (self, TS_CAUSE_GC_HEAVY, &pool, pool);
}

/* One long wait among short ones is a worker waiting for its input, and not contention. */
static gboolean
is_contention (const TsHandOffs *hand_offs)
{
  return hand_offs->waits.count >= MIN_HAND_OFFS
         && hand_offs->waits.longest <= hand_offs->waits.total / 2;
}

/* Idle time with no work. Threads that wait for one another have worked side by side, so their
 * time is taken from that of the stragglers first. */
static void
split_spare_time (Split *self)
{
  const TsSchedule *schedule = &self->evidence->schedule;
  const TsSparkUse *sparks = &self->evidence->sparks;
  const double *idle = schedule->times.idle;
  double serial = idle[TS_IDLE_SERIAL];
  double straggling = idle[TS_IDLE_STRAGGLING];
  const struct
  {
    TsCauseId cause;
    double wanted;
  } claims[] = {
    { TS_CAUSE_MVAR_HELD, schedule->convoys.idle },
    { TS_CAUSE_MVAR_CONTENTION,
      is_contention (&schedule->mvar) ? idle[TS_IDLE_FOR_MVAR] - schedule->convoys.idle : 0 },
    { TS_CAUSE_STM_WAITING, is_contention (&schedule->stm) ? idle[TS_IDLE_FOR_STM] : 0 },
    { sparks->fault, sparks->most_idle },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (claims); i++)
    if (claims[i].wanted > 0)
      claim (self, claims[i].cause, &serial,
             claim (self, claims[i].cause, &straggling, claims[i].wanted));
  /* Threads that start late also finish late, which only looks like uneven work. */
  if (idle[TS_IDLE_SLOW_START] >= OVERLOAD * (double) self->evidence->wall * schedule->n_caps)
    claim (self, TS_CAUSE_SHORT_OF_CORES, &straggling,
           idle[TS_IDLE_SLOW_START] * (schedule->n_caps - 1));
  self->costs[TS_CAUSE_BLACKHOLE] += idle[TS_IDLE_BLACK_HOLE];
  self->costs[TS_CAUSE_SERIAL_PHASE] += serial;
  self->costs[TS_CAUSE_IMBALANCE] += straggling;
}

/* Idle time while a thread was ready. Capabilities that only waited for that thread to start go
 * with its own. What is left was spent queueing behind another thread. */
static void
split_queued_time (Split *self)
{
  const TsSchedule *schedule = &self->evidence->schedule;
  const double *idle = schedule->times.idle;
  double pool = idle[TS_IDLE_QUEUED] + idle[TS_IDLE_BETWEEN];
  double starting = idle[TS_IDLE_SLOW_START] + idle[TS_IDLE_START_AFTER_MVAR]
                    + idle[TS_IDLE_START_AFTER_STM] + idle[TS_IDLE_START] + idle[TS_IDLE_BEFORE_GC];
  double scale =
      (MIN (starting, idle[TS_IDLE_QUEUED] - idle[TS_IDLE_BEHIND_HOG]) + idle[TS_IDLE_BETWEEN])
      / MAX (starting, 1);

  claim (self, TS_CAUSE_CAPABILITY_HOG, &pool, idle[TS_IDLE_BEHIND_HOG]);
  claim (self, TS_CAUSE_SHORT_OF_CORES, &pool, scale * idle[TS_IDLE_SLOW_START]);
  claim (self,
         is_contention (&schedule->mvar) ? TS_CAUSE_MVAR_CONTENTION : TS_CAUSE_THREAD_SWITCHING,
         &pool, scale * idle[TS_IDLE_START_AFTER_MVAR]);
  claim (self, is_contention (&schedule->stm) ? TS_CAUSE_STM_WAITING : TS_CAUSE_THREAD_SWITCHING,
         &pool, scale * idle[TS_IDLE_START_AFTER_STM]);
  claim (self, TS_CAUSE_THREAD_SWITCHING, &pool, scale * idle[TS_IDLE_START]);
  claim (self, TS_CAUSE_GC_HEAVY, &pool, scale * idle[TS_IDLE_BEFORE_GC]);
  /* A lone capability has no other to queue behind. */
  if (schedule->n_caps == 1)
    claim (self, TS_CAUSE_THREAD_SWITCHING, &pool, pool);
  self->queueing = pool;
  claim (self, TS_CAUSE_IMBALANCE, &pool, pool);
  self->costs[self->evidence->settings.has_parallel_gc ? TS_CAUSE_PARALLEL_GC
                                                       : TS_CAUSE_GC_HEAVY] +=
      idle[TS_IDLE_LINGERING];
}

static void
add_account (Split *self, const TsLane *lane)
{
  const TsScope *scope = self->evidence->scope;
  TsRange rest = { self->evidence->range.end, ts_scope_span (scope).end };
  TsPartTimes whole = ts_scope_sum_account (scope, lane);
  TsPartTimes after = ts_scope_sum_account (&(TsScope){ scope->snapshot, rest }, lane);

  self->shares[TS_SHARE_USED] += (double) whole.ns[TS_PART_RUNNING];
  self->shares[TS_SHARE_OTHER_THREADS] += (double) whole.ns[TS_PART_OTHER_THREADS];
  self->shares[TS_SHARE_DISABLED] += (double) whole.ns[TS_PART_DISABLED];
  self->shares[TS_SHARE_UNKNOWN] += (double) whole.ns[TS_PART_UNKNOWN];
  self->shares[self->evidence->gc.leaves_out_exit ? TS_SHARE_EXIT : TS_SHARE_UNKNOWN] +=
      (double) (ts_part_times_gc (&after) + after.ns[TS_PART_IDLE]);
}

/* Without scheduler events, a capability that does not collect only looks idle. */
static void
split_idle_time (Split *self)
{
  const double *idle = self->evidence->schedule.times.idle;

  if (!ts_need_is_met (TS_NEEDS_SCHEDULER_EVENTS, self->evidence->scope->snapshot))
    {
      self->shares[TS_SHARE_UNKNOWN] += idle[TS_IDLE_WAITING];
      return;
    }
  self->shares[TS_SHARE_WAITING] = idle[TS_IDLE_WAITING];
  self->shares[TS_SHARE_OTHER_THREADS] += idle[TS_IDLE_UNCHOSEN];
  split_spare_time (self);
  split_queued_time (self);
  /* A program that is deadlocked only seems to wait for the world. */
  claim (self, TS_CAUSE_DEADLOCK, &self->shares[TS_SHARE_WAITING],
         (double) self->evidence->schedule.deadlocks.total * self->evidence->schedule.n_caps);
}

/* Takes @time, as wall time, out of what is @left. */
static TsTime
take_wall_time (double time, guint n_caps, TsTime *left)
{
  TsTime taken = (TsTime) CLAMP (time / MAX (n_caps, 1), 0, (double) TS_TIME_MAX);

  taken = MIN (taken, *left);
  *left -= taken;
  return taken;
}

TsLosses
ts_losses_split (const TsEvidence *evidence)
{
  const TsScope *scope = evidence->scope;
  TsLosses losses = { .n_caps = ts_filter_count_caps (scope->filter, scope->snapshot),
                      .elapsed = evidence->wall };
  Split self = { evidence };
  TsTime left = losses.elapsed;

  for (guint i = 0; i < scope->snapshot->n_caps; i++)
    if (ts_filter_has_cap (scope->filter, scope->snapshot->lanes[i].cap))
      add_account (&self, &scope->snapshot->lanes[i]);
  split_pauses (&self);
  split_syncs (&self);
  split_idle_time (&self);
  for (guint share = 0; share < TS_N_SHARES; share++)
    losses.shares[share] = take_wall_time (self.shares[share], losses.n_caps, &left);
  if (losses.n_caps == 0)
    losses.shares[TS_SHARE_UNKNOWN] = take_wall_time ((double) TS_TIME_MAX, 1, &left);
  losses.lost = left;
  for (guint cause = 0; cause < TS_N_CAUSES; cause++)
    losses.costs[cause] = take_wall_time (self.costs[cause], losses.n_caps, &left);
  losses.costs[TS_CAUSE_UNEXPLAINED] = left;
  losses.queueing = take_wall_time (self.queueing, losses.n_caps, &(TsTime){ losses.lost });
  losses.lingering = take_wall_time (evidence->schedule.times.lingering_spare, losses.n_caps,
                                     &(TsTime){ losses.elapsed });
  return losses;
}
