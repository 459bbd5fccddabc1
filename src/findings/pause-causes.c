/* The causes that lie in the collector's pauses. */
#include <glib/gi18n-lib.h>

#include "analysis/run/counters.h"
#include "base/size.h"
#include "findings/cause.h"

#define MIB (G_GUINT64_CONSTANT (1) << 20)
#define MIN_IDLE_COLLECTIONS 3
#define LARGEST_OLD_SIZE (2048 * MIB)

/* Copying manages about a byte in a nanosecond. */
#define COPYING_TIME(bytes) ((TsTime) MIN (bytes, (guint64) TS_TIME_MAX))

static guint64
round_up_size (double bytes, guint64 least, guint64 most)
{
  while (least * 2 <= most && (double) least < bytes)
    least *= 2;
  return least;
}

/* The share of what was allocated that outlived the nursery, or NAN. A minor collection copies a
 * survivor within the young generation, and the next copies it again to promote it. */
static double
find_survival_rate (const TsEvidence *evidence)
{
  gint64 allocated = ts_count_allocated (&(TsScope){ evidence->scope->snapshot, evidence->range });

  return allocated > 0 ? MIN ((double) evidence->gc.copied_by_minors / 2 / (double) allocated, 1)
                       : NAN;
}

static void
describe_heavy (const TsEvidence *evidence, TsFinding *finding)
{
  const TsCollections *gc = &evidence->gc;
  double survival = find_survival_rate (evidence);
  TsFormatted paused = ts_format_part (evidence, gc->pauses.total);

  ts_finding_point_at (finding, &gc->pauses);
  finding->figure = g_strdup_printf (
      gc->leaves_out_exit ? _ ("Paused for %s, not counting the exit") : _ ("Paused for %s"),
      paused.text);
  ts_finding_say (finding,
                  gc->leaves_out_exit
                      ? _ ("The program was paused for %s, and collected %s before its exit.")
                      : _ ("The program was paused for %s, and collected %s."),
                  paused.text, ts_format_times (gc->pauses.count).text);
  if (finding->cost / 21 > gc->pauses.total / 20)
    ts_finding_say (finding, _ ("Stopping and restarting its threads took %s more."),
                    ts_format_part (evidence, finding->cost - gc->pauses.total).text);
  if (gc->idle.count + gc->censuses.count > 0)
    ts_finding_say (finding, _ ("That leaves out %s by the idle collector or the heap profiler."),
                    ts_format_count (gc->idle.count + gc->censuses.count).text);
  if (evidence->settings.nursery > 0)
    ts_finding_say (finding, _ ("They copied %s, with a nursery of %s. Major collections took %s."),
                    ts_format_bytes ((double) gc->copied).text,
                    ts_format_binary_size ((double) evidence->settings.nursery).text,
                    ts_format_duration (gc->majors.total).text);
  if (!isnan (survival))
    ts_finding_say (finding, _ ("About %s of what was allocated outlived the nursery."),
                    ts_format_share (survival).text);
}

/* Without major collections, only the growth of the blocks shows what the program keeps. */
static double
find_most_kept (const TsEvidence *evidence)
{
  return MAX ((double) evidence->gc.peak_live, ts_growth_bytes (&evidence->memory.growth));
}

/* A larger nursery helps if collections cost more than their copying, or if the survivors die
 * before it fills. They live for as much allocation as it takes to replace the live data. */
static gboolean
advise_larger_nursery (const TsEvidence *evidence, TsAdvisor *advisor, TsFinding *finding)
{
  const TsCollections *gc = &evidence->gc;
  guint64 most = CLAMP (1024 / MAX (advisor->n_caps, 1), 16, 128) * MIB;
  double survival = find_survival_rate (evidence);
  double kept = find_most_kept (evidence);
  double lifetime = survival > 0 ? kept / survival : 0;
  double rarer = 4 * (double) evidence->settings.nursery;
  TsTime minors = gc->pauses.total - gc->majors.total;

  if (minors > gc->majors.total && COPYING_TIME (gc->copied_by_minors) < minors / 10)
    return ts_advise_flag (
        advisor, finding, TS_FLAG_LARGER_NURSERY, round_up_size (rarer, 16 * MIB, most),
        TS_SHOULD_HELP,
        _ ("the collections copy little, so having fewer saves most of their time"));
  if (kept >= (double) gc->copied_by_minors / 4 || lifetime > (double) most)
    return FALSE;
  return ts_advise_flag (advisor, finding, TS_FLAG_LARGER_NURSERY,
                         round_up_size (MAX (rarer, 2 * lifetime), 16 * MIB, most),
                         2 * lifetime <= 32 * MIB && evidence->settings.nursery < 16 * MIB
                             ? TS_SHOULD_HELP
                             : TS_MAY_HELP,
                         _ ("most of what survives now would die before it is copied"));
}

/* Fresh memory takes about as long to touch as to copy, so a larger old generation pays only where
 * the major collections take longer than filling it would. */
