/* The executable that wrote a -hi profile. Its symbols name the info tables that the log does not:
 * those of the runtime, and of libraries built without -finfo-table-map. It is only ever read. */
#pragma once

#include "profile/heap.h"

/* A new string for each band, in their order: its symbol, or NULL. The file is sought by the log's
 * folder, its command line and $PATH. The result is NULL unless one matches the bands' labels. */
GPtrArray *ts_heap_read_symbols (const TsHeap *heap, const TsSnapshot *snapshot);
