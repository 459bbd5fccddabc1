#include "render/tracks/perf-gaps.h"

#include <glib/gi18n-lib.h>

#include "base/units.h"
#include "perf/perf.h"

#define THROTTLED TS_COLOUR_BLOCKED_THROW_TO
#define MARK_HEIGHT 2
#define REACH 2 /* in pixels, for the pointer */

typedef struct
{
  TsArena *arena;
  TsArray losses;    /* TsSample: the running total */
  TsArray throttles; /* TsRange; those that overlap are joined */
} Gaps;

static void
gaps_free (gpointer data)
{
  ts_arena_unref (((Gaps *) data)->arena);
  g_free (data);
}

static void
make (const TsScope *scope, TsCacheEntry *entries, guint n_entries, GCancellable *cancellable)
{
  const TsArray *all = &scope->snapshot->perf->gaps;
  Gaps gaps = { ts_arena_new (), TS_ARRAY_OF (TsSample), TS_ARRAY_OF (TsRange) };
  TsRange *last = NULL;
  guint64 n_lost = 0;

  for (gsize i = 0; i < all->length; i++)
    {
      const TsPerfGap *gap = ts_array_at (all, i);

      n_lost += gap->n_lost;
      if (!gap->is_throttle)
        *(TsSample *) ts_array_append (&gaps.losses, gaps.arena) =
            (TsSample){ gap->range.start, n_lost };
      else if (last != NULL && gap->range.start <= last->end)
        last->end = MAX (last->end, gap->range.end);
      else
        {
          last = ts_array_append (&gaps.throttles, gaps.arena);
          *last = (TsRange){ gap->range.start, MAX (gap->range.end, gap->range.start + 1) };
        }
    }
  entries->value = g_memdup2 (&gaps, sizeof gaps);
  entries->size = ts_arena_get_size (gaps.arena);
}

/* Returns NULL if there are no gaps, or until the cache has them. */
static const Gaps *
get_gaps (const TsView *view)
{
  static const TsProducer producer = { make, gaps_free, FALSE };
  const TsPerf *perf = view->scope.snapshot->perf;

  return perf != NULL && perf->gaps.length > 0 ? ts_track_cache_get (view->cache, &producer, "")
                                               : NULL;
}

static guint64
lost_before (const Gaps *gaps, TsTime time)
{
  gsize count = ts_array_count_before (&gaps->losses, time, 0);

  return count > 0 ? ((const TsSample *) ts_array_at (&gaps->losses, count - 1))->value : 0;
}

/* Returns the last throttled range that overlaps @range, or NULL. */
static const TsRange *
find_throttle (const Gaps *gaps, TsRange range)
{
  gsize count = ts_array_count_before (&gaps->throttles, range.end, 0);
  const TsRange *last = count > 0 ? ts_array_at (&gaps->throttles, count - 1) : NULL;

  return last != NULL && last->end > range.start ? last : NULL;
}

static void
build_losses (const TsFrame *frame, TsBox box, TsScene *scene)
{
  const Gaps *gaps = get_gaps (&frame->view);
  gsize next = gaps != NULL ? ts_array_count_before (&gaps->losses, frame->edges[0], 0) : 0;

  while (gaps != NULL && next < gaps->losses.length
         && ts_array_time_at (&gaps->losses, next) < frame->viewport->range.end)
    {
      double x = floor (ts_viewport_x (frame->viewport, ts_array_time_at (&gaps->losses, next)));

      ts_scene_fill (scene,
                     (TsBox){ CLAMP (x - 1, box.x, box.x + box.width - 3), box.y, 3, box.height },
                     frame->colours[TS_COLOUR_LOST]);
      next = ts_array_count_before (&gaps->losses,
                                    ts_viewport_times (frame->viewport, x, x + 2).end, next + 1);
    }
}

void
ts_perf_losses_build (const TsFrame *frame, TsBox box, TsScene *scene)
{
  box.height = MIN (MARK_HEIGHT, box.height / 2);
  build_losses (frame, box, scene);
}

void
ts_perf_gaps_hit (const TsView *view, double x, TsHit *hit)
{
  const Gaps *gaps = get_gaps (view);
  TsRange near = ts_viewport_times (&view->viewport, x - REACH, x + 1 + REACH);
  const TsRange *throttle = gaps != NULL ? find_throttle (gaps, near) : NULL;
  guint64 n_lost = gaps != NULL ? lost_before (gaps, near.end) - lost_before (gaps, near.start) : 0;

  if (n_lost > 0)
    ts_hit_say (hit,
                g_dngettext (GETTEXT_PACKAGE, "perf lost %s record shortly before this",
                             "perf lost %s records shortly before this", n_lost),
                ts_format_count ((gint64) n_lost).text);
  if (throttle != NULL)
    ts_hit_say (hit, _ ("The kernel throttled sampling here, for %s"),
                ts_format_duration (ts_range_length (*throttle)).text);
}

static void
build (TsTrack *track, TsFrame *frame, TsBox box, TsScene *scene)
{
  const Gaps *gaps = get_gaps (&frame->view);
  TsColour *stripes;

  if (gaps == NULL)
    {
      ts_scene_hatch (scene, box, frame->colours[TS_COLOUR_UNKNOWN]);
      return;
    }
  stripes = ts_scene_stripes (scene, box, frame->n_columns);
  for (guint i = 0; i < frame->n_columns; i++)
    stripes[i] = find_throttle (gaps, (TsRange){ frame->edges[i], frame->edges[i + 1] }) != NULL
                     ? frame->colours[THROTTLED]
                     : 0;
  build_losses (frame, box, scene);
}

static void
hit (TsTrack *track, const TsView *view, TsBox box, double x, double y, TsHit *found)
{
  ts_perf_gaps_hit (view, x, found);
}

static void
list_legend (TsTrack *track, const TsTheme *theme, GArray *legend)
{
  ts_legend_add (legend, N_ ("Records lost"), theme->of[TS_COLOUR_LOST], TS_SWATCH_TICK);
  ts_legend_add (legend, N_ ("Throttled"), theme->of[THROTTLED], TS_SWATCH_FILL);
}

void
ts_perf_gaps_register (TsTrackList *list, const TsScope *scope)
{
  static const TsTrackClass class = { { 1.1, 1.2, 1.4 }, build, hit, list_legend };
  const TsPerf *perf = scope->snapshot->perf;

  if (perf != NULL && perf->gaps.length > 0)
    ts_track_list_register (list, (TsTrackSpec){ &class, "perf-gaps", N_ ("Gaps in perf"), NULL,
                                                 TS_PLACE_PERF_GAPS, TS_NO_CAP, TRUE });
}
