/* Limits a profile to the spans of one name. */
#pragma once

#include "analysis/scope/scope.h"

/* A copy of @scope whose filter also leaves only the samples that were taken within a span called
 * @name, on that span's thread. For workers; if it is cancelled, it returns NULL without an error.
 */
TsScope *ts_scope_new_in_spans (const TsScope *scope, const char *name, GCancellable *cancellable,
                                GError **error);
