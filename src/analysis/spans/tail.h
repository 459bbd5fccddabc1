/* What the slowest spans of a name share: their time beside that of the others, by innermost span,
 * by cause and by who held them up. */
#pragma once

#include "analysis/spans/span-causes.h"
#include "analysis/spans/span-grouping.h"
#include "analysis/table/spec.h"

#define TS_USUAL_PERCENTILE 99
#define TS_MAX_TAILS (TS_SPAN_VISITOR_COUNTS / 2)

/* The spans that lie wholly within a scope, by kind. Names that differ only in their numbers are
 * one kind. */
typedef struct
{
  const TsScope *scope;
  const TsSpans *spans;
  guint32 *outers;
  guint32 *kinds;     /* by name: the first name of its kind */
  TsText *kind_names; /* by name: "request #" if several names are of its kind, or else its own */
  GPtrArray *members; /* by kind: its matched spans (guint32), or NULL. Recursion is left out */
  gboolean leaves_some_out; /* as they end after the range */
  /*< private >*/
  TsSpanGrouping *grouping;
} TsSpanKinds;

/* For workers; NULL if cancelled. It borrows @scope. */
TsSpanKinds *ts_span_kinds_new (const TsScope *scope, GCancellable *cancellable);
void ts_span_kinds_free (TsSpanKinds *kinds);

/* The spans (guint32) of the kind or the name that the user means by @name. It may be empty. */
GArray *ts_span_kinds_find (const TsSpanKinds *kinds, const char *name);

typedef struct
{
  TsText span; /* the kind of the innermost */
  TsSpent cause;
  char *holder;   /* or NULL */
  TsTime typical; /* this and the next are means for one span */
  TsTime slow;
  guint32 example; /* an innermost span of a slow one in which this took longest, or TS_NO_SPAN */
} TsTailRow;

typedef struct
{
  GArray *members; /* guint32, the slow ones first */
  guint n_slow;
  TsTime typical; /* mean lengths */
  TsTime slow;
  TsTime median;
  GArray *rows; /* TsTailRow, the largest excess first; empty until it is explained */
} TsTail;

/* Takes @members, of which those above @percentile are slow. It needs no replay. */
TsTail *ts_tail_new (const TsSpanKinds *kinds, GArray *members, double percentile);
void ts_tail_free (TsTail *tail);

/* Fills in the rows of up to TS_MAX_TAILS, in one replay. They borrow from @kinds. FALSE if
 * cancelled. */
gboolean ts_tails_explain (const TsSpanKinds *kinds, TsTail *const *tails, guint n_tails,
                           GCancellable *cancellable);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsSpanKinds, ts_span_kinds_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsTail, ts_tail_free)
