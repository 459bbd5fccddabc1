/* The two steps that build TsSpans. Both return FALSE if cancelled. */
#pragma once

#include "analysis/spans/span-messages.h"
#include "analysis/spans/spans.h"

G_STATIC_ASSERT (TS_N_SPAN_TIMES == TS_N_CROSSING_TIMES);

/* A span that crosses an edge of a cut, and what the header says of it. */
typedef struct
{
  guint32 index;
  const TsCrossingSpan *stated;
} TsSpanCrossing;

/* Pairs the messages, which gives each span all but its parent and its times. */
gboolean ts_spans_match (TsSpans *spans, const TsSnapshot *snapshot, const TsSpanPrefixes *prefixes,
                         GCancellable *cancellable);

/* Sorts the notes by span, and finds the parents that they name. */
void ts_spans_index_notes (TsSpans *spans);

/* Gives the parents and times, in a replay. */
gboolean ts_spans_split (TsSpans *spans, const TsSnapshot *snapshot, GCancellable *cancellable);

/* TsDerived's functions. @scope is a TsScope. */
gpointer ts_spans_make_pairs (gconstpointer scope, GCancellable *cancellable);
gpointer ts_spans_make_times (gconstpointer scope, GCancellable *cancellable);
gpointer ts_spans_make_kinds (gconstpointer scope, GCancellable *cancellable);
void ts_spans_free (gpointer data);
void ts_spans_free_kinds (gpointer data);

/* Whose stack of open spans it is on. Without thread events, a capability stands in. */
static inline guint32
ts_span_owner (guint32 thread, guint16 cap)
{
  return thread != 0 ? thread : G_MAXUINT32 - cap;
}
