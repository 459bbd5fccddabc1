/* The events that a range of a log needs around it, to mean on its own what it means in the whole.
 * Finding them costs a pass over the log up to the end of the range. */
#pragma once

#include "analysis/scope.h"

typedef struct
{
  GArray *before; /* TsEvent, earlier than the range; in time order on each capability */
  GArray *after;  /* the same from its end on */
  /*< private >*/
  GStringChunk *payloads;
} TsMargins;

/* NULL if cancelled. The snapshot must outlive them. */
TsMargins *ts_margins_new (const TsScope *scope, GCancellable *cancellable);
void ts_margins_free (TsMargins *margins);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsMargins, ts_margins_free)
