#include <glib/gi18n-lib.h>

#include "findings/rules.h"

#define MIN_HAND_OFFS 8
#define MIN_LATE 3
#define IDLE_SHARE 0.25

TsVerdict
ts_rule_deadlock (const TsRuleInput *input)
{
  const TsTally *stalls = &input->schedule.deadlocks;
  g_autofree char *name = NULL;

  if (stalls->longest == 0)
    return TS_QUIET;
  name = ts_threads_full_name (input->threads, stalls->thread);
  return (TsVerdict){
    { "deadlock",
      TS_SEVERITY_WARNING,
      g_strdup (_ ("Threads were blocked with nothing left to wake them")),
      g_strdup_printf (_ ("The program stood still for %s, until a major collection "
                          "released %s, which no thread had woken. "
                          "That is how the runtime throws BlockedIndefinitelyOnMVar "
                          "or BlockedIndefinitelyOnSTM. It released %u of the program’s threads."),
                       ts_format_duration (stalls->longest).text, name,
                       input->schedule.n_deadlocked),
      g_strdup (_ ("Take locks in the same order everywhere, or replace them with "
                   "one STM transaction. Use withMVar or "
                   "“finally”, so that an exception cannot leave an MVar empty.")),
      stalls->total,
      stalls->worst,
      stalls->thread,
      { "hec", "threads" },
      .figure =
          g_strdup_printf (_ ("Stood still for %s"), ts_format_duration (stalls->longest).text),
      .action = g_strdup (_ ("Take locks in one order, or use STM")) },
    TS_TIME_MAX,
    TRUE
  };
}

TsVerdict
ts_rule_blackhole (const TsRuleInput *input)
{
  const TsSchedule *schedule = &input->schedule;
  TsTime cost = ts_rule_idle_cost (input, schedule->black_hole_time);
  g_autofree char *name = NULL;

  if (!ts_rule_is_costly (input, schedule->black_hole_time, IDLE_SHARE))
    return TS_QUIET;
  name = ts_threads_full_name (input->threads, schedule->black_holes.thread);
  return (TsVerdict){
    { "blackhole",
      TS_SEVERITY_WARNING,
      g_strdup (_ ("Threads wait for a thunk that another is evaluating")),
      g_strdup_printf (
          _ ("For %s, capabilities were idle while threads were blocked on black holes. "
             "That happened %s. The worst wait lasted %s, for a thunk that %s was evaluating."),
          ts_rule_format_part (input, schedule->black_hole_time).text,
          ts_rule_format_times (schedule->black_holes.count).text,
          ts_format_duration (ts_range_length (schedule->black_holes.worst)).text, name),
      g_strdup (_ ("Only one thread can evaluate a shared lazy value. Split it into parts that can "
                   "be evaluated in parallel, or "
                   "force it before sharing it: use “evaluate”, “$!” or atomicModifyIORef'.")),
      cost,
      schedule->black_holes.worst,
      schedule->black_holes.thread,
      { "hec", "threads" },
      .figure = g_strdup_printf (_ ("Capabilities were idle for %s"),
                                 ts_rule_format_part (input, schedule->black_hole_time).text),
      .action = g_strdup (_ ("Force the value before sharing it")) },
    cost,
    TRUE
  };
}

static TsVerdict
hand_offs_verdict (const TsRuleInput *input, const TsHandOffs *hand_offs, const char *id,
                   const char *title, const char *state, const char *lock_action,
                   const char *lock_advice)
{
  const TsTally *waits = &hand_offs->waits;
  gboolean takes_turns = hand_offs->taking_turns > waits->total / 2;
  TsTime time = MIN (waits->total, input->schedule.underused);
  TsTime cost = ts_rule_idle_cost (input, time);
  g_autofree char *waiter = NULL;
  g_autofree char *waker = NULL;

  if (waits->count < MIN_HAND_OFFS || waits->longest * 2 > waits->total
      || !ts_rule_is_costly (input, time, IDLE_SHARE))
    return TS_QUIET;
  waiter = ts_threads_full_name (input->threads, waits->thread);
  waker = ts_threads_full_name (input->threads, hand_offs->waker);
  return (TsVerdict){
    { id,
      TS_SEVERITY_WARNING,
      g_strdup (title),
      g_strdup_printf (_ ("For %s, capabilities were idle while threads were %s, waiting for one "
                          "that was running. "
                          "That happened %s times. At worst, %s waited %s for %s."),
                       ts_rule_format_part (input, time).text, state,
                       ts_format_count (waits->count).text, waiter,
                       ts_format_duration (ts_range_length (waits->worst)).text, waker),
      takes_turns
          ? g_strdup (lock_advice)
          : g_strdup_printf (
              _ ("The waiting threads are starved by %s. Run several such producers, or move work "
                 "from it to its "
                 "consumers, by handing over their input rather than the finished result."),
              waker),
      cost,
      waits->worst,
      waits->thread,
      { "hec", "threads" },
      .figure = g_strdup_printf (_ ("Capabilities were idle for %s"),
                                 ts_rule_format_part (input, time).text),
      .action = g_strdup (takes_turns ? lock_action
                                      : _ ("Run more producers, or give them less to do")) },
    cost,
    TRUE
  };
}

