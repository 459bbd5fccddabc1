/* The causes that lie in threads waiting for one another. */
#include <glib/gi18n-lib.h>

#include "findings/cause.h"

#define HERD 20 /* threads that are woken at once */

static char *
describe_idle_share (const TsEvidence *evidence, const TsFinding *finding)
{
  return g_strdup_printf (_ ("Capabilities were idle for %s of their time"),
                          ts_format_cost (evidence, finding).text);
}

static void
rate_deadlock (const TsEvidence *evidence, TsFinding *finding)
{
  ts_finding_raise (finding, evidence->schedule.deadlocks.longest > 0, FALSE);
  finding->weight = TS_TIME_MAX;
}

static void
describe_deadlock (const TsEvidence *evidence, TsFinding *finding)
{
  const TsTally *stalls = &evidence->schedule.deadlocks;
  g_autofree char *name = ts_threads_full_name (evidence->threads, stalls->thread);
  TsFormatted longest = ts_format_duration (stalls->longest);

  ts_finding_point_at (finding, stalls);
  finding->figure = g_strdup_printf (_ ("Stood still for %s"), longest.text);
  ts_finding_say (finding,
                  _ ("The program stood still for %s, until a major collection released %s, which "
                     "no thread had woken. That is how the runtime throws "
                     "BlockedIndefinitelyOnMVar or BlockedIndefinitelyOnSTM. It released %u of the "
                     "program’s threads."),
                  longest.text, name, evidence->schedule.n_deadlocked);
  ts_advise (
      finding, _ ("Take locks in one order, or use STM"),
      _ ("Take locks in the same order everywhere, or replace them with one STM transaction. "
         "Use withMVar or “finally”, so that an exception cannot leave an MVar empty."));
}

const TsCause ts_deadlock_cause = {
  .id = "deadlock",
  .title = N_ ("Threads were blocked with nothing left to wake them"),
  .loss = N_ ("deadlock"),
  .tracks = { "hec", "threads" },
  .rate = rate_deadlock,
  .describe = describe_deadlock,
};

static void
describe_black_holes (const TsEvidence *evidence, TsFinding *finding)
{
  const TsTally *waits = &evidence->schedule.black_holes;
  g_autofree char *name = ts_threads_full_name (evidence->threads, waits->thread);

  ts_finding_point_at (finding, waits);
  finding->figure = describe_idle_share (evidence, finding);
  ts_finding_say (finding,
                  _ ("%s while threads were blocked on black holes. That happened %s. The worst "
                     "wait lasted %s, for a thunk that %s was evaluating."),
                  finding->figure, ts_format_times (waits->count).text,
                  ts_format_duration (waits->longest).text, name);
  ts_advise (finding, _ ("Force the value before sharing it"),
             _ ("Only one thread can evaluate a shared lazy value. Split it into parts that can be "
                "evaluated in parallel, or force it before sharing it: use “evaluate”, “$!” or "
                "atomicModifyIORef'."));
}

const TsCause ts_blackhole_cause = {
  .id = "blackhole",
  .title = N_ ("Threads wait for a thunk that another is evaluating"),
  .loss = N_ ("waiting for shared thunks"),
  .tracks = { "hec", "threads" },
  .describe = describe_black_holes,
};

/* Returns whether the threads take turns under a lock. If not, it has given the advice. */
static gboolean
describe_hand_offs (const TsEvidence *evidence, TsFinding *finding, const TsHandOffs *hand_offs,
                    const char *state)
{
  const TsTally *waits = &hand_offs->waits;
  g_autofree char *waiter = ts_threads_full_name (evidence->threads, waits->thread);
  g_autofree char *waker = ts_threads_full_name (evidence->threads, hand_offs->waker);

  ts_finding_point_at (finding, waits);
  finding->figure = describe_idle_share (evidence, finding);
  ts_finding_say (
      finding, _ ("%s while threads were %s, waiting for one that was running. That happened %s."),
      finding->figure, state, ts_format_times (waits->count).text);
  if (waits->longest > 0)
    ts_finding_say (finding, _ ("At worst, %s waited %s for %s."), waiter,
                    ts_format_duration (ts_range_length (waits->worst)).text, waker);
  if (hand_offs->taking_turns >= waits->total / 2)
    return TRUE;
  ts_advise (finding, _ ("Run more producers, or give them less to do"),
             _ ("The waiting threads are starved by %s. Run several such producers, or move work "
                "from it to its consumers, by handing over their input rather than the finished "
                "result."),
             waker);
  return FALSE;
}

