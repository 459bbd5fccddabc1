/* Writes the differences between two runs. Text is a short listing; CSV and JSON have them all. */
#pragma once

#include "compare/verdict.h"
#include "export/results.h"

/* Text and JSON begin with the @verdict: see ts_verdict_describe (). */
void ts_write_comparison (const char *verdict, const GPtrArray *parts, TsResultStyle style,
                          TsOutput *output);