TsVerdict
ts_rule_mvar_contention (const TsRuleInput *input)
{
  return hand_offs_verdict (input, &input->schedule.mvar, "mvar-contention",
                            _ ("Threads queue for an MVar"), _ ("blocked on an MVar"),
                            _ ("Do the work before taking the MVar"),
                            _ ("The threads take turns. Compute the result before taking the MVar "
                               "and hold it only to store that, or split the "
                               "state over several MVars. For a counter, use atomicModifyIORef'."));
}

TsVerdict
ts_rule_mvar_held (const TsRuleInput *input)
{
  const TsTally *holds = &input->schedule.convoys.holds;
  const TsConvoy *worst = &input->schedule.convoys.worst;
  TsTime cost = MIN (holds->total, input->wall);
  g_autofree char *holder = NULL;
  g_autofree char *first = NULL;
  g_autofree char *last = NULL;

  if (holds->count == 0)
    return TS_QUIET;
  holder = ts_threads_full_name (input->threads, worst->holder);
  first = ts_threads_full_name (input->threads, worst->first);
  last = ts_threads_full_name (input->threads, worst->last);
  return (TsVerdict){
    { "mvar-held",
      TS_SEVERITY_WARNING,
      g_strdup (_ ("Threads pile up behind an MVar that is held too long")),
      g_strdup_printf (_ ("While %s worked for %s, %s threads queued for an MVar. It then woke %s, "
                          "which had waited %s, and each woke the next, up to %s. Such a queue "
                          "formed %s."),
                       holder, ts_format_duration (holds->longest).text,
                       ts_format_count (worst->n_waiters).text, first,
                       ts_format_duration (worst->first_wait).text, last,
                       ts_rule_format_times (holds->count).text),
      g_strdup_printf (_ ("Shorten what %s does while it holds the MVar: work on a copy and take "
                          "the MVar only to store the result, or release it between small steps. "
                          "Threads that only read can use an IORef or a TVar instead."),
                       holder),
      cost,
      holds->worst,
      holds->thread,
      { "hec", "threads" },
      .figure = g_strdup_printf (_ ("%s threads queued while one worked for %s"),
                                 ts_format_count (worst->n_waiters).text,
                                 ts_format_duration (holds->longest).text),
      .action = g_strdup (_ ("Hold the MVar only to store the result")) },
    cost,
    cost >= input->schedule.underused / 2
  };
}

TsVerdict
ts_rule_stm_waiting (const TsRuleInput *input)
{
  return hand_offs_verdict (input, &input->schedule.stm, "stm-waiting",
                            _ ("Threads wait in STM retry"), _ ("blocked in retry"),
                            _ ("Do the work before taking the lock"),
                            _ ("The threads take turns. Do the work before taking the TMVar or "
                               "other lock, split the state over several TVars, "
                               "or give a bounded queue more room."));
}

