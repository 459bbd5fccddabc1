/* Finds the nth event of several lanes without merging them. An event's rank is its position in the
 * order of a cursor with ties in file order. No index is needed: the search bisects time, and then
 * the file's order, over the lanes' pages. */
#pragma once

#include "index/lane.h"

/* Keys ascend along a lane. Between lanes, equal keys go to the earlier lane. */
typedef struct
{
  TsTime time;
  guint64 sequence;
} TsRankKey;

static inline gboolean
ts_rank_is_before (TsTime time, guint32 sequence, TsRankKey key)
{
  return time < key.time || (time == key.time && sequence < key.sequence);
}

/* Where a key falls among a lane's events. The caller's TsRankFind decides which events count, such
 * as only the matches of a query. */
typedef struct
{
  guint64 before;      /* in earlier pages */
  const TsPage *page;  /* the one that may have them on both sides of the key, or NULL */
  guint count;         /* in that page */
  const guint64 *bits; /* which those are, or NULL for all */
} TsRankEdge;

typedef TsRankEdge (*TsRankFind) (gconstpointer data, guint lane, TsRankKey key);

/* Sets each of @shares to how many of the first @rank events its lane has. */
void ts_ranks_split (TsRankFind find, gconstpointer data, guint n_lanes, guint64 rank,
                     guint64 *shares);

/* Appends to @events (TsEvent) those from rank @first up to @end, which is at most their count. */
void ts_lanes_read_ranks (const TsLane *const *lanes, guint n_lanes, guint64 first, guint64 end,
                          GArray *events);
