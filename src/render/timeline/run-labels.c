#include "render/timeline/run-labels.h"

#include "render/timeline/wide-intervals.h"

#define NARROWEST_PAGE 32 /* in pixels, as are the next three */
#define PAGE_PER_CAP 6    /* with many rows, pages must be wider still */
#define WIDEST_GAP 4
#define NARROWEST_RUN 1  /* a briefer run of another thread counts as a gap */
#define LEAST_SHARE 0.85 /* of a label's time, that its thread must have run */

typedef struct
{
  const TsFrame *frame;
  const TsColour *colours;
  TsBox box;
  TsScene *scene;
  double pixel; /* in nanoseconds */
  /* The runs that will share the next label. */
  guint32 thread;
  TsRange range;
  TsTime ran;
} Labelling;

/* A narrow box shows a name only if all of it fits: a shortened number would read as another
 * thread's, and a few letters of a label say nothing. */
static void
build_name (const Labelling *self, TsBox bar)
{
  const TsFrame *frame = self->frame;
  const TsView *view = &frame->view;
  g_autofree char *name =
      ts_threads_short_name (ts_threads_peek (ts_view_indexed (view)), self->thread);
  double width = ts_fonts_width (view->fonts, name) + 6;
  double middle = (bar.x + MIN (width, bar.width) / 2 - self->box.x) / self->box.width;

  if (bar.width >= MIN (width, 10 * frame->line_height))
    ts_frame_label_fill (frame, self->scene, bar,
                         self->colours[(guint) (CLAMP (middle, 0, 1) * (frame->n_columns - 1))],
                         name);
}

static void
flush (const Labelling *self, gboolean is_followed)
{
  const TsFrame *frame = self->frame;
  TsBox bar = ts_viewport_box (frame->viewport, self->range, self->box);

  if (self->thread == 0 || bar.width < TS_NARROWEST_INTERVAL
      || (double) self->ran < LEAST_SHARE * (double) ts_range_length (self->range))
    return;
  if (is_followed && self->range.end < frame->viewport->range.end)
    ts_scene_fill (self->scene, (TsBox){ floor (bar.x + bar.width), bar.y, 1, bar.height },
                   ts_colour_with_alpha (frame->colours[TS_COLOUR_BACKGROUND], 0.45));
  /* Where the runs have colours of their own, a line above them marks the selected thread. */
  if (self->thread == frame->view.thread && frame->view.colour_by != TS_COLOUR_BY_STATE)
    ts_scene_fill (self->scene, (TsBox){ bar.x, bar.y - 2, bar.width, 2 },
                   frame->colours[TS_COLOUR_SELECTED]);
  if (bar.width >= frame->line_height)
    build_name (self, bar);
}

static void
add_run (Labelling *self, guint32 thread, TsRange run)
{
  gboolean is_close = (double) (run.start - self->range.end) < WIDEST_GAP * self->pixel;

  run.start = MAX (run.start, self->range.end);
  if (run.end <= run.start
      || (is_close && thread != self->thread
          && (double) ts_range_length (run) < NARROWEST_RUN * self->pixel))
    return;
  if (!is_close || thread != self->thread)
    {
      flush (self, (double) (run.start - self->range.end) < self->pixel);
      self->thread = thread;
      self->range.start = run.start;
      self->ran = 0;
    }
  self->range.end = run.end;
  self->ran += ts_range_length (run);
}

/* For a run that reaches beyond a page. */
static void
add_run_at (Labelling *self, const TsLane *lane, TsTime time)
{
  TsStateInterval interval = ts_state_series_interval_at (&lane->states, time);
  TsEvent event;

  if (interval.state == TS_CAP_RUNNING && interval.range.end > self->range.end
      && ts_lane_find_event (lane, interval.range.start, TS_EVENT_RUN_THREAD, &event))
    add_run (self, event.thread, interval.range);
}

static void
add_page (Labelling *self, const TsLane *lane, const TsPage *page)
{
  TsKindSet kinds = TS_KINDS (TS_EVENT_RUN_THREAD, TS_EVENT_STOP_THREAD);
  TsEvent events[TS_PAGE_EVENTS];
  guint n_events = ts_page_unpack_kinds (page, &kinds, events);

  add_run_at (self, lane, page->first_time);
  for (guint i = 0; i < n_events; i++)
    if (events[i].kind == TS_EVENT_RUN_THREAD && i + 1 < n_events)
      add_run (self, events[i].thread, (TsRange){ events[i].time, events[i + 1].time });
    else if (events[i].kind == TS_EVENT_RUN_THREAD)
      add_run_at (self, lane, events[i].time);
}

void
ts_run_labels_build (const TsFrame *frame, const TsLane *lane, const TsColour *colours, TsBox box,
                     TsScene *scene)
{
  TsRange view = frame->viewport->range;
  Labelling self = { frame, colours, box, scene, (double) ts_range_length (view) / box.width };
  double least = MAX (NARROWEST_PAGE, PAGE_PER_CAP * frame->snapshot->n_caps);
  TsTime wide = (TsTime) (MIN (least, box.width / 2) * self.pixel);

  for (gsize i = ts_lane_find_page (lane, view.start);
       i < lane->pages.length && ts_array_time_at (&lane->pages, i) < view.end;)
    {
      const TsPage *page = ts_array_at (&lane->pages, i);
      gsize next = ts_lane_find_page (lane, page->first_time + wide);

      if (next <= i)
        add_page (&self, lane, page);
      i = MAX (next, i + 1);
    }
  flush (&self, FALSE);
}
