/* Writes an event list as one table, a piece at a time. Both stop early if cancelled or if @output
 * fails, and leave out private data unless @output includes it. */
#pragma once

#include "base/output.h"
#include "query/event-list.h"

void ts_event_list_write_csv (const TsEventList *list, TsOutput *output, GCancellable *cancellable);
void ts_event_list_write_json (const TsEventList *list, TsOutput *output,
                               GCancellable *cancellable);
