/* The text of `ghc-events show`. */
#pragma once

#include "analysis/scope/scope.h"
#include "base/output.h"

void ts_listing_append_types (const TsHeader *header, GString *out);

/* The header's types, then the events in time order, and with @blocks the block markers too. */
void ts_listing_write (const TsScope *scope, gboolean blocks, TsOutput *output);
