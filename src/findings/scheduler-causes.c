/* The causes that keep a runnable thread from running. */
#include <glib/gi18n-lib.h>

#include "findings/cause.h"

#define MIN_LATE 3
#define MIN_SPARKS 2

static gboolean
has_unused_sparks (const TsEvidence *evidence)
{
  return evidence->sparks.total >= MIN_SPARKS
         && ts_is_costly (evidence, evidence->schedule.times.active, 0.25);
}

/* One capability is a mistake only if nobody chose it. A second would save up to half the time. */
static void
rate_one_capability (const TsEvidence *evidence, TsFinding *finding)
{
  const TsRuntimeSettings *settings = &evidence->settings;
  const TsIdleTimes *times = &evidence->schedule.times;

  if (evidence->scope->snapshot->n_caps != 1
      || !(has_unused_sparks (evidence) || ts_is_costly (evidence, times->crowded, 0.5)))
    return;
  ts_finding_raise (finding,
                    settings->is_threaded && settings->has_arguments && !settings->sets_caps, TRUE);
  finding->weight = (has_unused_sparks (evidence) ? times->active : times->crowded) / 2;
}

static void
describe_one_capability (const TsEvidence *evidence, TsFinding *finding)
{
  finding->worst = has_unused_sparks (evidence) ? evidence->sparks.range : evidence->range;
  finding->figure =
      has_unused_sparks (evidence)
          ? g_strdup_printf (_ ("%s sparks had no other capability to run on"),
                             ts_format_amount (evidence->sparks.total).text)
          : g_strdup_printf (_ ("Threads waited for their turn for %s"),
                             ts_format_part (evidence, evidence->schedule.times.crowded).text);
  ts_finding_say (finding, _ ("%s. With one capability, Haskell code runs on one core."),
                  finding->figure);
}

static void
advise_one_capability (const TsEvidence *evidence, TsAdvisor *advisor, TsFinding *finding)
{
  if (!ts_advise_flag (advisor, finding, TS_FLAG_ALL_CORES, 0,
                       has_unused_sparks (evidence) ? TS_MAY_HELP : TS_SHOULD_HELP,
                       _ ("it gives the program a capability for each core of the machine")))
    ts_advise (finding, _ ("Build with -threaded"),
               _ ("Only the threaded runtime can use more. Build with -threaded -rtsopts, and then "
                  "choose the number of capabilities with -N."));
}

const TsCause ts_one_capability_cause = {
  .id = "one-capability",
  .title = N_ ("There is parallel work, but only one capability"),
  .tracks = { "hec", "threads" },
  .rate = rate_one_capability,
  .describe = describe_one_capability,
  .advise = advise_one_capability,
};

/* Workers that take long turns hurt nobody while all capabilities are busy. A late timer does. */
static void
rate_hog (const TsEvidence *evidence, TsFinding *finding)
{
  const TsTally *timed = &evidence->schedule.timed_hogs;

  ts_finding_raise (finding, timed->longest >= TS_LONG_PAUSE, timed->count > 0);
  finding->weight = MAX (finding->weight, MIN (timed->total, evidence->wall));
}

static void
describe_hog (const TsEvidence *evidence, TsFinding *finding)
{
  const TsSchedule *schedule = &evidence->schedule;
  g_autofree char *name = ts_threads_full_name (evidence->threads, schedule->hogs.thread);
  TsFormatted longest = ts_format_duration (schedule->hogs.longest);

  ts_finding_point_at (finding, &schedule->hogs);
  finding->figure = g_strdup_printf (_ ("One ran for %s without a break"), longest.text);
  ts_finding_say (
      finding,
      _ ("A thread should give way every %s. One ran far longer while another waited for "
         "its capability. That happened %s. At worst, %s ran for %s."),
      ts_format_duration (evidence->settings.time_slice).text,
      ts_format_times (schedule->hogs.count).text, name, longest.text);
  if (schedule->timed_hogs.count > 0)
    ts_finding_say (finding, _ ("Timers or I/O were held up %s, for up to %s."),
                    ts_format_times (schedule->timed_hogs.count).text,
                    ts_format_duration (schedule->timed_hogs.longest).text);
  ts_advise (finding, _ ("Make long calls “safe”, and loops yield"),
             _ ("The runtime cannot interrupt an unsafe foreign call, or a loop that does not "
                "allocate. Import the long calls of %s as “safe”, and compile its loops with "
                "-fno-omit-yields."),
             name);
}

const TsCause ts_capability_hog_cause = {
  .id = "capability-hog",
  .title = N_ ("A thread keeps its capability while others wait"),
  .loss = N_ ("a thread that did not give way"),
  .tracks = { "hec", "threads" },
  .rate = rate_hog,
  .describe = describe_hog,
};

static const TsTally *
choose_late (const TsSchedule *schedule)
{
  return schedule->late_timed.count >= MIN_LATE ? &schedule->late_timed : &schedule->late_others;
}

