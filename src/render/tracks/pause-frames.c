#include "render/tracks/pause-frames.h"

#include <glib/gi18n-lib.h>

#include "analysis/gc/pauses.h"
#include "base/units.h"
#include "render/timeline/cap-words.h"
#include "render/tracks/activity-track.h"
#include "render/tracks/cap-track.h"

#define NARROWEST_FRAME 32 /* in pixels */

static const TsPause *
find_framed (const TsView *view, guint cap, double x)
{
  const TsPause *pause = ts_view_find_pause (view, cap, ts_viewport_time (&view->viewport, x));
  TsBox row = { view->viewport.x, 0, view->viewport.width, 1 };

  return pause != NULL
                 && ts_viewport_box (&view->viewport, ts_pause_with_wait (pause), row).width
                        >= NARROWEST_FRAME
             ? pause
             : NULL;
}

/* Calls @build for each framed collection of the process of @cap. */
static void
build_each (const TsFrame *frame, guint cap, TsBox rows, TsScene *scene,
            void (*build) (const TsFrame *, const TsPause *, TsBox, TsScene *))
{
  const TsPause *last = NULL;

  for (int x = 0; x < rows.width; x += NARROWEST_FRAME / 2)
    {
      const TsPause *pause = find_framed (&frame->view, cap, rows.x + x);

      if (pause != NULL && pause != last)
        build (frame, pause, ts_viewport_box (frame->viewport, ts_pause_with_wait (pause), rows),
               scene);
      last = pause;
    }
}

static void
build_frame (const TsFrame *frame, const TsPause *pause, TsBox box, TsScene *scene)
{
  TsColour colour = frame->colours[TS_COLOUR_FAINT_TEXT];
  TsRange range = ts_pause_with_wait (pause);

  ts_scene_fill (scene, (TsBox){ box.x, box.y - 1, box.width, 1 }, colour);
  ts_scene_fill (scene, (TsBox){ box.x, box.y + box.height, box.width, 1 }, colour);
  if (range.start >= frame->viewport->range.start)
    ts_scene_fill (scene, (TsBox){ box.x, box.y, 1, box.height }, colour);
  if (range.end <= frame->viewport->range.end)
    ts_scene_fill (scene, (TsBox){ box.x + box.width - 1, box.y, 1, box.height }, colour);
}

/* Activity adds up the processes of a merged log, whose collections have nothing in common. */
static guint
find_process (const TsFrame *frame, const TsRow *row)
{
  if (ts_track_is_capability (row->track))
    return ts_snapshot_process_of (frame->snapshot, row->track->cap);
  return row->track->class == &ts_activity_track && ts_snapshot_n_processes (frame->snapshot) == 1
             ? 0
             : G_MAXUINT;
}

void
ts_pause_frames_build (const TsRowLayout *layout, const TsFrame *frame, double top, TsScene *scene)
{
  for (guint i = 0; i < layout->rows->len; i++)
    {
      const TsRow *first = ts_row_layout_at (layout, i);
      TsBox rows = ts_row_layout_plot (layout, first, frame->viewport, top);
      TsBox last;

      if (find_process (frame, first) == G_MAXUINT)
        continue;
      while (i + 1 < layout->rows->len
             && find_process (frame, ts_row_layout_at (layout, i + 1))
                    == find_process (frame, first))
        i++;
      last = ts_row_layout_plot (layout, ts_row_layout_at (layout, i), frame->viewport, top);
      rows.height = last.y + last.height - rows.y;
      build_each (frame, first->track->cap, rows, scene, build_frame);
    }
}

/* It takes the longest wording that fits. */
static void
build_caption (const TsFrame *frame, const TsPause *pause, TsBox box, TsScene *scene)
{
  g_autofree char *name = ts_pause_name (pause);
  g_autofree char *brief =
      pause->has_stats ? g_strdup_printf (_ ("Gen %u"), pause->generation) : g_strdup (_ ("GC"));
  g_autofree char *figures = ts_pause_describe (pause);
  gboolean mostly_waits = ts_pause_wait (pause) > ts_range_length (pause->range);
  g_autofree char *most = g_strdup_printf (
      mostly_waits ? _ ("%s to start") : _ ("%s paused"),
      ts_format_duration (mostly_waits ? ts_pause_wait (pause) : ts_range_length (pause->range))
          .text);
  const char *const wordings[][2] = {
    { name, figures }, { brief, figures }, { brief, most }, { most, NULL }, { brief, NULL }
  };
  gboolean starts_with_wait = ts_viewport_x (frame->viewport, pause->range.start) > box.x + 8;
  TsColourId on_top =
      frame->snapshot->n_caps > 1 && pause->n_threads <= 1 ? TS_COLOUR_GC_WAIT : TS_COLOUR_GC_WORK;

  for (gsize i = 0; i < G_N_ELEMENTS (wordings); i++)
    {
      g_autofree char *text = g_strjoin (": ", wordings[i][0], wordings[i][1], NULL);

      if (ts_fonts_width (frame->view.fonts, text) + 8 > box.width)
        continue;
      ts_frame_label_fill (frame, scene,
                           (TsBox){ box.x + 1, box.y + 1, box.width, frame->line_height },
                           frame->colours[starts_with_wait ? TS_COLOUR_GC_SYNC : on_top], text);
      return;
    }
}

void
ts_pause_frames_build_captions (const TsFrame *frame, TsBox box, TsScene *scene)
{
  if (ts_snapshot_n_processes (frame->snapshot) == 1 && box.height >= 2 * frame->line_height)
    build_each (frame, TS_NO_CAP, box, scene, build_caption);
}

gboolean
ts_pause_frames_hit (const TsView *view, double x, TsHit *hit)
{
  const TsPause *pause =
      ts_snapshot_n_processes (view->scope.snapshot) == 1 ? find_framed (view, TS_NO_CAP, x) : NULL;

  if (pause != NULL)
    ts_cap_describe_pause (pause, hit);
  return pause != NULL;
}
