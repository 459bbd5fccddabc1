/* The text of `ghc-events show`. */
#pragma once

#include "analysis/scope/scope.h"
#include "base/output.h"

void ts_listing_append_types (const TsHeader *header, GString *out);

/* The header's types, then the events in time order, and with @blocks the block markers too. */
void ts_listing_write (const TsScope *scope, gboolean blocks, TsOutput *output);

void ts_listing_write_by_cap (const TsScope *scope, TsOutput *output);

/* It holds at most @budget events at once, and makes as many passes over the log as that takes. */
void ts_listing_write_by_thread (const TsScope *scope, gsize budget, TsOutput *output);