static void
describe_mvar (const TsEvidence *evidence, TsFinding *finding)
{
  const double *idle = evidence->schedule.times.idle;

  if (!describe_hand_offs (evidence, finding, &evidence->schedule.mvar, _ ("blocked on an MVar")))
    return;
  if (idle[TS_IDLE_START_AFTER_MVAR] > idle[TS_IDLE_FOR_MVAR])
    {
      finding->title = g_strdup (_ ("Threads hand over through an MVar too often"));
      ts_finding_say (finding, _ ("Starting the next thread takes longer than its turn does."));
      ts_advise (finding, _ ("Hand over more at a time"),
                 _ ("Hand over batches, and do not wait for a reply to each item. For a counter, "
                    "use atomicModifyIORef'. The main thread and those of forkOS are the slowest "
                    "to start, as each has an OS thread of its own: use forkIO."));
    }
  else
    ts_advise (finding, _ ("Do the work before taking the MVar"),
               _ ("The threads take turns. Compute the result before taking the MVar and hold it "
                  "only to store that, or split the state over several MVars. For a counter, use "
                  "atomicModifyIORef'."));
}

const TsCause ts_mvar_contention_cause = {
  .id = "mvar-contention",
  .title = N_ ("Threads queue for an MVar"),
  .loss = N_ ("waiting for MVars"),
  .tracks = { "hec", "threads" },
  .describe = describe_mvar,
};

static void
describe_stm (const TsEvidence *evidence, TsFinding *finding)
{
  const TsHandOffs *stm = &evidence->schedule.stm;
  gint64 n_at_once = stm->waits.count / MAX (stm->n_waking_runs, 1);
  gboolean take_turns = describe_hand_offs (evidence, finding, stm, _ ("blocked in retry"));

  if (n_at_once >= HERD)
    {
      ts_finding_say (finding, _ ("On average, %s were woken at once."),
                      ts_format_count (n_at_once).text);
      ts_advise (finding, _ ("Wake only the thread that can go on"),
                 _ ("A write to a TVar wakes every thread that retries on it. If only one can go "
                    "on, give each its own TVar, or queue them on an MVar, which wakes one."));
    }
  else if (take_turns)
    ts_advise (
        finding, _ ("Do the work before taking the lock"),
        _ ("The threads take turns. Do the work before taking the TMVar or other lock, split "
           "the state over several TVars, or give a bounded queue more room."));
}

const TsCause ts_stm_waiting_cause = {
  .id = "stm-waiting",
  .title = N_ ("Threads wait in STM retry"),
  .loss = N_ ("waiting in STM"),
  .tracks = { "hec", "threads" },
  .describe = describe_stm,
};

/* The waiters respond late even while every capability is busy. */
static void
rate_convoys (const TsEvidence *evidence, TsFinding *finding)
{
  const TsTally *holds = &evidence->schedule.convoys.holds;

  ts_finding_raise (finding, holds->count > 0, FALSE);
  finding->weight = MAX (finding->weight, MIN (holds->total, evidence->wall));
}

static void
describe_convoys (const TsEvidence *evidence, TsFinding *finding)
{
  const TsTally *holds = &evidence->schedule.convoys.holds;
  const TsConvoy *worst = &evidence->schedule.convoys.worst;
  g_autofree char *holder = ts_threads_full_name (evidence->threads, worst->holder);
  g_autofree char *first = ts_threads_full_name (evidence->threads, worst->first);
  g_autofree char *last = ts_threads_full_name (evidence->threads, worst->last);
  TsFormatted n_waiters = ts_format_count (worst->n_waiters);
  TsFormatted longest = ts_format_duration (holds->longest);

  ts_finding_point_at (finding, holds);
  finding->figure = g_strdup_printf (_ ("%s threads queued while one worked for %s"),
                                     n_waiters.text, longest.text);
  ts_finding_say (
      finding,
      _ ("While %s worked for %s, %s threads queued for an MVar. It then woke %s, which "
         "had waited %s, and each woke the next, up to %s. Such a queue formed %s."),
      holder, longest.text, n_waiters.text, first, ts_format_duration (worst->first_wait).text,
      last, ts_format_times (holds->count).text);
  ts_advise (finding, _ ("Hold the MVar only to store the result"),
             _ ("Shorten what %s does while it holds the MVar: work on a copy and take the MVar "
                "only to store the result, or release it between small steps. Threads that only "
                "read can use an IORef or a TVar instead."),
             holder);
}

const TsCause ts_mvar_held_cause = {
  .id = "mvar-held",
  .title = N_ ("Threads pile up behind an MVar that is held too long"),
  .loss = N_ ("an MVar that was held long"),
  .tracks = { "hec", "threads" },
  .rate = rate_convoys,
  .describe = describe_convoys,
};
