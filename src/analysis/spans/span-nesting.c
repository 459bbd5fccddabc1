#include "analysis/spans/span-nesting.h"

#include "analysis/spans/spans-private.h"
#include "base/hash.h"

typedef struct
{
  guint64 key; /* the owner and the set */
  guint32 index;
} Outermost;

TsSpanNesting *
ts_span_nesting_new (void)
{
  return g_hash_table_new_full (ts_id_hash, g_int64_equal, g_free, NULL);
}

guint32
ts_span_nesting_add (TsSpanNesting *nesting, const TsSpans *spans, guint32 index, guint32 set)
{
  const TsSpan *span = ts_spans_at (spans, index);
  Outermost own = { (guint64) ts_span_owner (span->thread, span->cap) << 32 | set, index };
  Outermost *outer;

  if (span->kind != TS_SPAN_MATCHED || span->stop_thread != span->thread)
    return TS_NO_SPAN;
  outer = g_hash_table_lookup (nesting, &own);
  if (outer == NULL)
    g_hash_table_add (nesting, g_memdup2 (&own, sizeof own));
  else if (ts_spans_at (spans, outer->index)->range.end >= span->range.end)
    return outer->index;
  else
    outer->index = index;
  return TS_NO_SPAN;
}