TsVerdict
ts_rule_scheduler_latency (const TsRuleInput *input)
{
  const TsSchedule *schedule = &input->schedule;
  gboolean is_timed = schedule->late_timed.count >= MIN_LATE;
  const TsTally *late = is_timed ? &schedule->late_timed : &schedule->late_others;
  g_autofree char *name = NULL;

  if (late->count < MIN_LATE)
    return TS_QUIET;
  name = ts_threads_full_name (input->threads, late->thread);
  return (TsVerdict){
    { "scheduler-latency",
      ts_warning_if (is_timed && late->count * 20 >= schedule->n_timed_wake_ups),
      g_strdup (_ ("Threads that wake up wait long to run")),
      g_strdup_printf (_ ("%s times, a thread woken by %s waited behind others "
                          "for %s or more. At worst, %s waited %s."),
                       ts_format_count (late->count).text,
                       is_timed ? _ ("a timer or by I/O") : _ ("another thread"),
                       ts_format_duration (TS_LATE_WAKE_UP).text, name,
                       ts_format_duration (late->longest).text),
      g_strdup_printf (_ ("A woken thread joins the back of its capability’s queue. Shorten "
                          "the time slice with +RTS -C0.002, "
                          "keep the busy threads to %u or fewer, or use forkOn to keep them "
                          "off this thread’s capability. "
                          "Compile loops that do not allocate with -fno-omit-yields."),
                       MAX (schedule->n_caps, 1)),
      TS_NULL,
      late->worst,
      late->thread,
      { "hec", "threads" },
      .figure =
          g_strdup_printf (_ ("The worst waited %s"), ts_format_duration (late->longest).text),
      .action = g_strdup (_ ("Try +RTS -C0.002")) },
    -1
  };
}

/* A server between requests leaves capabilities idle too, but then nothing runs at all. */
static gboolean
is_short_of_parallelism (const TsRuleInput *input)
{
  const TsSchedule *schedule = &input->schedule;
  const TsTally *stretches = &schedule->stretches;

  return ts_rule_is_costly (input,
                            MIN (schedule->underused, schedule->straggling + schedule->sequential),
                            IDLE_SHARE)
         && ((double) schedule->active >= 0.85 * (double) (input->wall - input->gc.pauses.total)
             || (ts_rule_is_costly (input, stretches->longest, IDLE_SHARE)
                 && (double) stretches->longest
                        >= 0.85 * (double) ts_range_length (stretches->worst)));
}

/* The time that capabilities stayed in collections which were over, as one without a core does. */
static double
lingering_in_gc (const TsRuleInput *input)
{
  const TsSnapshot *snapshot = input->scope->snapshot;
  const TsCollections *gc = &input->gc;
  double syncs = (double) gc->short_syncs.total + (double) gc->long_syncs.total;
  double lingering = syncs; /* all but the leader are in GC while it waits for the last */

  for (guint i = 0; i < snapshot->n_caps; i++)
    if (ts_filter_has_cap (input->scope->filter, snapshot->lanes[i].cap))
      {
        TsCapTimes times = ts_state_series_sum (&snapshot->lanes[i].states, input->range);

        lingering += (double) ts_cap_times_gc (&times) - (double) gc->pauses.total - syncs;
      }
  return lingering;
}

/* A capability that pinned threads leave with nothing to do may linger too, but at no cost. */
static gboolean
lacks_cores (const TsRuleInput *input)
{
  const TsSchedule *schedule = &input->schedule;

  return schedule->without_core > schedule->behind_others
         || (schedule->workers_move
             && lingering_in_gc (input) >= schedule->idle * schedule->n_caps / 4);
}

static const char *
queueing_advice (const TsSchedule *schedule)
{
  if (schedule->workers_move)
    return _ ("Threads do move between capabilities here, but late. Check that the machine had a "
              "free core for each capability. A capability shares its queue only when its thread "
              "stops: shorten the time slice with +RTS -C0.002, and compile loops that do not "
              "allocate with -fno-omit-yields.");
  return _ ("Threads made with forkOn never move, and none does under +RTS -qm. Use forkIO, or "
            "spread the numbers given to forkOn over all capabilities. A loop that does not "
            "allocate also keeps threads from moving: compile it with -fno-omit-yields.");
}

