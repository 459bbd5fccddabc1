/* What the spans say of a service: when it served, and which of its requests have a slow tail. */
#pragma once

#include "analysis/spans/tail.h"

typedef struct
{
  TsSpanKinds *kinds;
  GArray *busy; /* TsRange, ascending and apart: when a request was open. Empty if it has none */
  GPtrArray *tails; /* TsTail, explained, the worst first; each has a cause of its own */
  TsTime *medians;  /* by kind */
} TsRequests;

/* FALSE if cancelled. Clear it either way. */
gboolean ts_requests_gather (TsRequests *self, const TsScope *scope, GCancellable *cancellable);
void ts_requests_clear (TsRequests *requests);

/* Whether @span is slow only because it is, holds or is held by a span of a kind that always is. */
gboolean ts_requests_is_slow_by_design (const TsRequests *self, guint32 span);

/* Whether a request was open at some time in @range. */
gboolean ts_requests_meet (const TsRequests *self, TsRange range);
