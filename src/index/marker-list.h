/* The markers of all lanes as one list in time order; ties go by lane. Nothing is merged in
 * advance: each call costs a search in every lane. */
#pragma once

#include "index/snapshot.h"

guint64 ts_markers_count_before (const TsSnapshot *snapshot, TsTime time);

static inline guint64
ts_markers_count (const TsSnapshot *snapshot)
{
  return ts_markers_count_before (snapshot, TS_TIME_MAX);
}

/* Those from number @first on, of which there must be @n_markers. */
void ts_markers_read (const TsSnapshot *snapshot, guint64 first, guint n_markers,
                      const TsEvent **markers);
