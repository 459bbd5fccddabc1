#include "render/tracks/flush-marks.h"

#include <glib/gi18n-lib.h>

#include "base/order.h"
#include "base/units.h"
#include "index/interruptions.h"

#define MARK_HEIGHT 4
#define MOST_MARKS 16 /* more would be a dotted line */
#define REACH 2       /* in pixels, for the pointer */

static void
make (const TsScope *scope, TsCacheEntry *entries, guint n_entries, GCancellable *cancellable)
{
  for (guint i = 0; i < n_entries && !g_cancellable_is_cancelled (cancellable); i++)
    {
      const TsLane *lane = ts_snapshot_find_lane (
          scope->snapshot, (guint) g_ascii_strtoull (entries[i].key, NULL, 10));
      GArray *flushes = ts_list_flushes (scope->snapshot, lane);

      entries[i].value = flushes;
      entries[i].size = flushes->len * sizeof (TsRange);
    }
}

/* Returns NULL until the cache has the flushes. */
static const GArray *
get_flushes (const TsView *view, const TsLane *lane)
{
  static const TsProducer producer = { make, (GDestroyNotify) g_array_unref, FALSE };
  char key[8];

  if (!ts_snapshot_is_settled (ts_view_indexed (view)))
    return NULL;
  g_snprintf (key, sizeof key, "%u", lane->cap);
  return ts_track_cache_get (view->cache, &producer, key);
}

/* Returns the first flush that overlaps @range, or NULL. */
static const TsRange *
find (const GArray *flushes, TsRange range)
{
  const TsRange *all = (const TsRange *) flushes->data;
  guint low = 0;

  for (guint high = flushes->len; low < high;)
    {
      guint middle = low + (high - low) / 2;

      if (all[middle].end <= range.start)
        low = middle + 1;
      else
        high = middle;
    }
  return low < flushes->len && all[low].start < range.end ? &all[low] : NULL;
}

static gsize
count_in (const GArray *flushes, TsRange range)
{
  return ts_count_earlier (flushes->data, flushes->len, sizeof (TsRange), range.end)
         - ts_count_earlier (flushes->data, flushes->len, sizeof (TsRange), range.start);
}

gboolean
ts_flush_marks_build (const TsFrame *frame, const TsLane *lane, TsBox box, TsScene *scene)
{
  const GArray *flushes = get_flushes (&frame->view, lane);
  const TsRange *drawn = NULL;

  if (flushes != NULL && count_in (flushes, frame->viewport->range) > MOST_MARKS)
    return FALSE;
  box.height = MIN (MARK_HEIGHT, box.height);
  for (guint i = 0; flushes != NULL && i < frame->n_columns; i++)
    {
      const TsRange *flush =
          find (flushes, (TsRange){ frame->edges[i], frame->edges[frame->n_columns] });

      if (flush == NULL)
        break;
      while (frame->edges[i + 1] <= flush->start)
        i++;
      if (flush == drawn)
        continue;
      ts_scene_fill (scene, ts_viewport_box (frame->viewport, *flush, box),
                     frame->colours[TS_COLOUR_TEXT]);
      drawn = flush;
    }
  return flushes != NULL && flushes->len > 0;
}

void
ts_flush_marks_hit (const TsView *view, const TsLane *lane, double x, TsHit *hit)
{
  const GArray *flushes = get_flushes (view, lane);
  const TsRange *flush =
      flushes != NULL ? find (flushes, ts_viewport_times (&view->viewport, x - REACH, x + REACH))
                      : NULL;

  if (flush != NULL)
    ts_hit_say (hit, _ ("The runtime flushed the eventlog here, for %s"),
                ts_format_duration (ts_range_length (*flush)).text);
}