static void
describe_idleness (const TsRuleInput *input, TsFinding *finding)
{
  const TsSchedule *schedule = &input->schedule;
  gboolean is_queued = schedule->queued > schedule->underused / 2;

  if (is_queued && lacks_cores (input))
    {
      finding->id = "short-of-cores";
      finding->severity = TS_SEVERITY_NOTE;
      finding->title = g_strdup (_ ("Capabilities with work to do are slow to start it"));
      finding->action = g_strdup (_ ("Use no more capabilities than free cores"));
      finding->advice = g_strdup_printf (
          _ ("They seem to wait for a core. Keep -N within the cores that are really free, "
             "for example +RTS -N%u."),
          MAX (schedule->n_caps / 2, 1));
    }
  else if (is_queued)
    {
      finding->id = "imbalance";
      finding->title = g_strdup (_ ("Threads queue on some capabilities while others are idle"));
      finding->action = g_strdup (schedule->workers_move ? _ ("Try +RTS -C0.002")
                                                         : _ ("Use forkIO, or spread out forkOn"));
      finding->advice = g_strdup (queueing_advice (schedule));
    }
  else if (schedule->straggling > schedule->sequential)
    {
      finding->id = "imbalance";
      finding->title = g_strdup (_ ("The work is shared out unevenly"));
      finding->action =
          g_strdup_printf (_ ("Split it into %u pieces or more"), schedule->n_caps * 10);
      finding->advice = g_strdup_printf (
          _ ("Split the work into at least %u pieces of at most %s each, start the largest first, "
             "and let idle workers take the next from a shared queue or the spark pool."),
          schedule->n_caps * 10, ts_format_duration (schedule->active / 20).text);
    }
  else if (ts_rule_is_costly (input, schedule->parallel, 0.02))
    {
      finding->id = "serial-phase";
      finding->title = g_strdup (_ ("Part of the run is sequential"));
      finding->action = g_strdup (_ ("Parallelise it, or overlap it with the rest"));
      finding->advice = g_strdup_printf (
          _ ("While that part stays sequential, no number of cores makes the run more than %.1f "
             "times faster. Parallelise it, or overlap it with the rest by producing its results "
             "in "
             "pieces; traceMarkerIO shows what it is."),
          (double) input->wall / (double) MIN (schedule->sequential, schedule->underused));
    }
  else
    {
      finding->id = "serial-phase";
      finding->severity = TS_SEVERITY_NOTE;
      finding->title = g_strdup (_ ("Hardly anything runs in parallel"));
      finding->action = g_strdup (_ ("Add sparks or threads, or use +RTS -N1"));
      finding->advice = g_strdup (
          _ ("Give the other capabilities work with sparks or threads, or run with +RTS -N1, which "
             "saves stopping them for each collection. If there are threads already, they may "
             "return their results unevaluated: use “evaluate . force” in each."));
    }
}

/* "Only 1 of 2 capabilities was busy for 560 ms (41.6%)" */
static char *
describe_underuse (const TsRuleInput *input)
{
  const TsSchedule *schedule = &input->schedule;
  TsFormatted time = ts_rule_format_part (input, schedule->underused);
  double busy_share = 1 - schedule->idle / (double) MAX (schedule->underused, 1);
  double busy = busy_share * schedule->n_caps;

  /* The share is of the capabilities that were enabled, so it stays a share if that changed. */
  if (ts_snapshot_has (input->scope->snapshot, TS_EVENT_CAP_DISABLE) || busy < 0.95)
    return g_strdup_printf (_ ("Only %s of the capabilities were busy for %s"),
                            ts_format_share (busy_share).text, time.text);
  if (busy < 1.05)
    return g_strdup_printf (_ ("Only 1 of %u capabilities was busy for %s"), schedule->n_caps,
                            time.text);
  return g_strdup_printf (_ ("On average, only %s of %u capabilities were busy for %s"),
                          ts_format_amount (round (busy * 10) / 10).text, schedule->n_caps,
                          time.text);
}

TsVerdict
ts_rule_idle_capabilities (const TsRuleInput *input)
{
  const TsSchedule *schedule = &input->schedule;
  const TsTally *stretches = &schedule->stretches;
  TsTime cost = ts_rule_idle_cost (input, schedule->underused);
  TsFinding finding = { .cost = cost,
                        .worst = stretches->worst,
                        .thread = stretches->thread,
                        .tracks = { "activity", "hec" } };

  if (!is_short_of_parallelism (input))
    return TS_QUIET;
  finding.figure = describe_underuse (input);
  finding.evidence = g_strdup_printf (_ ("%s. The longest stretch accounts for %s."),
                                      finding.figure, ts_format_duration (stretches->longest).text);
  if (input->idleness_is_explained)
    {
      finding.id = "imbalance";
      finding.severity = TS_SEVERITY_NOTE;
      finding.title = g_strdup (_ ("Capabilities are left idle"));
      finding.action = g_strdup (_ ("Deal with the warnings first"));
      finding.advice = g_strdup (
          _ ("This is probably a symptom. Deal with the warnings first, and record again."));
    }
  else
    describe_idleness (input, &finding);
  return (TsVerdict){ finding, -2 };
}
