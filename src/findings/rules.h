/* The rules. Each looks at what was gathered once, and gives a finding or stays quiet.
 * docs/findings.md explains every threshold. */
#pragma once

#include "analysis/run/counters.h"
#include "findings/finding.h"
#include "findings/schedule.h"

/* Less than this is start-up and noise, whatever its share. */
#define TS_MIN_COST (30 * TS_MS)

typedef struct
{
  const TsScope *scope;
  TsRange range; /* the part of the scope in which every capability's events are known */
  TsTime wall;
  TsCollections gc;
  GCancellable *cancellable;
  TsSchedule schedule;
  const TsThreads *threads;
  gboolean idleness_is_explained; /* by the warning of an earlier rule */
} TsRuleInput;

typedef struct
{
  TsFinding finding; /* without an id if the rule is quiet */
  TsTime weight;     /* ranks it: the cost, and that of its symptoms */
  gboolean explains_idleness;
} TsVerdict;

#define TS_QUIET ((TsVerdict){ 0 })

typedef TsVerdict TsRule (const TsRuleInput *input);

TsRule ts_rule_gc_sync, ts_rule_gc_heavy, ts_rule_long_pause, ts_rule_heap_growth;
TsRule ts_rule_descheduled, ts_rule_slow_span;
TsRule ts_rule_sparks_overflow, ts_rule_sparks_wasted, ts_rule_sparks_trivial;
TsRule ts_rule_deadlock, ts_rule_blackhole, ts_rule_mvar_contention, ts_rule_mvar_held,
    ts_rule_stm_waiting, ts_rule_scheduler_latency, ts_rule_idle_capabilities;

static inline gboolean
ts_rule_is_costly (const TsRuleInput *input, TsTime time, double share)
{
  return time >= TS_MIN_COST && (double) time >= share * (double) input->wall;
}

/* With its share of the wall time: "59.9 ms (12.0%)". */
TsFormatted ts_rule_format_part (const TsRuleInput *input, TsTime time);

/* "once", "6 times". */
TsFormatted ts_rule_format_times (gint64 count);

/* The wall time that busy capabilities would have saved in @underused time. */
TsTime ts_rule_idle_cost (const TsRuleInput *input, TsTime underused);

static inline TsSeverity
ts_warning_if (gboolean is_grave)
{
  return is_grave ? TS_SEVERITY_WARNING : TS_SEVERITY_NOTE;
}
