/* Figures for spans. A span belongs to a scope, whole, if its START does. Each call is linear in
 * the log's spans, and the first for a snapshot reads the log: call them on a worker. */
#pragma once

#include "analysis/spans/spans.h"
#include "analysis/table/histogram.h"
#include "analysis/table/table.h"

#define TS_MAX_LISTED_SPANS 1000

/* A row for each name, or for each group of @rule (span-grouping.h), in order of appearance. It has
 * the columns of the table "spans". NULL if cancelled. */
TsTable *ts_span_table_new (const TsScope *scope, const char *rule, GCancellable *cancellable);

/* The slowest and then the unmatched spans called @name, at most TS_MAX_LISTED_SPANS of each:
 * duration_ns, thread, and the other columns of "span-instances". All matched ones are added to
 * @histogram. NULL if cancelled. Appends a TsInstance to @listed, which may be NULL, for each row.
 */
TsTable *ts_span_instances_new (const TsScope *scope, TsText name, TsHistogram *histogram,
                                GArray *listed, GCancellable *cancellable);

/* The same for the group of @rule that is called @name. */
TsTable *ts_span_group_instances_new (const TsScope *scope, const char *rule, TsText name,
                                      TsHistogram *histogram, GArray *listed,
                                      GCancellable *cancellable);

/* The 7 of "START 7 request", in the snapshot; or NULL bytes. It reads a page of events. */
TsText ts_span_find_number (const TsScope *scope, const TsSpans *spans, const TsSpan *span);

/* With its number, as the program wrote it: "7 request". The name is cut at @longest. */
char *ts_span_full_name (const TsScope *scope, const TsSpans *spans, const TsSpan *span,
                         gsize longest);

/* "main", "sender → receiver" or "main, never stopped". @threads may be NULL. */
char *ts_span_describe_threads (const TsSpan *span, const TsThreads *threads);
