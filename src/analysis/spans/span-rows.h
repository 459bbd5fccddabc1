/* The spans of a scope, by the thread that started them. Each thread's are packed into rows in
 * which none overlap, each below the span that holds it. The rows have prefix sums, so a pixel
 * costs one search. It takes 32 bytes a span, is built on a worker, and then never changes. */
#pragma once

#include "analysis/spans/spans.h"

#define TS_MAX_SPAN_DEPTH 24

typedef struct
{
  TsRange range;
  TsTime covered; /* by the earlier items of its row */
  guint32 span;   /* the first of them */
  guint32 count;  /* over 1 where spans overlap in the deepest row */
} TsSpanItem;

typedef struct
{
  const TsSpanItem *items; /* by start; there is at least one */
  guint32 n_items;
} TsSpanRow;

/* A thread; or, in a log without scheduler events, a capability. */
typedef struct
{
  guint32 key;
  guint32 thread; /* or 0 */
  guint16 cap;
  guint16 n_rows; /* the last is for unmatched messages, if it has any */
  guint32 first_row;
} TsSpanOwner;

typedef struct
{
  GArray *owners; /* TsSpanOwner, by ascending id */
  GArray *rows;   /* TsSpanRow */
  TsSpanItem *items;
  gsize size; /* in bytes */
} TsSpanRows;

TsSpanRows *ts_span_rows_new (const TsSpans *spans, const TsScope *scope);
void ts_span_rows_free (TsSpanRows *rows);

/* NULL if it has no spans. @cap matters only if @thread is 0. */
const TsSpanOwner *ts_span_rows_find_owner (const TsSpanRows *rows, guint32 thread, guint16 cap);

static inline const TsSpanRow *
ts_span_rows_at (const TsSpanRows *rows, const TsSpanOwner *owner, guint depth)
{
  return &g_array_index (rows->rows, TsSpanRow, owner->first_row + depth);
}

/* The items of @row that touch @range, of which there may be none. */
TsSpanRow ts_span_row_find (const TsSpanRow *row, TsRange range);

/* How much of @range is covered by the @found items, of which there must be some. */
TsTime ts_span_row_covered (const TsSpanRow *found, TsRange range);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsSpanRows, ts_span_rows_free)
