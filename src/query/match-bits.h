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
} TsPageBits;

typedef struct
{
  const TsSnapshot *snapshot;
  TsPageBits **lanes; /* for each, one for each of its pages */
} TsMatchBits;

TsMatchBits *ts_match_bits_new (const TsSnapshot *snapshot);
void ts_match_bits_free (TsMatchBits *found);

static inline gboolean
ts_bits_have (const guint64 *bits, guint slot)
{
  return (bits[slot / 64] >> slot % 64 & 1) != 0;
}

static inline void
ts_page_bits_add (TsPageBits *page, guint slot, TsTime time)
{
  page->first = page->count > 0 ? MIN (page->first, time) : time;
  page->last = MAX (page->last, time);
  page->count += !ts_bits_have (page->bits, slot);
  page->bits[slot / 64] |= (guint64) 1 << slot % 64;
}

/* The events that are in any of @parts, which share a snapshot. */
TsMatches *ts_matches_new (TsMatchBits *const *parts, guint n_parts);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsMatchBits, ts_match_bits_free)
