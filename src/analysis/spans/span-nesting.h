/* Finds the spans that lie within another of their thread and set, so that time is counted once.
 * What a set is, such as a name or a group of names, is up to the caller. */
#pragma once

#include "analysis/spans/spans.h"

typedef GHashTable TsSpanNesting;

TsSpanNesting *ts_span_nesting_new (void);

/* Call it for spans in their order. Returns the outermost earlier one of @set that holds span
 * @index, or TS_NO_SPAN. A span that another thread stops neither holds nor is held. */
guint32 ts_span_nesting_add (TsSpanNesting *nesting, const TsSpans *spans, guint32 index,
                             guint32 set);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsSpanNesting, g_hash_table_unref)
