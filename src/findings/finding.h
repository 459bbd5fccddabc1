/* What is wrong with a run: each finding names a cause, shows the evidence and says what to try.
 * docs/findings.md gives the rules. Immutable once made, so any thread may read it. */
#pragma once

#include "analysis/scope/scope.h"
#include "analysis/table/table.h"

#define TS_MAX_FINDING_TRACKS 4

typedef enum
{
  TS_SEVERITY_WARNING,
  TS_SEVERITY_NOTE
} TsSeverity;

/* Its texts are translated plain UTF-8, and may quote the log. */
typedef struct
{
  const char *id; /* "gc-heavy" */
  TsSeverity severity;
  char *title;
  char *evidence;
  char *advice;
  TsTime cost;    /* the wall time that it cost, or TS_NULL if that cannot be said */
  TsRange worst;  /* the instance to zoom to; empty for a note of events that the log lacks */
  guint32 thread; /* the one to show, or 0 */
  const char *tracks[TS_MAX_FINDING_TRACKS + 1]; /* ids, up to a NULL; "hec" is every "hec-N" */
  gboolean is_unchecked; /* it says that the log lacks the events that some rules need */
  char *figure;          /* the evidence in a few words */
  char *action;          /* the advice in a few words */
} TsFinding;

typedef struct
{
  GArray *items; /* TsFinding, the likeliest cause first; warnings come before notes */
} TsFindings;

/* It replays the range once; without the scope's threads, all that precedes it too. NULL if
 * cancelled. */
TsFindings *ts_diagnose (const TsScope *scope, GCancellable *cancellable);

TsFindings *ts_findings_new (void);
void ts_findings_free (TsFindings *findings);

static inline const TsFinding *
ts_findings_at (const TsFindings *findings, guint index)
{
  return &g_array_index (findings->items, TsFinding, index);
}

/* The id that the user means by @typed. The error lists the ids. */
const char *ts_finding_id_find (const char *typed, GError **error);

/* How many are at least as grave as @severity. */
guint ts_findings_count (const TsFindings *findings, TsSeverity severity);

/* "1 warning, 2 notes". It is "No problems found" only if there is no finding at all. */
char *ts_findings_describe (const TsFindings *findings);

/* id, severity, title, evidence, advice, start_ns, end_ns, cost_ns, thread. */
TsTable *ts_findings_table (const TsFindings *findings);

/* For JSON and options: "warning". */
const char *ts_severity_key (TsSeverity severity);

/* For people: "Warning". */
const char *ts_severity_title (TsSeverity severity);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsFindings, ts_findings_free)
