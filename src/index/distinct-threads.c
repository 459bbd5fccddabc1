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
  TsIdMap *finished;
  TsThreadTally total;
} Count;

/* In one share. */
typedef struct
{
  GArray *news;     /* guint32: ids that the worker had not seen */
  GArray *finished; /* guint32 */
  guint64 n_created;
} Found;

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
scan_page (const TsPage *page, TsRange range, TsIdMap *seen, Found *found)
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
    {
      if (G_UNLIKELY (event->kind == TS_EVENT_CREATE_THREAD))
        found->n_created++;
      else if (G_UNLIKELY (ts_event_finishes_thread (event)))
        g_array_append_vals (found->finished, &event->thread, 1);
      if (mark (seen, event->thread) && event->thread != TS_NO_THREAD)
        g_array_append_vals (found->news, &event->thread, 1);
    }
}

static gpointer
work (gpointer data)
{
  Count *tally = data;
  g_autoptr (TsIdMap) seen = ts_id_map_new ();
  g_autoptr (GArray) news = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GArray) finished = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint next; (next = g_atomic_int_add (&tally->n_claimed, 1)) < tally->shares->len;)
    {
      const Share *share = &g_array_index (tally->shares, Share, next);
      Found found = { news, finished };

      for (gsize page = share->first; page < share->end; page++)
        scan_page (ts_array_at (share->pages, page), tally->range, seen, &found);
      g_mutex_lock (&tally->lock);
      tally->total.n_created += found.n_created;
      for (guint i = 0; i < finished->len; i++)
        tally->total.n_finished += mark (tally->finished, g_array_index (finished, guint32, i));
      for (guint i = 0; i < news->len; i++)
        tally->total.n_named += mark (tally->seen, g_array_index (news, guint32, i));
      g_mutex_unlock (&tally->lock);
      g_array_set_size (news, 0);
      g_array_set_size (finished, 0);
    }
  return NULL;
}

TsThreadTally
ts_count_threads (const TsSnapshot *snapshot, TsRange range)
{
  g_autoptr (TsIdMap) seen = ts_id_map_new ();
  g_autoptr (TsIdMap) finished = ts_id_map_new ();
  g_autoptr (GArray) shares = g_array_new (FALSE, FALSE, sizeof (Share));
  Count tally = { range, shares, .seen = seen, finished };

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
  return tally.total;
}
