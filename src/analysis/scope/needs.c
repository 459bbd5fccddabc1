#include "analysis/scope/needs.h"

#include <glib/gi18n-lib.h>
#include <threadscope/error.h>

#include "index/markers.h"

static const struct
{
  const char *lack;
  const char *advice;
} wording[] = {
  [TS_NEEDS_NOTHING] = { N_ ("The log has no events"), N_ ("Run the program with +RTS -l.") },
  [TS_NEEDS_SCHEDULER_EVENTS] = { N_ ("The log has no scheduler events"),
                                  N_ ("Run the program with +RTS -l, or add “s” after -l.") },
  [TS_NEEDS_GC_EVENTS] = { N_ ("The log has no GC events"),
                           N_ ("Run the program with +RTS -l, or add “g” after -l.") },
  [TS_NEEDS_ALLOCATION] = { N_ ("The log has no allocation counters"),
                            N_ ("Run the program with +RTS -l, or add “g” after -l.") },
  [TS_NEEDS_SPARK_COUNTS] = { N_ ("The log has no spark counters"),
                              N_ ("Build the program with -threaded, and run it with +RTS -l, or "
                                  "add “p” after -l.") },
  [TS_NEEDS_SPARK_EVENTS] = { N_ ("The log has no events for single sparks"),
                              N_ ("Run the program with +RTS -lf to record each spark’s thread and "
                                  "duration.") },
  [TS_NEEDS_SPANS] = { N_ ("The log has no spans"),
                       N_ ("Mark them with traceEventIO \"START name\" and \"STOP name\", and run "
                           "the program with +RTS -l.") },
  [TS_NEEDS_MARKERS] = { N_ ("The log has no markers that begin a phase"),
                         N_ ("Begin each phase with traceMarkerIO \"name\", and run the program "
                             "with +RTS -l.") },
  [TS_NEEDS_TIME_PROFILE] = { N_ ("The log has no time profile"),
                              N_ ("Record any build with “threadscope-cli record --perf”, or "
                                  "sample it with ghc-stack-profiler. For cost "
                                  "centres, build with -prof (GHC 8.10 or later) and run with "
                                  "+RTS -p -l.") },
  [TS_NEEDS_HEAP_PROFILE] = { N_ ("The log has no heap profile"),
                              N_ ("Run the program with +RTS -l -hT, or with -hi if it was built "
                                  "with -finfo-table-map, or with -hc, -hm, -hd, -hy, -hr or -hb "
                                  "if it was built with -prof. For a short run, add -i0.01 to take "
                                  "censuses more often.") },
  [TS_NEEDS_TICKY] = { N_ ("The log has no ticky counters"),
                       N_ ("Build the program with -ticky, and run it with +RTS -lT.") },
  [TS_NEEDS_PROF_FILE] = { N_ ("There is no .prof file of this run"),
                           N_ ("Build with -prof, run with +RTS -P -l, and keep NAME.prof beside "
                               "NAME.eventlog.") },
  [TS_NEEDS_PERF] = { N_ ("There is no perf recording"),
                      N_ ("Open a perf.data, alone or beside the eventlog (--perf).") },
};

/* Any one of these events meets @need. */
static TsKindSet
list_kinds (TsNeed need)
{
  switch (need)
    {
    case TS_NEEDS_SCHEDULER_EVENTS:
      return TS_KINDS (TS_EVENT_RUN_THREAD);
    case TS_NEEDS_GC_EVENTS:
      return TS_KINDS (TS_EVENT_GC_START, TS_EVENT_HEAP_ALLOCATED, TS_EVENT_HEAP_SETTINGS);
    case TS_NEEDS_ALLOCATION:
      return TS_KINDS (TS_EVENT_HEAP_ALLOCATED);
    case TS_NEEDS_SPARK_COUNTS:
      return ts_kind_set_union (TS_KINDS (TS_EVENT_SPARK_COUNTERS), TS_ANY_SPARK_KINDS);
    case TS_NEEDS_SPARK_EVENTS:
      return TS_ANY_SPARK_KINDS;
    case TS_NEEDS_SPANS:
      return TS_KINDS (TS_EVENT_USER_MESSAGE, TS_EVENT_USER_BINARY);
    case TS_NEEDS_TIME_PROFILE:
      return TS_KINDS (TS_EVENT_TIME_PROFILE_BEGIN, TS_EVENT_TIME_SAMPLE, TS_EVENT_STACK_SAMPLE);
    case TS_NEEDS_HEAP_PROFILE:
      return TS_KINDS (TS_EVENT_HEAP_PROFILE_BEGIN, TS_EVENT_CENSUS_BEGIN,
                       TS_EVENT_BIOGRAPHY_BEGIN);
    default:
      return TS_KINDS (TS_EVENT_TICKY_DEFINITION, TS_EVENT_TICKY_SAMPLE);
    }
}

gboolean
ts_need_is_met (TsNeed need, const TsSnapshot *snapshot)
{
  if (need == TS_NEEDS_PERF)
    return snapshot->perf != NULL;
  if (need == TS_NEEDS_MARKERS)
    return ts_snapshot_has_phases (snapshot);
  if (snapshot->prof != NULL && snapshot->prof->stacks->len > 0
      && (need == TS_NEEDS_PROF_FILE || need == TS_NEEDS_TIME_PROFILE))
    return TRUE;
  if (need == TS_NEEDS_PROF_FILE)
    return FALSE;
  /* While a log is still arriving, the first counter comes with the first collection. */
  if (need == TS_NEEDS_ALLOCATION && snapshot->state == TS_TRACE_LOADING)
    need = TS_NEEDS_GC_EVENTS;
  return need == TS_NEEDS_NOTHING || ts_kind_set_meets (snapshot->kinds, list_kinds (need));
}

const char *
ts_need_describe_lack (TsNeed need)
{
  return _ (wording[need].lack);
}

const char *
ts_need_advise (TsNeed need)
{
  return _ (wording[need].advice);
}

char *
ts_need_advise_on_spans (const char *start, const char *stop)
{
  return g_strdup_printf (_ ("Mark them with traceEventIO \"%s name\" and \"%s name\", and run the "
                             "program with +RTS -l."),
                          start, stop);
}

gboolean
ts_need_fail (TsNeed need, GError **error)
{
  g_set_error (error, TS_ERROR, TS_ERROR_NOT_RECORDED, "%s. %s", ts_need_describe_lack (need),
               ts_need_advise (need));
  return FALSE;
}

gboolean
ts_need_check (TsNeed need, const TsSnapshot *snapshot, GError **error)
{
  return ts_need_is_met (need, snapshot) || ts_need_fail (need, error);
}
