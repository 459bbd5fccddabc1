/* What ghc-stack-profiler's samples in a cut need from outside it. */
#pragma once

#include "rewrite/context-events.h"

/* Adds to @context the definitions that the samples of @range use, the beginning of a stack that
 * its start divides, and a sign of the layout. Their info tables are added to the set @tables. A
 * log that is continued keeps every definition, since any later sample may use it. */
void ts_context_add_stack_messages (TsContextEvents *context, const TsSnapshot *snapshot,
                                    TsRange range, GHashTable *tables, GCancellable *cancellable);
