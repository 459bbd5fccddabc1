/* From a thread's id to its place in the table, fast enough to ask for each event. */
#pragma once

#include "index/threads.h"

/* @cache is the caller's own, and begins empty: other threads share the index's map, so that one
 * cannot remember what was asked last. The log must name @id. */
static inline guint32
ts_thread_position (const TsThreads *threads, TsIdMap *cache, guint32 id)
{
  guint32 *number = ts_id_map_slot (cache, id);

  if (G_UNLIKELY (*number == 0))
    *number = ts_id_map_lookup (threads->positions, id);
  return *number - 1;
}
