/* The spans that pass a filter, packed into rows within which none overlap, with prefix sums so
 * that a pixel costs one search. 24 bytes a span. Built on a worker, and then immutable. */
#pragma once

#include "analysis/spans/spans.h"

#define TS_MAX_SPAN_LANES 8

typedef struct
{
  TsTime start;
  TsTime covered; /* by the row, up to the end of this item */
  guint32 span;   /* the first of them */
  guint32 count;  /* over 1 where spans that found no lane overlap */
} TsSpanItem;

typedef struct
{
  TsSnapshot *snapshot; /* it keeps the spans alive */
  const TsSpans *spans;
  TsArena *arena;
  /* TsSpanItem: the lanes, then what did not fit, then the unmatched. None is empty. */
  TsArray rows[TS_MAX_SPAN_LANES + 2];
  guint n_rows;
} TsSpanRows;

/* NULL if cancelled. */
TsSpanRows *ts_span_rows_new (const TsScope *scope, GCancellable *cancellable);
void ts_span_rows_free (TsSpanRows *rows);

TsRange ts_span_row_range (const TsArray *row, gsize index);

/* The items that touch @range lie from @first up to the result. On entry, @first is 0 or the result
 * of an earlier range. */
gsize ts_span_row_find (const TsArray *row, TsRange range, gsize *first);

/* How much of @range those items cover. There must be some. */
TsTime ts_span_row_covered (const TsArray *row, TsRange range, gsize first, gsize end);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsSpanRows, ts_span_rows_free)
