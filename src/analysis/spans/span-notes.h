/* What messages say of a span besides its two ends: tags, events, a parent and allocation. Each
 * call is a binary search, so the UI thread may ask. */
#pragma once

#include "analysis/spans/spans.h"

typedef struct
{
  TsTime time;
  TsText message; /* in the snapshot */
  guint32 span;
  guint8 says; /* TsSpanSaying */
} TsSpanNote;

/* The notes of @span, and in @count how many there are. */
const TsSpanNote *ts_span_list_notes (const TsSpans *spans, const TsSpan *span, guint *count);

/* "file=A.hs, error=true", or NULL if there are none. It is the log's own text, which an ellipsis
 * ends after @max_bytes or so. */
GString *ts_span_describe_tags (const TsSpans *spans, const TsSpan *span, gsize max_bytes);

/* The same for its events, with the time since its start: "cache=miss at +1.20 ms". */
GString *ts_span_describe_events (const TsSpans *spans, const TsSpan *span, gsize max_bytes);

/* The span that a message named as its parent, which may be of another thread, or else
 * TsSpan.parent. It always comes before @span. The spans must have their times. */
guint32 ts_span_find_parent (const TsSpans *spans, const TsSpan *span);

/* The bytes that its thread allocated during a phase of the compiler, or TS_NULL. */
gint64 ts_span_find_allocation (const TsSpans *spans, const TsSpan *span);

/* Gives @say each of its allocation, tags and events that it has, as one short line of UTF-8. The
 * label is translated, and static. */
typedef void (*TsSpanSayFunc) (const char *label, const char *value, gpointer data);
void ts_span_say_notes (const TsSpans *spans, const TsSpan *span, TsSpanSayFunc say, gpointer data);
