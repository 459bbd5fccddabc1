/* The figures of two runs side by side, matched by key. */
#pragma once

#include <gio/gio.h>

#include "analysis/table/figures.h"
#include "analysis/table/spec.h"

/* A part of a comparison: the summary, and after it each listed table that says how to compare it.
 */
typedef guint TsCompared;

#define TS_COMPARED_SUMMARY 0

typedef enum
{
  TS_BEFORE,
  TS_AFTER,
  TS_CHANGE,
  TS_RELATIVE_CHANGE, /* 0.1 for a tenth more; infinite from nothing */
  TS_N_DIFFERENCE_VALUES
} TsDifferenceValue;

/* Its strings are valid UTF-8. */
typedef struct
{
  char *key;         /* "gc.pause_ns.max", "spans.request.total_ns" */
  char *name;        /* of the span, label or band, or else the summary's heading */
  const char *title; /* translated */
  TsUnit unit;
  gboolean is_detail;                    /* a short listing leaves it out */
  double values[TS_N_DIFFERENCE_VALUES]; /* NAN if not recorded */
  TsNotation notation;
} TsDifference;

/* One part of two runs, with its names ranked: those that changed most come first. There can be
 * millions, so their differences are made only on request. The summary counts as one name. */
typedef struct TsChanges TsChanges;

/* For any part but the summary, the scopes must have their threads. @before is NULL for the figures
 * of one run. For workers; NULL if cancelled. */
TsChanges *ts_changes_new (TsCompared part, const TsScope *before, const TsScope *after,
                           GCancellable *cancellable);
void ts_changes_free (TsChanges *changes);

/* The TsChanges of every part. */
GPtrArray *ts_changes_new_for_all (const TsScope *before, const TsScope *after);

guint ts_changes_count_names (const TsChanges *changes);

/* Whether the row at @rank has a main figure other than zero, without which a short listing skips
 * it. */
gboolean ts_changes_has_figures (const TsChanges *changes, guint rank);

/* An array of TsDifference, for up to @n_names from rank @first. Those of one name are together. */
GPtrArray *ts_changes_list (const TsChanges *changes, guint first, guint n_names);

/* The differences of the rows that have @key in any letter case, and of up to @n_names rows whose
 * keys are most like it, which an error can suggest. */
GPtrArray *ts_changes_list_near (const TsChanges *changes, const char *key, guint n_names);

/* All the differences of a part. NULL if cancelled. */
GPtrArray *ts_differences_new (TsCompared part, const TsScope *before, const TsScope *after,
                               GCancellable *cancellable);

/* How many bytes two keys begin with in common, in any letter case. */
gsize ts_keys_likeness (const char *a, const char *b);

guint ts_compared_count (void);

/* NULL for the summary. */
const TsTableSpec *ts_compared_table (TsCompared part);

/* The part that @key would be in. */
TsCompared ts_compared_of_key (const char *key);

const char *ts_compared_key (TsCompared part);
const char *ts_compared_title (TsCompared part); /* translated */

/* Sets its changes from its two values. */
void ts_difference_subtract (TsDifference *difference);

/* Whether it is zero or unrecorded in both runs, and so of no interest to people. */
gboolean ts_difference_is_blank (const TsDifference *difference);

/* For people: "59.9 ms", "+1.20 MB", "-12.5%". */
char *ts_difference_format (const TsDifference *difference, TsDifferenceValue which);

/* The cell and its @unit, for JSON. */
TsCell ts_difference_cell (const TsDifference *difference, TsDifferenceValue which, TsUnit *unit);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsChanges, ts_changes_free)
