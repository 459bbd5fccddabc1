/* Whose work each of perf's samples was, where the data decides it.
 *
 * - A worker serves the capability that it was made for, and a bound thread keeps its OS thread.
 * - The OS thread that starts and stops a run or a collection is on a CPU at both moments. This
 *   needs --switch-events, and is not used if perf lost records.
 * - An OS thread holds one capability at most. In Haskell code it holds one that runs a thread, and
 *   in the collector's code one that collects.
 * - A safe foreign call belongs to its Haskell thread, and to no capability. */
#pragma once

#include "profile/native-code.h"
#include "profile/os-intervals.h"
#include "profile/sampling.h"

typedef enum
{
  TS_PHASE_MUTATOR, /* as in `+RTS -s`: all that is not GC */
  TS_PHASE_GC,
  TS_PHASE_UNDECIDED,
  TS_N_PHASES
} TsPhase;

typedef struct
{
  TsSampleOwner owner;
  TsPhase phase;
} TsAttribution;

typedef struct TsAttributor TsAttributor;

/* Reads the log, if the clocks are aligned. Both arguments must outlive it. NULL if cancelled. */
TsAttributor *ts_attributor_new (const TsSnapshot *snapshot, const TsNativeCode *code,
                                 GCancellable *cancellable);
void ts_attributor_free (TsAttributor *self);

/* @os_thread is a place in TsPerf.threads. It is quickest in time order. */
TsAttribution ts_attribute (TsAttributor *self, guint32 os_thread, const TsPerfSample *sample);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsAttributor, ts_attributor_free)
