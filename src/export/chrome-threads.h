/* The tracks of threads in Trace Event JSON. */
#pragma once

#include "analysis/scope/scope.h"
#include "export/second-writer.h"

/* Each thread's states, the time that it lost to the collector, and who woke it. */
void ts_chrome_write_threads (const TsScope *scope, TsOutput *output, TsSecondWriter *other);

void ts_chrome_write_spans (const TsScope *scope, TsOutput *output);
