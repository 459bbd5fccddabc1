/* The costs of a .prof file, as one weighted sample for each stack. */
#pragma once

#include "format/prof.h"
#include "profile/sampling.h"

static inline gboolean
ts_snapshot_has_prof_stacks (const TsSnapshot *snapshot)
{
  return snapshot->prof != NULL && snapshot->prof->stacks->len > 0;
}

/* For a snapshot that has those, on a worker. It belongs to the snapshot, and is NULL only if
 * cancelled. The three costs share their stacks. */
const TsSampling *ts_prof_samples (const TsSnapshot *snapshot, TsProfCost cost,
                                   GCancellable *cancellable);
