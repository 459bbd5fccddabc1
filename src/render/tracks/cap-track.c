#include "render/tracks/cap-track.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "index/interruptions.h"
#include "render/timeline/wide-intervals.h"
#include "render/tracks/cap-words.h"
#include "render/tracks/flush-marks.h"
#include "render/tracks/highlight.h"
#include "render/tracks/ticks.h"

#define MAX_ABSENCES 256
#define FEW_CAPS 4

typedef struct
{
  TsKindSet kinds;
  gboolean has_unknown;
  gboolean has_flushes;   /* as of the last build */
  gboolean has_highlight; /* likewise */
  gboolean has_others;    /* threads that the filter leaves out */
  GArray *absences;       /* TsRange: before it was created, and while it was disabled */
} CapData;

typedef struct
{
  TsBox ticks;
  TsBox running;
  TsBox gc;
} Parts;

static const struct
{
  TsCapState state;
  TsColourId colour_id;
} gc_layers[] = {
  { TS_CAP_GC_WORKING, TS_COLOUR_GC_WORKING },
  { TS_CAP_GC_WAITING, TS_COLOUR_GC_WAITING },
  { TS_CAP_GC_IDLE, TS_COLOUR_GC_IDLE },
  { TS_CAP_GC_DONE, TS_COLOUR_GC_DONE },
};

#define N_GC_LAYERS G_N_ELEMENTS (gc_layers)

static Parts
divide (TsBox box, const TsView *view)
{
  double line = ts_fonts_height (view->fonts);
  double ticks = box.height < line ? 0
                 : view->labels_events && box.height >= 2.5 * line
                     ? line
                     : MIN (8, round (box.height / 6));
  double gc = MAX (1, round ((box.height - ticks) / 4));
  double gap = box.height >= line;
  double running = box.height - ticks - gc - gap;

  return (Parts){ { box.x, box.y, box.width, ticks },
                  { box.x, box.y + ticks, box.width, running },
                  { box.x, box.y + box.height - gc, box.width, gc } };
}

static void
build_running_bar (const TsFrame *frame, const TsCapTimes *times, TsBox box, TsScene *scene)
{
  TsColour colours[] = { frame->colours[TS_COLOUR_RUNNING],
                         frame->colours[TS_COLOUR_FILTERED_OUT] };
  guint n_layers = ts_filter_limits_threads (frame->view.scope.filter) ? 2 : 1;
  float *shares = ts_scene_band (scene, box, frame->n_columns, colours, n_layers);
  /* A brief burst of running is one column wide, so make it two pixels high: one is easily
   * missed. */
  float least_share =
      ts_band_least_share (box.height) * (box.height >= frame->line_height ? 2.0F : 1.0F);

  for (guint i = 0; i < frame->n_columns; i++)
    {
      float length = (float) ts_frame_column_length (frame, i);

      *shares++ = ts_share_at_least ((float) times[i].ns[TS_CAP_RUNNING] / length, least_share);
      if (n_layers > 1)
        *shares++ = (float) ts_frame_others_running (frame, i) / length;
    }
}

static void
build_gc_strip (const TsFrame *frame, const TsCapTimes *times, TsBox box, TsScene *scene)
{
  float least = (float) MAX (1 / box.height, 0.2);
  TsColour colours[N_GC_LAYERS];
  float *shares;

  for (guint layer = 0; layer < N_GC_LAYERS; layer++)
    colours[layer] = frame->colours[gc_layers[layer].colour_id];
  shares = ts_scene_band (scene, box, frame->n_columns, colours, N_GC_LAYERS);
  for (guint i = 0; i < frame->n_columns; i++)
    {
      TsTime in_gc = ts_cap_times_gc (&times[i]);
      /* However short a collection, it gets at least a pixel. */
      float whole = MIN ((float) ts_frame_column_length (frame, i), (float) in_gc / least);

      memset (shares, 0, N_GC_LAYERS * sizeof *shares);
      for (guint layer = 0; in_gc > 0 && layer < N_GC_LAYERS; layer++)
        shares[layer] = (float) times[i].ns[gc_layers[layer].state] / whole;
      shares += N_GC_LAYERS;
    }
}

