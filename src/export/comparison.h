/* Writes the differences between two runs. Text is a short listing; CSV and JSON have them all. */
#pragma once

#include "compare/differences.h"
#include "export/results.h"

/* Text lists so many names of each part, and counts the rest with those already omitted. */
#define TS_NAMES_LISTED 10

void ts_write_comparison (GPtrArray *const parts[TS_N_COMPARED],
                          const guint n_omitted[TS_N_COMPARED], TsResultStyle style,
                          TsOutput *output);

/* The differences of all @parts, which they still own. */
GPtrArray *ts_comparison_join (GPtrArray *const parts[TS_N_COMPARED]);
