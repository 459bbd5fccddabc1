/* The processes of a log. A runtime's log has one, and a merged log has one for each of its
 * sources. What one process does, such as a collection, says nothing about another. */
#pragma once

#include "index/snapshot.h"

static inline guint
ts_snapshot_n_processes (const TsSnapshot *snapshot)
{
  return snapshot->extents != NULL ? snapshot->extents->len : 1;
}

/* The process that a capability belongs to, counted from 0. */
guint ts_snapshot_process_of (const TsSnapshot *snapshot, guint cap);

static inline guint
ts_snapshot_count_caps_of (const TsSnapshot *snapshot, guint process)
{
  return ts_snapshot_n_processes (snapshot) == 1
             ? snapshot->n_caps
             : ((const TsExtent *) snapshot->extents->pdata[process])->caps->len;
}

/* A new reference to a snapshot with that process alone. It shares the events of @snapshot, and
 * costs a pass over the global ones. */
TsSnapshot *ts_snapshot_get_process (const TsSnapshot *snapshot, guint process);
