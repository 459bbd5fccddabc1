/* The text of `ghc-events show`. */
#pragma once

#include "analysis/scope.h"
#include "base/output.h"

/* The header's types, then the events in time order, and with @blocks the block markers too. */
void ts_listing_write (const TsScope *scope, gboolean blocks, TsOutput *output);
