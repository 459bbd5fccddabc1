/* The stretches of time that a program brackets with "START x" and "STOP x" messages, or with those
 * of another convention (span-messages.h). They are built once for each snapshot and pair of
 * prefixes, take 72 bytes each, and never change. span-table.h has the figures by name. */
#pragma once

#include "analysis/scope/scope.h"
#include "index/replay.h"

#define TS_NO_SPAN G_MAXUINT32

typedef enum
{
  TS_SPAN_MATCHED,
  TS_SPAN_NEVER_STOPPED,
  TS_SPAN_NEVER_STARTED,
} TsSpanKind;

/* What the thread that started a span did. All but the last add up to its length. */
typedef enum
{
  TS_SPAN_RUNNING,
  TS_SPAN_RUNNABLE,
  TS_SPAN_BLOCKED, /* or finished, while the span waits for another thread to stop it */
  TS_SPAN_FOREIGN,
  TS_SPAN_GC,
  TS_SPAN_ASLEEP, /* or waiting for I/O */
  TS_SPAN_UNKNOWN,
  TS_SPAN_SELF, /* it was the latest of that thread's open spans */
  TS_N_SPAN_TIMES
} TsSpanTime;

typedef struct
{
  TsRange range; /* empty if unmatched */
  guint32 name;
  guint32 thread; /* 0 in a log without scheduler events */
  guint32 stop_thread;
  guint32 parent;    /* the thread's latest open span when it began, or TS_NO_SPAN */
  guint32 recursion; /* the span of its thread, name and number that holds it, or TS_NO_SPAN */
  guint16 cap;
  guint8 kind;
  /*< private >*/
  guint8 is_open;
  guint32 times[TS_N_SPAN_TIMES];
} TsSpan;

typedef struct
{
  GArray *spans; /* TsSpan: by start, and then the STOPs that have no START */
  GArray *names; /* TsText, in the snapshot */
  /*< private >*/
  GArray *long_times;
  GArray *crossings;    /* TsSpanCrossing, by index */
  GArray *notes;        /* TsSpanNote, by span: see span-notes.h */
  GArray *links;        /* the parents that notes name */
  gboolean has_numbers; /* some message gave its span one */
} TsSpans;

/* With the scope's prefixes, whatever its range and filter. It may read the log, so call it on a
 * worker. The result lives as long as the snapshot. NULL if cancelled. */
const TsSpans *ts_spans_get (const TsScope *scope, GCancellable *cancellable);

/* The same without parents and times, which take a replay. */
const TsSpans *ts_spans_get_pairs (const TsScope *scope, GCancellable *cancellable);

/* For the UI thread. It is exact once the pairs are built, and until then goes by a sample of the
 * messages. */
gboolean ts_spans_are_likely (const TsScope *scope);

static inline TsSpan *
ts_spans_at (const TsSpans *spans, guint32 index)
{
  return &g_array_index (spans->spans, TsSpan, index);
}

static inline guint32
ts_spans_index_of (const TsSpans *spans, const TsSpan *span)
{
  return (guint32) (span - ts_spans_at (spans, 0));
}

static inline TsText
ts_spans_name (const TsSpans *spans, const TsSpan *span)
{
  return g_array_index (spans->names, TsText, span->name);
}

/* The parent of @span if that lasts at least until its end, or else NULL. */
static inline const TsSpan *
ts_span_find_holder (const TsSpans *spans, const TsSpan *span)
{
  const TsSpan *parent = span->parent != TS_NO_SPAN ? ts_spans_at (spans, span->parent) : NULL;

  return parent != NULL && parent->range.end >= span->range.end ? parent : NULL;
}

/* The first of @span and those around it that is still open at @time, or TS_NO_SPAN. @outers has
 * the span around each. */
static inline guint32
ts_spans_skip_closed (const TsSpans *spans, const guint32 *outers, guint32 span, TsTime time)
{
  while (span != TS_NO_SPAN && ts_spans_at (spans, span)->range.end <= time)
    span = outers[span];
  return span;
}

/* Whether its START, or failing that its STOP, is in the range and passes the filter. */
static inline gboolean
ts_span_is_in (const TsSpan *span, const TsScope *scope)
{
  const TsLane *lane =
      scope->snapshot->extents != NULL ? ts_snapshot_find_lane (scope->snapshot, span->cap) : NULL;

  return ts_range_contains (lane != NULL ? ts_scope_range_of (scope, lane) : scope->range,
                            span->range.start)
         && ts_filter_has_cap (scope->filter, span->cap)
         && ts_filter_has_thread (scope->filter, span->thread);
}

/* Its START message, or the STOP of one that never started. Empty if that cannot be told. */
TsText ts_span_find_message (const TsScope *scope, const TsSpans *spans, const TsSpan *span);

/* Of a matched span. Without a thread, only its self time means anything. */
TsTime ts_span_time (const TsSpans *spans, const TsSpan *span, TsSpanTime which);
const char *ts_span_time_title (TsSpanTime which);