static void
advise_larger_old_size (const TsEvidence *evidence, TsAdvisor *advisor, TsFinding *finding,
                        TsTime majors)
{
  double wanted = 4 * find_most_kept (evidence);
  guint64 size = round_up_size (wanted, 32 * MIB, LARGEST_OLD_SIZE);
  TsTime filling = COPYING_TIME (MIN (size, evidence->gc.copied_by_minors / 2));

  if (wanted <= LARGEST_OLD_SIZE && majors > filling)
    ts_advise_flag (advisor, finding, TS_FLAG_OLD_SIZE, size,
                    majors / 2 > filling ? TS_SHOULD_HELP : TS_MAY_HELP,
                    _ ("it puts off major collections until the old generation is that large"));
}

static void
advise_heavy (const TsEvidence *evidence, TsAdvisor *advisor, TsFinding *finding)
{
  const TsCollections *gc = &evidence->gc;
  TsTime majors = gc->majors.total - gc->requested.total;

  if (gc->requested.total > gc->pauses.total / 2)
    {
      ts_advise (finding, _ ("Call performGC less often"),
                 _ ("The program asks for most of this itself, with performGC or performMajorGC. "
                    "Remove those calls, or make them rarer."));
      return;
    }
  if (majors > gc->pauses.total / 2
      && ts_advise_flag (
          advisor, finding, TS_FLAG_USUAL_OLD_FACTOR, 0, TS_SHOULD_HELP,
          _ ("the smaller -F of this run starts a major collection after very little growth")))
    return;
  if (advise_larger_nursery (evidence, advisor, finding))
    return;
  if (ts_is_costly (evidence, majors, 0.1))
    advise_larger_old_size (evidence, advisor, finding, majors);
  ts_advise (finding, _ ("Keep less data alive"), "%s",
             evidence->settings.nursery >= 64 * MIB
                 ? _ ("The nursery is large already.")
                 : _ ("The survivors would outlive a larger nursery too, so one would not save "
                      "copying them."));
  ts_advise (
      finding, NULL,
      _ ("Keep less data alive: stream it, or use strict fields, unboxed arrays or a compact "
         "region."));
}

const TsCause ts_gc_heavy_cause = {
  .id = "gc-heavy",
  .title = N_ ("Much of the time goes to garbage collection"),
  .loss = N_ ("garbage collection"),
  .tracks = { "hec", "heap", "allocation" },
  .note_share = TS_NOTABLE_GC,
  .warning_share = TS_HEAVY_GC,
  .describe = describe_heavy,
  .advise = advise_heavy,
};

/* A pause matters by its length only if someone may be waiting. */
static void
rate_long_pause (const TsEvidence *evidence, TsFinding *finding)
{
  const TsTally *pauses = &evidence->gc.notable;

  ts_finding_raise (finding, evidence->gc.felt.longest >= TS_LONG_PAUSE, pauses->count > 0);
  if (finding->cost != TS_NULL && pauses->total > evidence->gc.pauses.total / 3)
    finding->weight = ts_cost_of_pauses (evidence);
}

static void
describe_long_pause (const TsEvidence *evidence, TsFinding *finding)
{
  const TsCollections *gc = &evidence->gc;
  const TsTally *pauses = gc->felt.count > 0 ? &gc->felt : &gc->notable;
  TsFormatted longest = ts_format_duration (pauses->longest);

  ts_finding_point_at (finding, pauses);
  finding->figure = g_strdup_printf (_ ("The longest pause took %s"), longest.text);
  ts_finding_say (
      finding,
      _ ("The longest collection stopped every thread for %s. A pause of %s or more came %s."),
      longest.text, ts_format_duration (TS_NOTABLE_PAUSE).text,
      ts_format_times (pauses->count).text);
  if (pauses->count < gc->notable.count)
    ts_finding_say (finding, _ ("That leaves out those that no request met, as in start-up."));
  else if (gc->felt.count == 0 && ts_is_responsive (evidence))
    ts_finding_say (finding,
                    _ ("No request met it: the program was starting, idle or shutting down."));
  if (gc->longest->copied > 0)
    ts_finding_say (finding, _ ("The longest copied %s."),
                    ts_format_bytes ((double) gc->longest->copied).text);
}

