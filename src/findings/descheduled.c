/* The cause "descheduled": busy capabilities whose OS threads were waiting for a CPU. It counts
 * threads and does not match them with capabilities, so it needs no attribution. */
#include <glib/gi18n-lib.h>

#include "findings/cause.h"
#include "perf/perf.h"

#define LONG_STRETCH (100 * TS_MS)
#define BATCH 256

typedef struct
{
  double wanted;  /* CPU time, summed over the threads */
  double missing; /* of that */
  double missing_in_gc;
  double gc_cost; /* wall time */
  TsTally stretches;
  TsRange stretch; /* under way */
  double stretch_cost;
  guint most_on_cpu;
} Shortage;

static void
end_stretch (Shortage *shortage)
{
  if (shortage->stretch_cost > 0)
    ts_tally_add (&shortage->stretches, (TsTime) shortage->stretch_cost, shortage->stretch, 0);
  shortage->stretch_cost = 0;
}

/* @busy is the time of the capabilities within @range, and @in_gc a part of it. */
static void
add_interval (Shortage *shortage, const TsOsLoad *load, TsRange range, double busy, double in_gc)
{
  double length = (double) ts_range_length (range);
  double missing = MIN (length * load->n_threads[TS_OS_PREEMPTED],
                        busy - length * load->n_threads[TS_OS_ON_CPU]);
  double cost;

  if (length <= 0)
    return;
  shortage->wanted += busy;
  shortage->most_on_cpu = MAX (shortage->most_on_cpu, load->n_threads[TS_OS_ON_CPU]);
  if (missing <= 0)
    {
      end_stretch (shortage);
      return;
    }
  /* One of four capabilities without a CPU costs a quarter of the time. */
  cost = missing / MAX (busy / length, 1);
  shortage->missing += missing;
  shortage->missing_in_gc += missing * in_gc / busy;
  shortage->gc_cost += cost * in_gc / busy;
  shortage->stretch =
      (TsRange){ shortage->stretch_cost > 0 ? shortage->stretch.start : range.start, range.end };
  shortage->stretch_cost += cost;
}

static void
add_batch (Shortage *shortage, const TsEvidence *evidence, gsize first, guint n)
{
  const TsSnapshot *snapshot = evidence->scope->snapshot;
  const TsArray *loads = &snapshot->perf->on_cpu;
  gboolean knows_caps =
      ts_perf_is_aligned (snapshot->perf) && ts_snapshot_has (snapshot, TS_EVENT_RUN_THREAD);
  TsTime edges[BATCH + 1];
  TsCapTimes columns[BATCH];
  double running[BATCH] = { 0 };
  double in_gc[BATCH] = { 0 };

  for (guint i = 0; i <= n; i++)
    edges[i] = CLAMP (first + i < loads->length ? ts_array_time_at (loads, first + i)
                                                : snapshot->perf->span.end,
                      evidence->range.start, evidence->range.end);
  for (guint lane = 0; knows_caps && lane < snapshot->n_caps; lane++)
    {
      ts_state_series_columns (&snapshot->lanes[lane].states, edges, n, columns);
      for (guint i = 0; i < n; i++)
        {
          running[i] += (double) columns[i].ns[TS_CAP_RUNNING];
          in_gc[i] += (double) ts_cap_times_gc (&columns[i]);
        }
    }
  for (guint i = 0; i < n; i++)
    {
      const TsOsLoad *load = ts_array_at (loads, first + i);
      double runnable = (double) (edges[i + 1] - edges[i])
                        * (load->n_threads[TS_OS_ON_CPU] + load->n_threads[TS_OS_PREEMPTED]);

      add_interval (shortage, load, (TsRange){ edges[i], edges[i + 1] },
                    knows_caps ? running[i] + in_gc[i] : runnable, in_gc[i]);
    }
}

static Shortage
measure (const TsEvidence *evidence)
{
  const TsArray *loads = &evidence->scope->snapshot->perf->on_cpu;
  gsize first = MAX (ts_array_count_before (loads, evidence->range.start, 0), 1) - 1;
  gsize end = ts_array_count_before (loads, evidence->range.end, first);
  Shortage shortage = { 0 };

  for (; first < end; first += BATCH)
    add_batch (&shortage, evidence, first, (guint) MIN (end - first, BATCH));
  end_stretch (&shortage);
  return shortage;
}

