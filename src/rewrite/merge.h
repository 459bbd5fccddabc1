/* Several logs as one, each on its own clock. */
#pragma once

#include "analysis/scope/scope.h"
#include "base/output.h"

/* Writes the cuts of @scopes as one eventlog. The ids of each follow those of the ones before it.
 * It fails if they run out; closing @output reports a failure to write. */
gboolean ts_merge_write (const TsScope *const *scopes, guint n_scopes, TsOutput *output,
                         GError **error);
