/* Turns the messages of ghc-stack-profiler into stacks of a tree. Frames of code are named from the
 * info tables. */
#pragma once

#include "index/stack-survey.h"
#include "profile/stacks.h"

typedef struct TsStackReader TsStackReader;

/* For one process. It reads the log; both arguments must outlive it. */
TsStackReader *ts_stack_reader_new (const TsSnapshot *snapshot, TsStacks *stacks,
                                    GCancellable *cancellable);
void ts_stack_reader_free (TsStackReader *reader);

/* Takes each message in time order. Returns the stack that it ends, or else TS_ROOT_NODE. */
guint32 ts_stack_reader_take (TsStackReader *reader, const TsStackMessage *message);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsStackReader, ts_stack_reader_free)
