/* Writes tables and figures as aligned text, CSV or JSON. */
#pragma once

#include "analysis/table/figures.h"
#include "base/output.h"

typedef enum
{
  TS_STYLE_TEXT,
  TS_STYLE_CSV,
  TS_STYLE_JSON
} TsResultStyle;

void ts_write_table (const TsTable *table, TsResultStyle style, TsOutput *output);
void ts_write_figures (const TsFigures *figures, TsResultStyle style, TsOutput *output);
