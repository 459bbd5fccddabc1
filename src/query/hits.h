/* Matches while they are being found: a bit for every event of a snapshot. Different threads may
 * write to different pages. */
#pragma once

#include "query/matches.h"

#define TS_PAGE_WORDS (TS_PAGE_EVENTS / 64)

typedef struct
{
  TsTime first; /* the times of its first and last match */
  TsTime last;
  guint64 bits[TS_PAGE_WORDS];
  guint count;
} TsPageHits;

typedef struct
{
  const TsSnapshot *snapshot;
  TsPageHits **lanes; /* for each, one for each of its pages */
} TsHits;

TsHits *ts_hits_new (const TsSnapshot *snapshot);
void ts_hits_free (TsHits *hits);

static inline gboolean
ts_bits_have (const guint64 *bits, guint slot)
{
  return (bits[slot / 64] >> slot % 64 & 1) != 0;
}

static inline void
ts_page_hits_add (TsPageHits *page, guint slot, TsTime time)
{
  page->first = page->count > 0 ? MIN (page->first, time) : time;
  page->last = MAX (page->last, time);
  page->count += !ts_bits_have (page->bits, slot);
  page->bits[slot / 64] |= (guint64) 1 << slot % 64;
}

/* The events that are in any of @parts, which share a snapshot. */
TsMatches *ts_matches_new (TsHits *const *parts, guint n_parts);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsHits, ts_hits_free)
