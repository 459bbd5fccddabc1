/* What the rules know of the collector within a range. Linear in the number of collections. */
#pragma once

#include "analysis/scope/scope.h"

#define TS_LONG_SYNC (15 * TS_MS)
#define TS_NOTABLE_PAUSE (50 * TS_MS)

/* Some stretches of time of one kind. */
typedef struct
{
  gint64 count;
  TsTime total;
  TsTime longest; /* what the worst added to the total */
  TsRange worst;
  guint32 thread; /* that of the worst, or 0 */
} TsTally;

/* Returns whether this one is the worst so far. */
static inline gboolean
ts_tally_add (TsTally *tally, TsTime time, TsRange range, guint32 thread)
{
  tally->count++;
  ts_time_accumulate (&tally->total, time);
  if (time <= tally->longest)
    return FALSE;
  *tally = (TsTally){ tally->count, tally->total, time, range, thread };
  return TRUE;
}

typedef struct
{
  TsTally pauses; /* the collection at exit is left out of everything */
  TsTally majors;
  TsTally notable_pauses;
  TsTally long_syncs;
  TsTally short_syncs;
  const TsPause *slowest_to_start; /* of the long ones, or NULL */
  gboolean leaves_out_exit;
  guint64 copied;
  guint64 copied_by_longest;
  guint64 nursery; /* or 0 */
  guint64 peak_live;
  GArray *major_ranges; /* TsRange, ascending */
  GArray *live;         /* TsSample, ascending */
} TsCollections;

TsCollections ts_collections_gather (const TsSnapshot *snapshot, TsRange range);
void ts_collections_clear (TsCollections *collections);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TsCollections, ts_collections_clear)
