/* The figures of two runs side by side, matched by key. */
#pragma once

#include <gio/gio.h>

#include "analysis/scope.h"
#include "analysis/table.h"

typedef enum
{
  TS_COMPARED_SUMMARY,
  TS_COMPARED_SPANS,
  TS_COMPARED_THREADS,
  TS_COMPARED_BANDS,
  TS_N_COMPARED
} TsCompared;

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
} TsDifference;

/* An array of TsDifference. Those of one name are together, and the names that changed most come
 * first. Both scopes must have their threads. For workers; NULL if cancelled. */
GPtrArray *ts_differences_new (TsCompared part, const TsScope *before, const TsScope *after,
                               GCancellable *cancellable);

/* The same for only the @n_names that changed most, which takes far less memory where there are
 * many. @n_omitted counts the other names, but for those whose main figures are all blank. The
 * summary is always whole. */
GPtrArray *ts_differences_new_largest (TsCompared part, const TsScope *before, const TsScope *after,
                                       guint n_names, guint *n_omitted);

const char *ts_compared_key (TsCompared part);
const char *ts_compared_title (TsCompared part); /* translated */

/* Whether it is zero or unrecorded in both runs, and so of no interest to people. */
gboolean ts_difference_is_blank (const TsDifference *difference);

/* For people: "59.9 ms", "+1.20 MB", "-12.5%". */
char *ts_difference_format (const TsDifference *difference, TsDifferenceValue which);

/* The cell and its @unit, for JSON. */
TsCell ts_difference_cell (const TsDifference *difference, TsDifferenceValue which, TsUnit *unit);
