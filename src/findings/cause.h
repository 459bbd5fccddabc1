/* A cause, and the evidence that all of them are judged on. losses.c has split the lost time among
 * them before any is examined. docs/reference/findings.md explains every threshold. */
#pragma once

#include "findings/advice.h"
#include "findings/collections.h"
#include "findings/memory.h"
#include "findings/requests.h"
#include "findings/spark-use.h"

/* Less than this is start-up and noise, whatever its share. */
#define TS_MIN_COST (30 * TS_MS)

/* Ordinary programs spend a tenth or two of their time collecting. */
#define TS_NOTABLE_GC 0.15
#define TS_HEAVY_GC 0.3

struct TsEvidence
{
  const TsScope *scope;
  TsRange range; /* the part of the scope before the exit in which all events are known */
  TsTime wall;   /* the length of the scope, which shares are of */
  GCancellable *cancellable;
  TsRuntimeSettings settings;
  gboolean is_compiler;
  TsSchedule schedule;
  const TsThreads *threads;
  TsRequests requests;
  TsCollections gc;
  TsMemory memory;
  TsSparkUse sparks;
  TsLosses losses;
};

typedef struct
{
  const char *id;
  const char *title; /* untranslated, as is the next */
  const char *loss;  /* what a verdict says that time was lost to; NULL if it claims none */
  const char *tracks[TS_MAX_FINDING_TRACKS + 1];
  gboolean is_only_note;
  /* The shares of the time from which its cost makes it a note and a warning; 0 for the usual. */
  double note_share;
  double warning_share;

  /* Optional: how many findings it may have, if not one. Each has its number as its variant. */
  guint (*count) (const TsEvidence *evidence);
  /* Optional. It may make @finding graver than its cost does, and change its weight. */
  void (*rate) (const TsEvidence *evidence, TsFinding *finding);
  /* These are called only for a finding that is listed. The advice is given in the order of the
   * list, so a flag goes to the finding that matters most. Advice that names no flag may be given
   * with the description instead. */
  void (*describe) (const TsEvidence *evidence, TsFinding *finding);
  void (*advise) (const TsEvidence *evidence, TsAdvisor *advisor, TsFinding *finding);
} TsCause;

#define TS_DECLARE_CAUSE(id, name) extern const TsCause ts_##name##_cause;
TS_FOR_EACH_CAUSE (TS_DECLARE_CAUSE)

extern const TsCause *const ts_causes[TS_N_CAUSES];

static inline gboolean
ts_is_costly (const TsEvidence *evidence, TsTime time, double share)
{
  return time >= TS_MIN_COST && (double) time >= share * (double) evidence->wall;
}

/* Makes @finding at least a warning if @is_warning, or else at least a note if @is_note. */
static inline void
ts_finding_raise (TsFinding *finding, gboolean is_warning, gboolean is_note)
{
  TsSeverity severity = is_warning ? TS_SEVERITY_WARNING
                        : is_note  ? TS_SEVERITY_NOTE
                                   : TS_SEVERITY_NONE;

  finding->severity = MIN (finding->severity, severity);
}

/* Whether timers or I/O keep waking the program, so that someone may be waiting for it. The
 * compiler's I/O is with the assembler and the linker. */
static inline gboolean
ts_is_responsive (const TsEvidence *evidence)
{
  return evidence->schedule.n_timed_wake_ups >= 5 && !evidence->is_compiler;
}

/* The cost of the pauses that the program's allocation or requests caused. */
static inline TsTime
ts_cost_of_pauses (const TsEvidence *evidence)
{
  return evidence->losses.costs[TS_CAUSE_GC_HEAVY] + evidence->losses.costs[TS_CAUSE_LONG_PAUSE];
}

/* With its share of the wall time: "59.9 ms (12.0%)". */
TsFormatted ts_format_part (const TsEvidence *evidence, TsTime time);

/* "once", "6 times". */
TsFormatted ts_format_times (gint64 count);

/* The finding's cost as a share of the capabilities' time: "49.8%". */
TsFormatted ts_format_cost (const TsEvidence *evidence, const TsFinding *finding);

/* Adds a sentence or more to the evidence of @finding. */
G_GNUC_PRINTF (2, 3) void ts_finding_say (TsFinding *finding, const char *format, ...);

/* Makes the worst of @tally the instance to show. */
static inline void
ts_finding_point_at (TsFinding *finding, const TsTally *tally)
{
  finding->worst = tally->worst;
  finding->thread = tally->thread;
}