static void
build_unknown (const TsFrame *frame, const TsCapTimes *times, TsBox box, TsScene *scene)
{
  for (guint first = 0; first < frame->n_columns; first++)
    {
      guint end = first;

      while (end < frame->n_columns && times[end].ns[TS_CAP_UNKNOWN] > 0)
        end++;
      if (end > first)
        ts_scene_hatch (scene,
                        ts_viewport_box (frame->viewport,
                                         (TsRange){ frame->edges[first], frame->edges[end] }, box),
                        frame->colours[TS_COLOUR_UNKNOWN]);
      first = end;
    }
}

static TsColourId
running_colour (const TsFrame *frame, const TsLane *lane, guint32 thread)
{
  if (thread == frame->view.thread && ts_highlight_get_running (&frame->view, lane->cap) != NULL)
    return TS_COLOUR_SELECTED;
  return ts_filter_has_thread (frame->view.scope.filter, thread) ? TS_COLOUR_RUNNING
                                                                 : TS_COLOUR_FILTERED_OUT;
}

static void
label_thread (const TsFrame *frame, const TsLane *lane, TsTime start, TsBox bar, TsScene *scene)
{
  g_autofree char *name = NULL;
  TsEvent event;

  if (bar.width < frame->line_height
      || !ts_lane_find_event (lane, start, TS_EVENT_RUN_THREAD, &event))
    return;
  /* A narrow bar shows a name only if all of it fits: a shortened number would read as another
   * thread's, and a few letters of a label say nothing. */
  name = ts_threads_short_name (ts_threads_peek (frame->view.scope.snapshot), event.thread);
  if (bar.width >= 5 * frame->line_height
      || ts_fonts_width (frame->view.fonts, name) + 6 <= bar.width)
    ts_frame_label_fill (frame, scene, bar,
                         frame->colours[running_colour (frame, lane, event.thread)], name);
}

/* Separates and names the wide intervals in which one thread ran. Only a column that is all running
 * can be part of one, so few are looked up. */
static void
build_running_intervals (const TsFrame *frame, const TsLane *lane, const TsCapTimes *times,
                         TsBox box, TsScene *scene)
{
  for (TsWideIntervals wide = ts_wide_intervals_begin (frame, box); ts_wide_intervals_next (&wide);)
    if (times[wide.column].ns[TS_CAP_RUNNING] >= ts_frame_column_length (frame, wide.column))
      {
        TsRange range =
            ts_state_series_interval_at (&lane->states, frame->edges[wide.column]).range;

        if (ts_wide_intervals_add (&wide, range, scene) && box.height >= frame->line_height - 2)
          label_thread (frame, lane, range.start, wide.bar, scene);
      }
}

static void
build (TsTrack *track, TsFrame *frame, TsBox box, TsScene *scene)
{
  const TsLane *lane = ts_snapshot_find_lane (frame->snapshot, track->cap);
  CapData *data = track->data;
  Parts parts = divide (box, &frame->view);
  const TsCapTimes *times;

  if (lane == NULL)
    return;
  times = ts_frame_cap_times (frame, lane);
  for (guint i = 0; i < data->absences->len; i++)
    ts_scene_fill (
        scene, ts_viewport_box (frame->viewport, g_array_index (data->absences, TsRange, i), box),
        frame->colours[TS_COLOUR_ABSENT]);
  build_unknown (frame, times, box, scene);
  build_running_bar (frame, times, parts.running, scene);
  ts_highlight_build (frame, lane, parts.running, scene);
  data->has_highlight = ts_highlight_get_running (&frame->view, lane->cap) != NULL;
  build_gc_strip (frame, times, parts.gc, scene);
  build_running_intervals (frame, lane, times, parts.running, scene);
  data->has_flushes = ts_flush_marks_build (frame, lane, parts.running, scene);
  if (parts.ticks.height > 0)
    ts_ticks_build (frame, lane, parts.ticks, scene);
}

static void
hit (TsTrack *track, const TsView *view, TsBox box, double x, double y, TsHit *found)
{
  const TsLane *lane = ts_snapshot_find_lane (view->scope.snapshot, track->cap);
  const CapData *data = track->data;
  TsRange pixel = ts_viewport_times (&view->viewport, x, x + 1);
  Parts parts = divide (box, view);
  TsStateInterval interval;

  if (lane == NULL
      || (parts.ticks.height > 0 && y < parts.running.y + 2 && ts_ticks_hit (view, lane, x, found)))
    return;
  interval =
      ts_cap_find_interval (view->scope.snapshot, lane, pixel.start + ts_range_length (pixel) / 2);
  if (ts_viewport_box (&view->viewport, interval.range, box).width >= 1)
    ts_cap_describe_interval (&view->scope, lane, interval, found);
  else
    ts_cap_describe_shares (view->scope.snapshot, lane, pixel, found);
  ts_flush_marks_hit (view, lane, x, found);
  for (guint i = 0; i < data->absences->len; i++)
    if (ts_range_contains (g_array_index (data->absences, TsRange, i), pixel.start))
      ts_hit_say (found, "%s",
                  g_array_index (data->absences, TsRange, i).start == 0
                      ? _ ("The capability did not exist yet")
                      : _ ("The capability was disabled"));
}

