#include "render/tracks/nonmoving-tracks.h"

#include <glib/gi18n-lib.h>

#include "analysis/gc/nonmoving.h"
#include "render/tracks/graph-track.h"

#define REACH 2 /* in pixels, for pointing at a brief phase */
#define MAX_LISTED 24

static const struct
{
  const char *label;
  const char *title;
  TsColourId colour_id;
} phases[] = {
  [TS_NONMOVING_MARK] = { N_ ("mark"), N_ ("Concurrent mark"), TS_COLOUR_GC_OLD },
  [TS_NONMOVING_SYNC] = { N_ ("sync"), N_ ("Post-mark sync"), TS_COLOUR_GC_WORK },
  [TS_NONMOVING_SWEEP] = { N_ ("sweep"), N_ ("Concurrent sweep"), TS_COLOUR_GC_SWEEP },
};

static void
make (const TsScope *scope, TsCacheEntry *entries, guint n_entries, GCancellable *cancellable)
{
  TsNonmoving *nonmoving = ts_nonmoving_new (scope->snapshot, cancellable);

  entries->value = nonmoving;
  entries->size = nonmoving != NULL ? ts_arena_get_size (nonmoving->arena) : 0;
}

static const TsNonmoving *
get_nonmoving (const TsView *view)
{
  static const TsProducer producer = { make, (GDestroyNotify) ts_nonmoving_free, FALSE };

  return ts_track_cache_get (view->cache, &producer, "");
}

/* Returns the first interval that overlaps @range, or NULL. */
static const TsNonmovingInterval *
find_interval (const TsArray *intervals, TsRange range)
{
  gsize index = ts_array_count_before (intervals, range.start, 0);
  const TsNonmovingInterval *interval =
      index < intervals->length ? ts_array_at (intervals, index) : NULL;

  return interval != NULL && interval->start < range.end ? interval : NULL;
}

static void
build_phase (const TsArray *intervals, TsNonmovingPhase phase, const TsFrame *frame, TsBox row,
             TsScene *scene)
{
  TsColour colour = frame->colours[phases[phase].colour_id];
  const TsNonmovingInterval *drawn = NULL;

  for (guint i = 0; i < frame->n_columns; i++)
    {
      TsRange column = { frame->edges[i], frame->edges[i + 1] };
      const TsNonmovingInterval *interval = find_interval (intervals, column);
      TsBox box;

      if (interval == NULL || interval == drawn)
        continue;
      drawn = interval;
      box = ts_viewport_box (frame->viewport,
                             (TsRange){ interval->start, MAX (interval->end, interval->start + 1) },
                             row);
      ts_scene_fill (scene, box, colour);
      ts_frame_label_fill (frame, scene, box, colour, _ (phases[phase].label));
    }
}

static void
build_phases (TsTrack *track, TsFrame *frame, TsBox box, TsScene *scene)
{
  const TsNonmoving *nonmoving = get_nonmoving (&frame->view);
  double height = box.height / TS_N_NONMOVING_PHASES;

  if (nonmoving == NULL)
    ts_scene_hatch (scene, box, frame->colours[TS_COLOUR_UNKNOWN]);
  for (guint i = 0; nonmoving != NULL && i < TS_N_NONMOVING_PHASES; i++)
    build_phase (&nonmoving->intervals[i], i, frame,
                 (TsBox){ box.x, box.y + i * height, box.width, height }, scene);
}

static void
hit_phases (TsTrack *track, const TsView *view, TsBox box, double x, double y, TsHit *found)
{
  const TsNonmoving *nonmoving = get_nonmoving (view);
  guint phase =
      (guint) CLAMP ((y - box.y) / box.height * TS_N_NONMOVING_PHASES, 0, TS_NONMOVING_SWEEP);
  const TsNonmovingInterval *interval = NULL;

  for (int reach = 0; nonmoving != NULL && interval == NULL && reach <= REACH; reach++)
    interval = find_interval (&nonmoving->intervals[phase],
                              ts_viewport_times (&view->viewport, x - reach, x + 1 + reach));
  if (interval == NULL)
    return;
  ts_hit_say (found, "%s", _ (phases[phase].title));
  ts_hit_set_range (found, (TsRange){ interval->start, interval->end });
  if (interval->is_unfinished)
    ts_hit_say (found, "%s", _ ("Unfinished when the log ends"));
  else if (phase == TS_NONMOVING_MARK)
    ts_hit_say (found, _ ("Objects marked: %s"), ts_format_count (interval->n_marked).text);
  else if (phase == TS_NONMOVING_SYNC)
    ts_hit_say (found, "%s", _ ("The program is stopped"));
}

