/* Writes tables and figures as aligned text, CSV or JSON. */
#pragma once

#include "analysis/table/figures.h"
#include "base/output.h"
#include "query/event-list.h"

typedef enum
{
  TS_STYLE_TEXT,
  TS_STYLE_CSV,
  TS_STYLE_JSON
} TsResultStyle;

void ts_write_table (const TsTable *table, TsResultStyle style, TsOutput *output);
void ts_write_figures (const TsFigures *figures, TsResultStyle style, TsOutput *output);

/* Writes @list as one table of CSV or JSON, a piece at a time. It stops early if cancelled or if
 * @output fails, and leaves out private data unless @output includes it. */
void ts_write_event_list (const TsEventList *list, TsResultStyle style, TsOutput *output,
                          GCancellable *cancellable);
