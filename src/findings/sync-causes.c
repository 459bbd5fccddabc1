/* The causes that lie in stopping all capabilities for a collection. */
#include <glib/gi18n-lib.h>

#include "findings/cause.h"

static gboolean
has_long_syncs (const TsEvidence *evidence)
{
  const TsCollections *gc = &evidence->gc;

  return gc->long_syncs.count > 0
         && (gc->long_syncs.total >= gc->slow_syncs.total
             || gc->long_syncs.longest >= TS_LONG_PAUSE);
}

static TsLastArrival
find_last_arrival (const TsEvidence *evidence)
{
  return ts_pause_find_last_arrival (evidence->scope->snapshot, evidence->gc.slowest_to_start);
}

/* The thread that is waited for goes on working, so the cost understates how long the others wait.
 * Short waits are the machine's doing, and not the program's. */
static void
rate_sync (const TsEvidence *evidence, TsFinding *finding)
{
  const TsTally *syncs = &evidence->gc.long_syncs;
  gboolean is_long = syncs->longest >= TS_LONG_PAUSE;

  ts_finding_raise (finding,
                    ts_is_costly (evidence, syncs->total, 0.2)
                        || (is_long && ts_is_responsive (evidence)),
                    is_long);
  if (!has_long_syncs (evidence))
    finding->severity = MAX (finding->severity, TS_SEVERITY_NOTE);
  finding->weight = MAX (finding->weight, syncs->total);
}

static void
describe_slow_syncs (const TsEvidence *evidence, TsFinding *finding)
{
  const TsTally *syncs = &evidence->gc.slow_syncs;
  TsFormatted time = ts_format_part (evidence, syncs->total);

  ts_finding_point_at (finding, syncs);
  finding->title = g_strdup (_ ("Collections are often slow to start"));
  finding->figure = g_strdup_printf (_ ("Stopping for GC took %s"), time.text);
  ts_finding_say (finding,
                  _ ("Running threads took %s to stop for collections, in waits of %s on average."),
                  time.text, ts_format_duration (syncs->total / MAX (syncs->count, 1)).text);
  ts_advise (
      finding, _ ("Use no more capabilities than free cores"),
      _ ("Waits of this length usually mean that the operating system had taken a capability "
         "off its core: keep -N within the cores that are really free. Otherwise a loop runs "
         "that long without allocating: compile it with -fno-omit-yields."));
}

static void
describe_sync (const TsEvidence *evidence, TsFinding *finding)
{
  const TsTally *syncs = &evidence->gc.long_syncs;
  TsFormatted time = ts_format_part (evidence, syncs->total);
  TsFormatted longest = ts_format_duration (syncs->longest);
  g_autofree char *name = NULL;
  TsLastArrival last;

  if (!has_long_syncs (evidence))
    {
      describe_slow_syncs (evidence, finding);
      return;
    }
  last = find_last_arrival (evidence);
  name = last.thread != 0 ? ts_threads_full_name (evidence->threads, last.thread)
                          : g_strdup (_ ("the last capability"));
  finding->worst = syncs->worst;
  finding->thread = last.thread;
  ts_finding_say (finding,
                  _ ("Capabilities stood still for %s between asking for a collection and starting "
                     "it. That happened %s."),
                  time.text, ts_format_times (syncs->count).text);
  if (last.state == TS_LAST_WAS_IDLE)
    {
      finding->title = g_strdup (_ ("Collections wait for an idle capability"));
      finding->figure = g_strdup_printf (_ ("Waited %s to start"), time.text);
      ts_finding_say (finding,
                      _ ("The longest took %s, until HEC %u, which ran no thread, joined it."),
                      longest.text, last.cap);
      ts_advise (finding, _ ("Use no more capabilities than free cores"),
                 _ ("The operating system was slow to give that capability a core. Keep -N within "
                    "the cores that are really free."));
    }
  else
    {
      finding->figure = g_strdup_printf (_ ("Waited %s, longest for %s"), time.text, name);
      ts_finding_say (finding, _ ("The longest took %s, until %s stopped."), longest.text, name);
      ts_advise (
          finding, _ ("Compile its loops with -fno-omit-yields"),
          _ ("A thread can be stopped only when it allocates. Compile the loops that %s runs "
             "with -fno-omit-yields, and import long foreign calls as “safe”. If it does "
             "allocate, the machine had fewer free cores than -N."),
          name);
    }
  ts_finding_say (finding, _ ("“+RTS -s” does not count this as GC."));
}

