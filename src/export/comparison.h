/* Writes the differences between two runs. Text is a short listing; CSV and JSON have them all. */
#pragma once

#include "compare/differences.h"
#include "export/results.h"

void ts_write_comparison (const GPtrArray *parts, TsResultStyle style, TsOutput *output);
