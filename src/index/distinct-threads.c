/* Counts threads on every core. Each worker takes a share of the pages at a time, and reports to
 * the others only the ids that are new to itself. */
#include "base/hot.h"
#include "base/parallel.h"
#include "index/threads.h"

#define PAGES_PER_SHARE 256

typedef struct
{
  const TsArray *pages;
  gsize first;
  gsize end;
} Share;

typedef struct
{
  TsRange range;
  GArray *shares;
  guint n_claimed; /* atomic */

  GMutex lock; /* for all below */
  TsIdMap *seen;
  guint64 count;
} Count;

/* Each value of @seen is the bits of 32 ids. Returns whether @id is new. */
static inline gboolean
mark (TsIdMap *seen, guint32 id)
{
  guint32 *bits = ts_id_map_slot (seen, id / 32);

  if (G_LIKELY (*bits & 1U << id % 32))
    return FALSE;
  *bits |= 1U << id % 32;
  return TRUE;
}

TS_HOT static void
scan_page (const TsPage *page, TsRange range, TsIdMap *seen, GArray *news)
{
  const TsKindSet kinds = TS_THREAD_KINDS;
  TsEvent events[TS_PAGE_EVENTS];
  const TsEvent *event = events;
  const TsEvent *end = events + ts_page_unpack_kinds (page, &kinds, events);

  while (event < end && event->time < range.start)
    event++;
  while (event < end && end[-1].time >= range.end)
    end--;
  for (; event < end; event++)
    if (mark (seen, event->thread) && event->thread != TS_NO_THREAD)
      g_array_append_vals (news, &event->thread, 1);
}

static gpointer
work (gpointer data)
{
  Count *tally = data;
  g_autoptr (TsIdMap) seen = ts_id_map_new ();
  g_autoptr (GArray) news = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint next; (next = g_atomic_int_add (&tally->n_claimed, 1)) < tally->shares->len;)
    {
      const Share *share = &g_array_index (tally->shares, Share, next);

      for (gsize page = share->first; page < share->end; page++)
        scan_page (ts_array_at (share->pages, page), tally->range, seen, news);
      g_mutex_lock (&tally->lock);
      for (guint i = 0; i < news->len; i++)
        tally->count += mark (tally->seen, g_array_index (news, guint32, i));
      g_mutex_unlock (&tally->lock);
      g_array_set_size (news, 0);
    }
  return NULL;
}

guint64
ts_count_threads (const TsSnapshot *snapshot, TsRange range)
{
  g_autoptr (TsIdMap) seen = ts_id_map_new ();
  g_autoptr (GArray) shares = g_array_new (FALSE, FALSE, sizeof (Share));
  Count tally = { range, shares, .seen = seen };

  for (guint i = 0; i < ts_snapshot_n_lanes (snapshot); i++)
    {
      const TsLane *lane = &snapshot->lanes[i];
      gsize end = ts_array_count_before (&lane->pages, range.end, 0);

      for (gsize page = ts_lane_find_page (lane, range.start); page < end; page += PAGES_PER_SHARE)
        g_array_append_vals (shares,
                             &(Share){ &lane->pages, page, MIN (page + PAGES_PER_SHARE, end) }, 1);
    }
  g_mutex_init (&tally.lock);
  ts_run_in_parallel ("census", MAX (shares->len, 1), work, &tally);
  g_mutex_clear (&tally.lock);
  return tally.count;
}