static gboolean
explains_worst (const TsTally *stretches, const TsTally *symptoms)
{
  return symptoms->count > 0
         && 2 * ts_range_length (ts_range_clamp (stretches->worst, symptoms->worst))
                >= symptoms->longest;
}

/* Above the findings about GC and waiting for a core, where it is a good part of their cause. */
static TsTime
weigh (const TsEvidence *evidence, const Shortage *shortage)
{
  const TsCollections *gc = &evidence->gc;
  const TsTime *costs = evidence->losses.costs;
  TsTime in_gc =
      ts_cost_of_pauses (evidence) + costs[TS_CAUSE_GC_SYNC] + costs[TS_CAUSE_PARALLEL_GC];
  gboolean explains_gc = shortage->gc_cost >= 0.25 * (double) in_gc
                         || explains_worst (&shortage->stretches, &gc->notable)
                         || explains_worst (&shortage->stretches, &gc->long_syncs);

  return shortage->stretches.total + costs[TS_CAUSE_SHORT_OF_CORES] + (explains_gc ? in_gc : 0);
}

static gboolean
has_too_many_caps (const TsEvidence *evidence, const Shortage *shortage)
{
  return shortage->most_on_cpu > 0 && evidence->schedule.n_caps > shortage->most_on_cpu;
}

/* Any machine takes a little, but too large a -N is easily mended. */
static void
rate (const TsEvidence *evidence, TsFinding *finding)
{
  Shortage shortage =
      evidence->scope->snapshot->perf != NULL ? measure (evidence) : (Shortage){ 0 };

  ts_finding_raise (finding,
                    ts_is_costly (evidence, shortage.stretches.total, 0.15)
                        || shortage.stretches.longest >= LONG_STRETCH,
                    has_too_many_caps (evidence, &shortage)
                        && ts_is_costly (evidence, shortage.stretches.total, 0.03));
  finding->weight = weigh (evidence, &shortage);
}

static void
describe (const TsEvidence *evidence, TsFinding *finding)
{
  Shortage shortage = measure (evidence);
  TsFormatted share = ts_format_share (shortage.missing / shortage.wanted);

  ts_finding_point_at (finding, &shortage.stretches);
  /* The log counts this time as running, so it is no part of the verdict. */
  finding->cost = shortage.stretches.total;
  finding->figure = g_strdup_printf (_ ("%s of its CPU time was lost"), share.text);
  ts_finding_say (finding,
                  _ ("The program had work for %s of CPU time, but its OS threads were preempted "
                     "for %s (%s) of that."),
                  ts_format_duration ((TsTime) shortage.wanted).text,
                  ts_format_duration ((TsTime) shortage.missing).text, share.text);
  if (shortage.missing_in_gc >= 1)
    ts_finding_say (finding,
                    _ ("%s fell in collections, where all capabilities wait for the slowest."),
                    ts_format_duration ((TsTime) shortage.missing_in_gc).text);
  ts_finding_say (
      finding, _ ("The worst shortage lasted %s. Of its threads, at most %u had a CPU at once."),
      ts_format_duration (ts_range_length (shortage.stretches.worst)).text, shortage.most_on_cpu);
}

static void
advise (const TsEvidence *evidence, TsAdvisor *advisor, TsFinding *finding)
{
  Shortage shortage = measure (evidence);

  if (!has_too_many_caps (evidence, &shortage)
      || !ts_advise_flag (advisor, finding, TS_FLAG_FEWER_CAPS, shortage.most_on_cpu,
                          TS_SHOULD_HELP, _ ("the program never got more CPUs than that")))
    ts_advise (finding, _ ("Give it more CPU, or lower -N"),
               _ ("Other threads or processes took the CPUs, or a container’s CPU quota ran out. "
                  "Stop them, raise the quota, or lower -N."));
}

const TsCause ts_descheduled_cause = {
  .id = "descheduled",
  .title = N_ ("The kernel took the CPU from the running program"),
  .tracks = { "hec", "cpu-use" },
  .rate = rate,
  .describe = describe,
  .advise = advise,
};
