/* The two steps that build TsSpans. Both return FALSE if cancelled. */
#pragma once

#include "analysis/span-prefixes.h"
#include "analysis/spans.h"

/* Pairs the messages, which gives each span all but its parent and its times. */
gboolean ts_spans_match (TsSpans *spans, const TsSnapshot *snapshot, const TsSpanPrefixes *prefixes,
                         GCancellable *cancellable);

/* Gives those, in one pass over the threads' events. */
gboolean ts_spans_split (TsSpans *spans, const TsSnapshot *snapshot, GCancellable *cancellable);

/* A TsMemoKind's functions. @source is a TsScope. */
gpointer ts_spans_make (gconstpointer source, GCancellable *cancellable);
void ts_spans_free (gpointer data);

/* Whose stack of open spans it is on. Without thread events, a capability stands in. */
static inline guint32
ts_span_owner (guint32 thread, guint16 cap)
{
  return thread != 0 ? thread : G_MAXUINT32 - cap;
}