static void
rate_latency (const TsEvidence *evidence, TsFinding *finding)
{
  const TsSchedule *schedule = &evidence->schedule;
  const TsTally *late = choose_late (schedule);

  ts_finding_raise (finding,
                    late == &schedule->late_timed && late->count * 20 >= schedule->n_timed_wake_ups,
                    late->count >= MIN_LATE);
}

static void
describe_latency (const TsEvidence *evidence, TsFinding *finding)
{
  const TsTally *late = choose_late (&evidence->schedule);
  g_autofree char *name = ts_threads_full_name (evidence->threads, late->thread);
  TsFormatted longest = ts_format_duration (late->longest);

  ts_finding_point_at (finding, late);
  finding->figure = g_strdup_printf (_ ("The worst waited %s"), longest.text);
  ts_finding_say (
      finding,
      _ ("%s times, a thread woken by %s waited behind others for %s or more. At worst, "
         "%s waited %s."),
      ts_format_count (late->count).text,
      late == &evidence->schedule.late_timed ? _ ("a timer or by I/O") : _ ("another thread"),
      ts_format_duration (TS_LATE_WAKE_UP).text, name, longest.text);
}

/* A shorter time slice does nothing against a thread that ignores it. */
static void
advise_latency (const TsEvidence *evidence, TsAdvisor *advisor, TsFinding *finding)
{
  if (evidence->schedule.hogs.total + evidence->gc.long_syncs.total
      < choose_late (&evidence->schedule)->total / 4)
    ts_advise_flag (advisor, finding, TS_FLAG_SHORTER_SLICE, 0, TS_SHOULD_HELP,
                    _ ("the threads ahead in the queue then take shorter turns"));
  ts_advise (finding, _ ("Run fewer busy threads"),
             _ ("A woken thread joins the back of its capability’s queue. Run no more busy threads "
                "than capabilities, or use forkOn to keep them off this thread’s."));
}

const TsCause ts_scheduler_latency_cause = {
  .id = "scheduler-latency",
  .title = N_ ("Threads that wake up wait long to run"),
  .tracks = { "hec", "threads" },
  .rate = rate_latency,
  .describe = describe_latency,
  .advise = advise_latency,
};

static void
describe_short_of_cores (const TsEvidence *evidence, TsFinding *finding)
{
  const TsTally *starts = &evidence->schedule.slow_starts;

  ts_finding_point_at (finding, starts);
  finding->figure = g_strdup_printf (_ ("Starting late cost %s of their time"),
                                     ts_format_cost (evidence, finding).text);
  ts_finding_say (
      finding,
      _ ("A capability that runs nothing should start a thread within microseconds. One "
         "was late %s, by %s on average and %s at worst."),
      ts_format_times (starts->count).text,
      ts_format_duration (starts->total / MAX (starts->count, 1)).text,
      ts_format_duration (starts->longest).text);
  ts_advise (finding, _ ("Use no more capabilities than free cores"),
             _ ("They seem to wait for a core. Keep -N within the cores that are really free. The "
                "log does not say how many that is, but “record --perf” measures it."));
}

const TsCause ts_short_of_cores_cause = {
  .id = "short-of-cores",
  .title = N_ ("Capabilities with work to do are slow to start it"),
  .loss = N_ ("waiting for a core"),
  .tracks = { "activity", "hec" },
  .is_only_note = TRUE,
  .describe = describe_short_of_cores,
};

static void
describe_switching (const TsEvidence *evidence, TsFinding *finding)
{
  const TsLosses *losses = &evidence->losses;
  gint64 n_starts = MAX (evidence->schedule.n_starts, 1);
  TsFormatted each = ts_format_duration (
      (TsTime) MIN ((double) losses->shares[TS_SHARE_USED] * losses->n_caps / (double) n_starts,
                    (double) TS_TIME_MAX));

  finding->worst = evidence->schedule.times.queued.all.worst;
  finding->figure = g_strdup_printf (_ ("Threads ran for %s at a time"), each.text);
  ts_finding_say (finding,
                  _ ("Capabilities started a thread %s, to run it for %s on average. Getting ready "
                     "threads going took %s of their time."),
                  ts_format_times (n_starts).text, each.text,
                  ts_format_cost (evidence, finding).text);
  ts_advise (
      finding, _ ("Give each thread more to do at a time"),
      _ ("Hand over work in batches, or use a pool of workers in place of a thread for each "
         "small job. Keep threads that talk a lot on one capability, with forkOn. Switching "
         "to or from the main thread is slowest, as it has an OS thread of its own: move its "
         "loop into runInUnboundThread. Logging "
         "makes each switch slower, so this cost is lower without -l."));
}

const TsCause ts_thread_switching_cause = {
  .id = "thread-switching",
  .title = N_ ("Threads do little between one switch and the next"),
  .loss = N_ ("switching threads"),
  .tracks = { "activity", "hec" },
  .describe = describe_switching,
};
