/* The text of `ghc-events show threads` and `show caps`. */
#pragma once

#include "analysis/scope/scope.h"
#include "base/output.h"

void ts_listing_write_by_cap (const TsScope *scope, TsOutput *output);

/* It holds at most @budget events at once, and makes as many passes over the log as that takes. */
void ts_listing_write_by_thread (const TsScope *scope, gsize budget, TsOutput *output);
