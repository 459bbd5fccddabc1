/* The events that a range of a log needs around it, to mean on its own what it means in the whole.
 * Finding them costs a pass over the log up to the end of the range. */
#pragma once

#include "analysis/scope/scope.h"

typedef struct
{
  TsRange copied;    /* the range, widened to hold the collections that cross its edges */
  GArray *before;    /* TsEvent, earlier than that, in time order */
  GArray *after;     /* the same from its end on */
  GArray *forgotten; /* guint32: the finished threads that are left out, if more events follow */
} TsContextEvents;

/* For the one process of @snapshot, which must outlive them. The states of threads that they cannot
 * show are added to @extent. NULL if cancelled. */
TsContextEvents *ts_context_events_new (const TsSnapshot *snapshot, TsExtent *extent,
                                        GCancellable *cancellable);
void ts_context_events_free (TsContextEvents *context);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsContextEvents, ts_context_events_free)
