/* What an analysis looks at: a range of a snapshot. */
#pragma once

#include "analysis/scope/filter.h"

typedef struct
{
  const TsSnapshot *snapshot;
  TsRange range; /* events in it count; see ts_snapshot_narrow () */
  const TsFilter *filter;
  const struct TsSpanPrefixes *span_prefixes; /* or NULL: see span-prefixes.h */
} TsScope;

/* The part of the range during which the program ran. Durations are measured within this. */
static inline TsRange
ts_scope_span (const TsScope *scope)
{
  return ts_range_clamp (scope->range, scope->snapshot->span);
}

/* Whether no range was chosen. */
static inline gboolean
ts_scope_is_whole (const TsScope *scope)
{
  return ts_range_equal (scope->range, ts_snapshot_narrow (scope->snapshot, TS_RANGE_ALL));
}

/* Whether the range runs into the end of a log that stops before its run does. */
static inline gboolean
ts_scope_lacks_end (const TsScope *scope)
{
  return scope->snapshot->state != TS_TRACE_COMPLETE
         && scope->range.end >= scope->snapshot->span.end;
}

/* The part of the range in which the events of @lane count. */
static inline TsRange
ts_scope_range_of (const TsScope *scope, const TsLane *lane)
{
  return ts_range_clamp (scope->range, lane->extent);
}

/* A TsScope for each process of the log. */
GPtrArray *ts_scope_list_processes (const TsScope *scope);

/* The events that the range and the filter leave. With chosen threads, it reads them. */
guint64 ts_scope_count_events (const TsScope *scope);

/* A copy with references of its own, for a worker thread. */
TsScope *ts_scope_copy (const TsScope *scope);
void ts_scope_free (TsScope *scope);

/* Narrows @range to begin at the first marker in it that starts with @start, and to end at the
 * first after that which starts with @end. Either may be NULL. The error lists the markers there
 * are. */
gboolean ts_range_between_markers (const TsSnapshot *snapshot, const char *start, const char *end,
                                   TsRange *range, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsScope, ts_scope_free)
