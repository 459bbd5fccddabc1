/* What is wrong with a run: each finding names a cause, shows the evidence and says what to try.
 * docs/reference/findings.md gives the rules. Immutable once made, so any thread may read it. */
#pragma once

#include "analysis/scope/scope.h"
#include "findings/losses.h"

#define TS_MAX_FINDING_TRACKS 4

typedef enum
{
  TS_SEVERITY_WARNING,
  TS_SEVERITY_NOTE,
  TS_SEVERITY_NONE /* it is not listed */
} TsSeverity;

/* Its texts are translated plain UTF-8, and may quote the log. */
typedef struct
{
  TsCauseId cause;
  const char *id; /* "gc-heavy" */
  TsSeverity severity;
  char *title;
  char *evidence;
  char *advice;
  char *flags;             /* the runtime flags that the advice names, or NULL */
  TsTime cost;             /* its part of the lost time, or TS_NULL if it has none */
  TsTime weight;           /* what ranks it: the cost, and that of its symptoms */
  gint64 bytes_per_minute; /* what a leak costs, or 0 */
  TsRange worst;  /* the instance to zoom to; empty for a note of events that the log lacks */
  guint32 thread; /* the one to show, or 0 */
  const char *const *tracks; /* ids, up to a NULL; "hec" is every "hec-N" */
  guint variant;             /* tells apart the findings of one cause */
  gboolean is_span;          /* the worst instance is a span of that thread */
  gboolean is_unchecked;     /* it says that the log lacks the events that some rules need */
  char *figure;              /* the evidence in a few words */
  char *action;              /* the advice in a few words */
} TsFinding;

typedef struct
{
  GArray *items;  /* TsFinding, the likeliest cause first; warnings come before notes */
  GArray *losses; /* TsLosses, for each process */
} TsFindings;

/* It replays the range once. Those of a whole run are kept with its snapshot. NULL if cancelled. */
TsFindings *ts_diagnose (const TsScope *scope, GCancellable *cancellable);

/* Whether those of the whole run are at hand. */
gboolean ts_run_is_diagnosed (const TsSnapshot *snapshot);

TsFindings *ts_findings_new (void);
void ts_findings_unref (TsFindings *findings);

static inline const TsFinding *
ts_findings_at (const TsFindings *findings, guint index)
{
  return &g_array_index (findings->items, TsFinding, index);
}

/* The id that the user means by @typed. The error lists the ids. */
const char *ts_finding_id_find (const char *typed, GError **error);

/* How many are at least as grave as @severity. */
guint ts_findings_count (const TsFindings *findings, TsSeverity severity);

/* "1 warning, 2 notes". It is "No problems found" only if little was lost and no check was left out
 * for lack of events. */
char *ts_findings_describe (const TsFindings *findings);

/* Whether it says so. */
gboolean ts_findings_are_clean (const TsFindings *findings);

/* Adds @more to the new string or NULL in @text, after a space. */
void ts_words_append (char **text, const char *more);

/* The table "diagnose". */
TsTable *ts_findings_table (const TsFindings *findings);

/* For JSON and options: "warning". */
const char *ts_severity_key (TsSeverity severity);

/* For people: "Warning". */
const char *ts_severity_title (TsSeverity severity);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsFindings, ts_findings_unref)
