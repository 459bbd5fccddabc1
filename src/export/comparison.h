/* Writes the differences between two runs. Text is a short listing; CSV and JSON have them all. */
#pragma once

#include "compare/differences.h"
#include "export/results.h"

void ts_write_comparison (TsChanges *const parts[TS_N_COMPARED], TsResultStyle style,
                          TsOutput *output);
