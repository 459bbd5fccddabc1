/* The public headers, whose functions alone are exported. Include it before any other. */
#pragma once

#include <gio/gio.h>

#pragma GCC visibility push(default)
#include <threadscope/threadscope.h>
#pragma GCC visibility pop

#include "analysis/table/table.h"
#include "query/event-list.h"

/* Each constructor keeps a reference to its arguments. */
TsResult *ts_result_new (const TsTable *table);
TsEventReader *ts_event_reader_new (const TsEventList *list, const TsSnapshot *snapshot);
