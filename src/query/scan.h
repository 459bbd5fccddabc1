/* Finds the events that pass one step of a query. Every processor takes pages in turn. */
#pragma once

#include "query/match-bits.h"
#include "query/node.h"

TsMatchBits *ts_scan (const TsNode *node, const TsScope *scope, GCancellable *cancellable,
                      GError **error);
