/* The events that a query found, numbered from 0 in the order of `show`. Immutable, so any thread
 * may read it. It costs a bit for each event of the pages that hold a match, and no look-up costs
 * more than a few binary searches for each lane. Lanes are positions in its own snapshot, which may
 * be older than the one on show. */
#pragma once

#include "index/snapshot.h"

typedef struct TsMatches TsMatches;
typedef struct TsMatchReader TsMatchReader;

typedef struct
{
  TsEvent event;
  guint64 ordinal; /* within its lane */
  gsize page;      /* likewise */
  guint slot;      /* within its page */
  guint lane;
} TsMatch;

TsMatches *ts_matches_ref (const TsMatches *matches);
void ts_matches_unref (TsMatches *matches);

const TsSnapshot *ts_matches_get_snapshot (const TsMatches *matches);
guint64 ts_matches_count (const TsMatches *matches);

/* Also the number of the first match at or after @time. */
guint64 ts_matches_count_before (const TsMatches *matches, TsTime time);

/* @index is less than the count. */
TsMatch ts_matches_get (const TsMatches *matches, guint64 index);

/* Sets those of @marks whose column, between two of the @n_columns + 1 ascending @edges, holds a
 * match of @lane. */
void ts_matches_mark_columns (const TsMatches *matches, guint lane, const TsTime *edges,
                              guint n_columns, guint8 *marks);

/* Reads from match @index on, or backwards from the one before it. @matches must outlive it. */
TsMatchReader *ts_match_reader_new (const TsMatches *matches, guint64 index, gboolean backwards);
void ts_match_reader_free (TsMatchReader *reader);

/* Valid until the next call; NULL at the end. */
const TsMatch *ts_match_reader_next (TsMatchReader *reader);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsMatches, ts_matches_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsMatchReader, ts_match_reader_free)
