/* What a log must hold for a result to be made from it, and how to record that. The test and the
 * wording of "The log has no X. Run the program with Y" are here and nowhere else. Any thread may
 * ask, and no answer reads an event. */
#pragma once

#include "index/snapshot.h"

/* The events of single sparks, and those that GHC wrote before 7.4. */
#define TS_SPARK_KINDS                                                                             \
  TS_KINDS (TS_EVENT_SPARK_CREATE, TS_EVENT_SPARK_DUD, TS_EVENT_SPARK_OVERFLOW,                    \
            TS_EVENT_SPARK_RUN, TS_EVENT_SPARK_STEAL, TS_EVENT_SPARK_FIZZLE, TS_EVENT_SPARK_GC)
#define TS_OLD_SPARK_KINDS TS_KINDS (TS_EVENT_OLD_RUN_SPARK, TS_EVENT_OLD_STEAL_SPARK)
#define TS_ANY_SPARK_KINDS ts_kind_set_union (TS_SPARK_KINDS, TS_OLD_SPARK_KINDS)

typedef enum
{
  TS_NEEDS_NOTHING,
  TS_NEEDS_SCHEDULER_EVENTS,
  TS_NEEDS_GC_EVENTS, /* the runtime was logging its collector, even if that never ran */
  TS_NEEDS_ALLOCATION,
  TS_NEEDS_SPARK_COUNTS,
  TS_NEEDS_SPARK_EVENTS, /* one for each spark, and not just the counts that the runtime samples */
  TS_NEEDS_SPANS,        /* any message passes the test, since only reading them would tell more */
  TS_NEEDS_MARKERS,
  TS_NEEDS_TIME_PROFILE,
  TS_NEEDS_HEAP_PROFILE,
  TS_NEEDS_TICKY,
  TS_NEEDS_PROF_FILE,
  TS_NEEDS_PERF,
} TsNeed;

gboolean ts_need_is_met (TsNeed need, const TsSnapshot *snapshot);

/* Whether a table is still given, with a warning, for a log that does not meet @need. It is so for
 * what a plain +RTS -l records in any program, so that scripts survive a log that is cut short. */
static inline gboolean
ts_need_is_optional (TsNeed need)
{
  return need == TS_NEEDS_SCHEDULER_EVENTS || need == TS_NEEDS_GC_EVENTS || need == TS_NEEDS_SPANS
         || need == TS_NEEDS_MARKERS;
}

/* "The log has no scheduler events". It is translated, as is the next. */
const char *ts_need_describe_lack (TsNeed need);

/* "Run the program with +RTS -l." */
const char *ts_need_advise (TsNeed need);

/* The advice for TS_NEEDS_SPANS, with the user's own prefixes. */
char *ts_need_advise_on_spans (const char *start, const char *stop);

/* Sets @error to TS_ERROR_NOT_RECORDED, with both those sentences, and returns FALSE. */
gboolean ts_need_fail (TsNeed need, GError **error);

/* Fails in that way unless @snapshot meets @need. */
gboolean ts_need_check (TsNeed need, const TsSnapshot *snapshot, GError **error);
