/* Replays the threads that have spans, and says of each stretch of a span what its thread was
 * doing, and who ended the wait. The stretches of a span add up to its length. */
#pragma once

#include "analysis/spans/spans.h"
#include "analysis/threads/thread-account.h"

/* Who held a thread up: the one that ended its wait, or kept its capability or that of the timer or
 * I/O manager, and what that was in. All zero if there is none. If the waker was itself queued,
 * this is whom it waited for. */
typedef struct
{
  guint32 span;   /* one more than the index of its innermost open span */
  guint32 number; /* of the thread, if it had none */
} TsHolder;

typedef struct
{
  TsRange range;
  guint32 innermost; /* the thread's latest open span */
  TsSpent spent;
  TsHolder holder;
} TsSpanPiece;

#define TS_SPAN_VISITOR_COUNTS 12

/* Each thread has that many counts for the visitor, which begin at zero. */
typedef struct
{
  void (*pass_edge) (guint32 span, gboolean is_start, guint32 *counts,
                     gpointer data); /* optional */
  void (*take_piece) (const TsSpanPiece *piece, const guint32 *counts, gpointer data);
  gpointer data;
} TsSpanVisitor;

/* For each matched span, the latest span of its thread that was open when it began, or TS_NO_SPAN.
 * It needs no replay. Free it with g_free (). */
guint32 *ts_spans_list_outers (const TsSpans *spans);

/* Visits all pieces within @range, and some around it. For workers; FALSE if cancelled. */
gboolean ts_spans_visit (const TsSnapshot *snapshot, const TsSpans *spans, const guint32 *outers,
                         TsRange range, const TsSpanVisitor *visitor, GCancellable *cancellable);

/* "request > GET /report > db", or else the thread's label with # for its numbers. NULL if there is
 * no holder, or it has neither. @names stands for the spans' own if it is not NULL. */
char *ts_holder_describe (TsHolder holder, const TsSpans *spans, const guint32 *outers,
                          const TsText *names, const TsThreads *threads);
