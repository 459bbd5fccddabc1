/* An item is one thing in a log that the user can point at: a run, a pause, a span. It is a small
 * value with no pointers, so it can outlive the snapshot that it was found in. */
#pragma once

#include "analysis/gc/pauses.h"
#include "render/timeline/track.h"

typedef struct
{
  TsItemKind kind;
  TsRange range;  /* empty for an instant, and for a thread */
  guint32 thread; /* or 0 */
  guint cap;      /* or TS_NO_CAP */
  guint32 index;  /* of a band. For a spark or a span it is only a hint */
} TsItem;

static inline gboolean
ts_item_equal (const TsItem *a, const TsItem *b)
{
  return a->kind == b->kind && ts_range_equal (a->range, b->range) && a->thread == b->thread
         && a->cap == b->cap && a->index == b->index;
}

static inline TsItem
ts_item_of_pause (const TsPause *pause)
{
  return (TsItem){ TS_ITEM_PAUSE, ts_pause_with_wait (pause), 0, pause->cap };
}

static inline TsItem
ts_item_of_thread (guint32 thread)
{
  return (TsItem){ TS_ITEM_THREAD, { 0, 0 }, thread, TS_NO_CAP };
}
