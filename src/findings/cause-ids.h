/* The causes that a finding can name. Where two rank alike, the earlier comes first, so a cause
 * stands before its symptoms. */
#pragma once

/* X (ID, name) stands for TS_CAUSE_ID and for ts_name_cause, which is defined beside its rule. */
/* clang-format off */
#define TS_FOR_EACH_CAUSE(X) \
  X (DEADLOCK, deadlock) X (DESCHEDULED, descheduled) X (ONE_CAPABILITY, one_capability) \
  X (SPARKS_OVERFLOW, sparks_overflow) X (SPARKS_TINY, sparks_tiny) \
  X (SPARKS_FIZZLED, sparks_fizzled) X (SPARKS_GCD, sparks_gcd) X (SPARKS_TRIVIAL, sparks_trivial) \
  X (THREAD_LEAK, thread_leak) X (DEEP_STACK, deep_stack) X (FRAGMENTATION, fragmentation) \
  X (HEAP_GROWTH, heap_growth) X (GC_SYNC, gc_sync) X (IDLE_GC, idle_gc) \
  X (GC_HEAVY, gc_heavy) X (LONG_PAUSE, long_pause) X (PARALLEL_GC, parallel_gc) \
  X (CAPABILITY_HOG, capability_hog) X (BLACKHOLE, blackhole) X (MVAR_HELD, mvar_held) \
  X (MVAR_CONTENTION, mvar_contention) X (STM_WAITING, stm_waiting) \
  X (TAIL_LATENCY, tail_latency) \
  X (SERIAL_PHASE, serial_phase) X (IMBALANCE, imbalance) X (SHORT_OF_CORES, short_of_cores) \
  X (THREAD_SWITCHING, thread_switching) X (SCHEDULER_LATENCY, scheduler_latency) \
  X (SLOW_SPAN, slow_span) X (PROFILER, profiler) X (UNEXPLAINED, unexplained) \
  X (NO_SCHEDULER_EVENTS, no_scheduler_events) X (NO_GC_EVENTS, no_gc_events) \
  X (NO_SPARK_EVENTS, no_spark_events) X (NOT_CHECKED, not_checked)
/* clang-format on */

#define TS_CAUSE_ENUMERATOR(id, name) TS_CAUSE_##id,

typedef enum
{
  TS_FOR_EACH_CAUSE (TS_CAUSE_ENUMERATOR) TS_N_CAUSES
} TsCauseId;