static void
list_phase_legend (TsTrack *track, const TsTheme *theme, GArray *legend)
{
  for (guint i = 0; i < TS_N_NONMOVING_PHASES; i++)
    ts_legend_add (legend, phases[i].title, theme->of[phases[i].colour_id], TS_SWATCH_FILL);
}

/* Returns the latest census before that time, or NULL. */
static const TsNonmovingCensus *
census_before (const TsNonmoving *nonmoving, TsTime time)
{
  gsize n = nonmoving != NULL ? ts_array_count_before (&nonmoving->censuses, time, 0) : 0;

  return n > 0 ? ts_array_at (&nonmoving->censuses, n - 1) : NULL;
}

static TsTime
sample_census (TsFrame *frame, guint cap, double *values)
{
  const TsNonmoving *nonmoving = get_nonmoving (&frame->view);

  for (guint i = 0; i < frame->n_columns && frame->edges[i] <= frame->snapshot->span.end; i++)
    {
      const TsNonmovingCensus *census = census_before (nonmoving, frame->edges[i + 1]);

      values[i] = census != NULL ? census->live_bytes : 0;
    }
  return nonmoving != NULL ? frame->snapshot->known_until : 0;
}

/* The censuses belong to no lane, so the first one stands in. */
static const TsArray *
get_censuses (const TsView *view, const TsLane *lane, guint series)
{
  const TsNonmoving *nonmoving = get_nonmoving (view);

  return nonmoving != NULL && lane == view->scope.snapshot->lanes ? &nonmoving->censuses : NULL;
}

static const TsGraph census_graph = {
  "nonmoving-census",
  N_ ("Nonmoving heap"),
  TS_GRAPH_BYTES,
  1,
  { { "live", N_ ("Live data"), TS_COLOUR_HEAP_LIVE } },
  sample_census,
  .get_samples = get_censuses,
};

static void
hit_census (TsTrack *track, const TsView *view, TsBox box, double x, double y, TsHit *found)
{
  const TsNonmoving *nonmoving = get_nonmoving (view);
  const TsNonmovingCensus *census =
      census_before (nonmoving, ts_viewport_times (&view->viewport, x, x + 1).end);
  guint n_used = 0;

  if (census == NULL)
    return;
  ts_hit_say (found, _ ("Nonmoving heap: %s live"), ts_format_bytes (census->live_bytes).text);
  ts_hit_set_range (found, (TsRange){ census->time, census->time });
  for (gsize i = 0; i < census->n_allocators; i++)
    {
      const TsAllocator *part = ts_array_at (&nonmoving->allocators, census->first_allocator + i);

      if ((part->live_blocks | part->active_segments | part->filled_segments) != 0
          && n_used++ < MAX_LISTED)
        ts_hit_say (found, _ ("%u-byte blocks: %s live; segments: %u active, %u filled"),
                    part->block_bytes, ts_format_count (part->live_blocks).text,
                    part->active_segments, part->filled_segments);
    }
  if (n_used > MAX_LISTED)
    ts_hit_say (found, _ ("and %u more"), n_used - MAX_LISTED);
}

void
ts_nonmoving_tracks_register (TsTrackList *list, const TsScope *scope)
{
  static const TsTrackClass phases_track = {
    { 1.3, 3.2, 3.6 }, build_phases, hit_phases, list_phase_legend, .has_header = TRUE
  };
  static const TsTrackClass census_track = { { 2.3, 3.4, 5.5 },
                                             ts_graph_track_build,
                                             hit_census,
                                             ts_graph_track_list_dots,
                                             .shares_scales = TRUE };

  if (ts_kind_set_meets (scope->snapshot->kinds,
                         TS_KINDS (TS_EVENT_MARK_BEGIN, TS_EVENT_SYNC_BEGIN, TS_EVENT_SWEEP_BEGIN)))
    ts_track_list_register (list, (TsTrackSpec){ &phases_track, "nonmoving", N_ ("Nonmoving GC"),
                                                 NULL, TS_PLACE_NONMOVING, TS_NO_CAP, TRUE });
  if (ts_snapshot_has (scope->snapshot, TS_EVENT_NONMOVING_CENSUS))
    ts_track_list_register (list, (TsTrackSpec){ &census_track, census_graph.id, census_graph.title,
                                                 NULL, TS_PLACE_NONMOVING, TS_NO_CAP, TRUE })
        ->data = (gpointer) &census_graph;
}
