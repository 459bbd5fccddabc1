/* Makes stacks of perf's samples: thread label, phase, module and the believed frames. */
#pragma once

#include "profile/attribution.h"

typedef struct TsNativeStacks TsNativeStacks;

/* For the samples of @counter, which choose the line that stands for each function. The arguments
 * must outlive it. */
TsNativeStacks *ts_native_stacks_new (const TsSnapshot *snapshot, const TsNativeCode *code,
                                      guint counter, TsStacks *stacks);
void ts_native_stacks_free (TsNativeStacks *self);

guint32 ts_native_stacks_push (TsNativeStacks *self, const TsOsThread *thread,
                               TsAttribution attribution, guint32 chain);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsNativeStacks, ts_native_stacks_free)