static void
list_legend (TsTrack *track, const TsTheme *theme, GArray *legend)
{
  const CapData *data = track->data;

  ts_legend_add (legend, ts_cap_state_title (TS_CAP_RUNNING), theme->of[TS_COLOUR_RUNNING],
                 TS_SWATCH_FILL);
  if (data->has_highlight)
    ts_legend_add (legend, N_ ("Selected thread"), theme->of[TS_COLOUR_SELECTED], TS_SWATCH_FILL);
  for (guint layer = 0;
       layer < (ts_kind_set_has (&data->kinds, TS_EVENT_GC_WORK) ? N_GC_LAYERS : 1); layer++)
    ts_legend_add (legend, ts_cap_state_title (gc_layers[layer].state),
                   theme->of[gc_layers[layer].colour_id], TS_SWATCH_FILL);
  if (data->has_others)
    ts_legend_add (legend, N_ ("Other threads"), theme->of[TS_COLOUR_FILTERED_OUT], TS_SWATCH_FILL);
  if (data->has_unknown)
    ts_legend_add (legend, ts_cap_state_title (TS_CAP_UNKNOWN), theme->of[TS_COLOUR_UNKNOWN],
                   TS_SWATCH_HATCH);
  if (data->absences->len > 0)
    ts_legend_add (legend, N_ ("Not in use"), theme->of[TS_COLOUR_ABSENT], TS_SWATCH_FILL);
  if (data->has_flushes)
    ts_legend_add (legend, N_ ("Log flushed"), theme->of[TS_COLOUR_TEXT], TS_SWATCH_FILL);
  ts_ticks_list_legend (&data->kinds, theme, legend);
}

static void
free_data (gpointer data)
{
  g_array_unref (((CapData *) data)->absences);
  g_free (data);
}

/* With many capabilities, rows may shrink below a line of text, and then only some are named. With
 * few, that would save little room. */
static const TsTrackClass one_of_many = { { 0.35, 3.6, 9 }, build, hit, list_legend, free_data };
static const TsTrackClass one_of_few = { { 1, 3.6, 9 }, build, hit, list_legend, free_data };

gboolean
ts_track_is_capability (const TsTrack *track)
{
  return track->class->build == build;
}

void
ts_cap_tracks_register (TsTrackList *list, const TsScope *scope)
{
  const TsSnapshot *snapshot = scope->snapshot;
  gboolean is_shown = ts_kind_set_meets (
      snapshot->kinds, TS_KINDS (TS_EVENT_RUN_THREAD, TS_EVENT_GC_START, TS_EVENT_USER_MESSAGE));
  const TsTrackClass *class = snapshot->n_caps <= FEW_CAPS ? &one_of_few : &one_of_many;

  for (guint i = 0; i < snapshot->n_caps; i++)
    {
      const TsLane *lane = &snapshot->lanes[i];
      TsTrack *track = ts_track_list_register (
          list, (TsTrackSpec){ class, "hec", N_ ("HEC %u"), N_ ("Capabilities"), TS_PLACE_CAPS,
                               lane->cap, is_shown });
      const GArray *own = ts_lane_get_absences (snapshot, lane);
      CapData *data;

      if (track->data == NULL)
        track->data =
            g_memdup2 (&(CapData){ .absences = g_array_new (FALSE, FALSE, sizeof (TsRange)) },
                       sizeof (CapData));
      track->class = class; /* more capabilities may have appeared since it was registered */
      track->is_set_aside = list->grouping != NULL;
      data = track->data;
      data->kinds = snapshot->kinds;
      data->has_others = ts_filter_limits_threads (scope->filter);
      data->has_unknown = snapshot->state != TS_TRACE_COMPLETE || snapshot->problems.length > 0;
      g_array_set_size (data->absences, 0);
      g_array_append_vals (data->absences, own->data, MIN (own->len, MAX_ABSENCES));
    }
}