/* Both flags buy short pauses with throughput, so they are only for a program that must respond. */
static void
advise_long_pause (const TsEvidence *evidence, TsAdvisor *advisor, TsFinding *finding)
{
  const TsCollections *gc = &evidence->gc;
  gboolean may_trade = gc->felt.count > 0;

  if (gc->longest->has_stats
      && COPYING_TIME (gc->longest->copied) < ts_range_length (finding->worst) / 100
      && !evidence->settings.is_nonmoving)
    ts_advise (
        finding, _ ("Check that the machine had free cores"),
        _ ("It copied too little to take that long. The machine may have been short of cores "
           "or memory, or the heap holds many mutable arrays or threads."));
  else if (gc->longest_was_requested)
    ts_advise (finding, _ ("Do not call performGC"),
               _ ("The program asked for that collection itself, with performGC or performMajorGC. "
                  "Remove the call, or make it when nobody is waiting."));
  else if (gc->longest_is_major)
    {
      if (may_trade)
        ts_advise_flag (advisor, finding, TS_FLAG_NONMOVING, 0, TS_MAY_HELP,
                        _ ("it collects old data while the program runs"));
      ts_advise (
          finding, _ ("Keep less data in the heap"),
          _ ("A major collection goes through all live data. Move large data that lives long "
             "into a compact region or unboxed arrays."));
    }
  else
    {
      if (may_trade && !ts_is_costly (evidence, gc->pauses.total, TS_NOTABLE_GC))
        ts_advise_flag (advisor, finding, TS_FLAG_SMALLER_NURSERY,
                        CLAMP (evidence->settings.nursery / MIB / 4, 1, 64) * MIB, TS_MAY_HELP,
                        _ ("each collection then has less to copy"));
      ts_advise (finding, _ ("Keep less new data alive"),
                 _ ("A minor collection copies what survives the nursery, so build large data in "
                    "pieces or in unboxed arrays."));
    }
}

const TsCause ts_long_pause_cause = {
  .id = "long-pause",
  .title = N_ ("A collection paused the program for a long time"),
  .loss = N_ ("long pauses"),
  .tracks = { "hec", "heap" },
  .warning_share = TS_HEAVY_GC,
  .rate = rate_long_pause,
  .describe = describe_long_pause,
  .advise = advise_long_pause,
};

/* A program that mostly sleeps may spend more on these collections than on all its work. */
static void
rate_idle (const TsEvidence *evidence, TsFinding *finding)
{
  const TsTally *idle = &evidence->gc.idle;
  gboolean recurs = idle->count >= MIN_IDLE_COLLECTIONS && idle->total >= TS_LONG_PAUSE;

  ts_finding_raise (finding,
                    recurs
                        && (ts_is_costly (evidence, idle->total, 0.05)
                            || idle->total > evidence->schedule.times.active),
                    recurs && ts_is_costly (evidence, idle->total, 0.01));
}

static void
describe_idle (const TsEvidence *evidence, TsFinding *finding)
{
  const TsTally *idle = &evidence->gc.idle;
  TsFormatted time = ts_format_part (evidence, idle->total);

  ts_finding_point_at (finding, idle);
  finding->figure = g_strdup_printf (_ ("Idle collections took %s"), time.text);
  ts_finding_say (finding,
                  _ ("The runtime starts a major collection whenever the program has been idle for "
                     "a moment, however little it did before. That happened %s and took %s, while "
                     "threads ran for %s. The longest took %s."),
                  ts_format_times (idle->count).text, time.text,
                  ts_format_duration (evidence->schedule.times.active).text,
                  ts_format_duration (idle->longest).text);
}

static void
advise_idle (const TsEvidence *evidence, TsAdvisor *advisor, TsFinding *finding)
{
  if (!ts_advise_flag (advisor, finding, TS_FLAG_RARER_IDLE_GC, 0, TS_SHOULD_HELP,
                       _ ("it holds back the idle collector, which saves CPU time and keeps "
                          "requests from meeting its pauses")))
    ts_advise (finding, _ ("Wake the program less often"),
               _ ("The idle collector is limited already. Lengthen that limit, or wake the program "
                  "less often."));
}

const TsCause ts_idle_gc_cause = {
  .id = "idle-gc",
  .title = N_ ("The idle collector keeps running"),
  .loss = N_ ("the idle collector"),
  .tracks = { "hec", "gc-pauses" },
  .rate = rate_idle,
  .describe = describe_idle,
  .advise = advise_idle,
};

static void
rate_profiler (const TsEvidence *evidence, TsFinding *finding)
{
  ts_finding_raise (finding, FALSE, evidence->gc.censuses.longest >= TS_NOTABLE_PAUSE);
}

static void
describe_profiler (const TsEvidence *evidence, TsFinding *finding)
{
  const TsTally *censuses = &evidence->gc.censuses;
  TsFormatted time = ts_format_part (evidence, censuses->total);

  ts_finding_point_at (finding, censuses);
  finding->figure = g_strdup_printf (_ ("Censuses took %s"), time.text);
  ts_finding_say (
      finding,
      _ ("Each census of a heap profile forces a major collection. That happened %s and "
         "took %s. The longest took %s."),
      ts_format_times (censuses->count).text, time.text,
      ts_format_duration (censuses->longest).text);
  ts_advise (finding, _ ("Judge time on a run without -h"),
             _ ("These pauses are the profiler’s, and not the program’s. Judge time on a run "
                "without -h, or take fewer censuses with a larger -i."));
}

const TsCause ts_profiler_cause = {
  .id = "profiler",
  .title = N_ ("The heap profiler pauses the program"),
  .loss = N_ ("the heap profiler"),
  .tracks = { "hec", "gc-pauses" },
  .is_only_note = TRUE,
  .rate = rate_profiler,
  .describe = describe_profiler,
};
