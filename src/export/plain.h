/* Aligned text, for a terminal. Its layout may change; scripts should use JSON or CSV. */
#pragma once

#include "analysis/figures.h"
#include "base/output.h"

void ts_plain_write_table (const TsTable *table, const char *indent, TsOutput *output);
void ts_plain_write_figures (const TsFigures *figures, TsOutput *output);
