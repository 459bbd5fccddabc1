/* The notes on what the diagnosis could not explain or check. */
#include <glib/gi18n-lib.h>

#include "analysis/gc/gc-stats.h"
#include "analysis/run/counters.h"
#include "findings/cause.h"

static void
describe_unexplained (const TsEvidence *evidence, TsFinding *finding)
{
  finding->figure =
      g_strdup_printf (_ ("%s has no known cause"), ts_format_part (evidence, finding->cost).text);
  ts_finding_say (finding,
                  _ ("For %s of their time, the capabilities ran no thread for a reason that the "
                     "events do not show."),
                  ts_format_cost (evidence, finding).text);
  ts_advise (finding, _ ("Check the log, and look at the timeline"),
             _ ("“threadscope-cli validate” says whether events are missing or contradict one "
                "another. The timeline shows when the capabilities were idle."));
}

const TsCause ts_unexplained_cause = {
  .id = "unexplained",
  .title = N_ ("Some lost time is unexplained"),
  .loss = N_ ("no known cause"),
  .is_only_note = TRUE,
  .describe = describe_unexplained,
};

static void
describe_lack (TsFinding *finding, TsNeed need, const char *unchecked)
{
  finding->is_unchecked = TRUE;
  finding->title = g_strdup (ts_need_describe_lack (need));
  finding->figure = g_strdup (_ ("Some checks were left out"));
  ts_finding_say (finding, "%s", unchecked);
  ts_advise (finding, _ ("Record with +RTS -l"), "%s", ts_need_advise (need));
}

static gboolean
is_eventlog (const TsEvidence *evidence)
{
  return evidence->scope->snapshot->file_kind == TS_FILE_EVENTLOG;
}

static void
rate_no_scheduler (const TsEvidence *evidence, TsFinding *finding)
{
  ts_finding_raise (finding, FALSE,
                    !ts_need_is_met (TS_NEEDS_SCHEDULER_EVENTS, evidence->scope->snapshot));
}

static void
describe_no_scheduler (const TsEvidence *evidence, TsFinding *finding)
{
  describe_lack (
      finding, TS_NEEDS_SCHEDULER_EVENTS,
      is_eventlog (evidence)
          ? _ ("Idle capabilities, blocking, deadlock and scheduler latency were not checked.")
          : _ ("A profile does not say what the runtime did, so nothing was checked."));
  if (!is_eventlog (evidence))
    {
      g_free (finding->title);
      finding->title = g_strdup (_ ("Findings need an eventlog"));
      g_free (finding->figure);
      finding->figure = g_strdup (_ ("This file is a profile"));
    }
}

const TsCause ts_no_scheduler_events_cause = {
  .id = "no-scheduler-events",
  .rate = rate_no_scheduler,
  .describe = describe_no_scheduler,
};

static void
rate_no_gc (const TsEvidence *evidence, TsFinding *finding)
{
  ts_finding_raise (finding, FALSE,
                    is_eventlog (evidence) && !ts_gc_was_recorded (evidence->scope->snapshot));
}

static void
describe_no_gc (const TsEvidence *evidence, TsFinding *finding)
{
  describe_lack (finding, TS_NEEDS_GC_EVENTS,
                 _ ("Time in GC, pauses, heap growth and deadlock were not checked."));
}

const TsCause ts_no_gc_events_cause = {
  .id = "no-gc-events",
  .rate = rate_no_gc,
  .describe = describe_no_gc,
};

static void
rate_no_sparks (const TsEvidence *evidence, TsFinding *finding)
{
  ts_finding_raise (finding, FALSE,
                    evidence->schedule.has_spark_threads
                        && !ts_need_is_met (TS_NEEDS_SPARK_COUNTS, evidence->scope->snapshot));
}

static void
describe_no_sparks (const TsEvidence *evidence, TsFinding *finding)
{
  describe_lack (finding, TS_NEEDS_SPARK_COUNTS,
                 _ ("The program ran sparks, but what became of them was not checked."));
}

const TsCause ts_no_spark_events_cause = {
  .id = "no-spark-events",
  .rate = rate_no_sparks,
  .describe = describe_no_sparks,
};

static gboolean
is_too_short (const TsEvidence *evidence)
{
  return evidence->wall > 0 && evidence->wall < TS_MIN_COST;
}

static gboolean
has_gaps (const TsEvidence *evidence)
{
  return ts_need_is_met (TS_NEEDS_SCHEDULER_EVENTS, evidence->scope->snapshot)
         && ts_is_costly (evidence, evidence->losses.shares[TS_SHARE_UNKNOWN], 0.1);
}

static gint64
count_collections (const TsEvidence *evidence)
{
  return evidence->gc.pauses.count + evidence->gc.idle.count + evidence->gc.censuses.count;
}

/* Memory is measured only at collections, and a trend takes three. */
static gboolean
hides_growth (const TsEvidence *evidence)
{
  return evidence->wall >= TS_SECOND && count_collections (evidence) < 3
         && evidence->gc.copied >= TS_MIN_GROWTH;
}

static void
rate_not_checked (const TsEvidence *evidence, TsFinding *finding)
{
  ts_finding_raise (finding, FALSE,
                    evidence->settings.is_unthreaded || is_too_short (evidence)
                        || has_gaps (evidence) || hides_growth (evidence));
}

static void
describe_not_checked (const TsEvidence *evidence, TsFinding *finding)
{
  const char *figure = _ ("Sparks need the threaded runtime");

  if (is_too_short (evidence))
    {
      figure = _ ("The range is too short to judge");
      ts_finding_say (finding, _ ("Less than %s is too short to tell a loss from noise."),
                      ts_format_duration (TS_MIN_COST).text);
      ts_advise (finding, _ ("Judge a longer range"),
                 _ ("Choose a longer range, or a larger input."));
    }
  else if (has_gaps (evidence))
    {
      figure = _ ("Events are missing");
      ts_finding_say (finding, _ ("The log lacks the events for %s, which was not judged."),
                      ts_format_part (evidence, evidence->losses.shares[TS_SHARE_UNKNOWN]).text);
      ts_advise (finding, _ ("Let the program exit by itself"),
                 _ ("Let the program exit by itself, or record it with “threadscope-cli record”."));
    }
  else if (hides_growth (evidence))
    {
      figure = _ ("Too few collections to look for a leak");
      ts_finding_say (finding,
                      _ ("The program collected only %s and copied %s, which does not show "
                         "whether its memory grows."),
                      ts_format_times (count_collections (evidence)).text,
                      ts_format_bytes ((double) evidence->gc.copied).text);
      ts_advise (finding, _ ("Look for a leak with +RTS -hT -l"),
                 _ ("To look for a leak, run it with +RTS -hT -l, which measures the heap "
                    "regularly."));
    }
  if (evidence->settings.is_unthreaded)
    {
      ts_finding_say (finding, _ ("The program was built without -threaded, so any sparks were "
                                  "neither run nor logged."));
      ts_advise (finding, _ ("Build with -threaded if it uses sparks"),
                 _ ("If it uses “par” or strategies, build it with -threaded -rtsopts, and choose "
                    "the number of capabilities with -N."));
    }
  finding->figure = g_strdup (figure);
}

const TsCause ts_not_checked_cause = {
  .id = "not-checked",
  .title = N_ ("Some checks could not be made"),
  .rate = rate_not_checked,
  .describe = describe_not_checked,
};