const TsCause ts_gc_sync_cause = {
  .id = "gc-sync",
  .title = N_ ("Collections wait for a thread that does not stop"),
  .loss = N_ ("waiting for threads to stop for GC"),
  .tracks = { "hec" },
  .rate = rate_sync,
  .describe = describe_sync,
};

static gboolean
is_lopsided (const TsCollections *gc)
{
  return gc->lopsided.total >= gc->pauses.total / 2;
}

/* Helpers with nothing to copy also slow the pause itself, by an amount that no log shows. */
static void
rate_parallel (const TsEvidence *evidence, TsFinding *finding)
{
  const TsCollections *gc = &evidence->gc;

  ts_finding_raise (finding, FALSE,
                    is_lopsided (gc) && ts_is_costly (evidence, finding->weight, 0.02)
                        && ts_is_costly (evidence, finding->weight + gc->lopsided.total, 0.2));
}

static void
describe_parallel (const TsEvidence *evidence, TsFinding *finding)
{
  const TsCollections *gc = &evidence->gc;
  TsTime lingering = (TsTime) (evidence->schedule.times.idle[TS_IDLE_LINGERING]
                               / MAX (evidence->losses.n_caps, 1));

  ts_finding_point_at (finding, &gc->idle_syncs);
  finding->figure = g_strdup_printf (_ ("Waiting for them took %s"),
                                     ts_format_part (evidence, finding->cost).text);
  ts_finding_say (
      finding,
      _ ("A parallel collection wakes every capability, and cannot start until all have "
         "joined it. %s of %s collections waited for one that ran no thread, for %s in "
         "all."),
      ts_format_count (gc->idle_syncs.count).text,
      ts_format_count (gc->pauses.count + gc->idle.count + gc->censuses.count).text,
      ts_format_part (evidence, gc->idle_syncs.total).text);
  if (lingering > finding->cost / 2)
    finding->title = g_strdup (_ ("Capabilities are slow to join and leave collections"));
  if (lingering >= finding->cost / 10)
    ts_finding_say (finding,
                    _ ("Capabilities that had work were also slow to leave collections, which cost "
                       "%s. That happens when they have no core of their own."),
                    ts_format_part (evidence, lingering).text);
  if (is_lopsided (gc))
    ts_finding_say (finding, _ ("In pauses of %s, one capability did nearly all the copying."),
                    ts_format_part (evidence, gc->lopsided.total).text);
}

static void
advise_parallel (const TsEvidence *evidence, TsAdvisor *advisor, TsFinding *finding)
{
  const TsCollections *gc = &evidence->gc;
  gboolean helpers_are_useless = is_lopsided (gc) || finding->cost > gc->pauses.total;

  if (!helpers_are_useless
      || !ts_advise_flag (advisor, finding, TS_FLAG_SEQUENTIAL_GC, 0, TS_SHOULD_HELP,
                          _ ("one capability then collects, and the idle ones sleep on")))
    ts_advise (finding, _ ("Use no more capabilities than have work"),
               _ ("The helpers do share the copying. Use no more capabilities than have work and a "
                  "free core, or make collections rarer."));
}

const TsCause ts_parallel_gc_cause = {
  .id = "parallel-gc",
  .title = N_ ("Collections wait for capabilities that have nothing to do"),
  .loss = N_ ("waking capabilities for GC"),
  .tracks = { "hec" },
  .rate = rate_parallel,
  .describe = describe_parallel,
  .advise = advise_parallel,
};
