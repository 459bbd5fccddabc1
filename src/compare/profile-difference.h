/* Two time profiles as one tree, for a differential flame graph. Sites are matched by name and
 * module, since an edit moves their lines. Idle samples are left out. */
#pragma once

#include <gio/gio.h>

#include "analysis/scope/scope.h"
#include "profile/profile.h"

typedef struct
{
  TsProfile *profile; /* the later run's weights */
  GBytes *baseline;   /* gint64: the earlier run's total for each node, at the later's interval */
} TsProfileDifference;

/* For workers. NULL if a run has no time profile, or if cancelled. */
TsProfileDifference *ts_profile_difference_new (const TsScope *before, const TsScope *after,
                                                GCancellable *cancellable);
void ts_profile_difference_free (TsProfileDifference *difference);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsProfileDifference, ts_profile_difference_free)
