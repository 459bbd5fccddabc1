/* Trace Event JSON, which Perfetto and Chrome's tracing page read. It streams.
 * Slices are cut to the range, and those of no length are left out. */
#pragma once

#include "analysis/scope/scope.h"
#include "base/output.h"

/* A failure shows when the output is closed. */
void ts_chrome_write (const TsScope *scope, TsOutput *output);
