#include "render/tracks/arrows.h"

#include "analysis/scope/filter.h"
#include "index/cursor.h"
#include "render/tracks/cap-track.h"
#include "render/tracks/thread-track.h"

#define PIXELS_PER_ARROW 14
#define EVENTS_READ_PER_PIXEL 8
#define DASH 3

typedef struct
{
  TsTime time;
  const TsRow *from;
  const TsRow *to;
  gboolean is_migration;
  gboolean is_selected;
} Arrow;

typedef struct
{
  const TsView *view;
  GHashTable *by_cap; /* TsRow */
  GHashTable *by_thread;
  GArray *arrows;
} ArrowList;

static const TsRow *
look_up (GHashTable *rows, guint32 number)
{
  return g_hash_table_lookup (rows, GUINT_TO_POINTER (number));
}

static void
add (ArrowList *list, Arrow arrow)
{
  if (arrow.from != NULL && arrow.to != NULL && arrow.from != arrow.to)
    g_array_append_val (list->arrows, arrow);
}

static gboolean
is_cheap_to_read (const TsView *view)
{
  const TsSnapshot *snapshot = view->scope.snapshot;
  gsize n_pages = 0;

  for (guint i = 0; i < snapshot->n_caps; i++)
    n_pages += ts_lane_find_page (&snapshot->lanes[i], view->viewport.range.end)
               - ts_lane_find_page (&snapshot->lanes[i], view->viewport.range.start);
  return (double) n_pages * TS_PAGE_EVENTS <= view->viewport.width * EVENTS_READ_PER_PIXEL;
}

static void
add_between_caps (ArrowList *list)
{
  const TsView *view = list->view;
  g_autoptr (TsCursor) cursor = NULL;

  if (g_hash_table_size (list->by_cap) < 2 || !is_cheap_to_read (view))
    return;
  cursor = ts_cursor_new (view->scope.snapshot, view->viewport.range,
                          TS_KINDS (TS_EVENT_WAKE_THREAD, TS_EVENT_MIGRATE_THREAD),
                          TS_TIES_IN_FILE_ORDER);
  for (const TsEvent *event; (event = ts_cursor_next (cursor)) != NULL;)
    if (ts_filter_passes (view->scope.filter, event))
      add (list, (Arrow){ event->time, look_up (list->by_cap, event->cap),
                          look_up (list->by_cap, event->other_cap),
                          event->kind == TS_EVENT_MIGRATE_THREAD, event->thread == view->thread });
}

/* Adds arrows for the wake-ups of the thread in @row. Each starts at the waker's row, or else at
 * the row of the waker's capability. */
static void
add_to_thread (ArrowList *list, const TsRow *row)
{
  const TsView *view = list->view;
  const TsThreadHistory *history = ts_view_get_history (view, ts_track_get_thread (row->track));
  gsize first =
      history != NULL ? ts_thread_history_find (history, view->viewport.range.start - 1) : 0;
  gsize end = history != NULL ? ts_thread_history_find (history, view->viewport.range.end - 1) : 0;

  if ((double) (end - first) > view->viewport.width)
    return;
  for (gsize i = first; i < end; i++)
    {
      TsThreadInterval interval = ts_thread_history_interval (history, i);
      const TsRow *waker = look_up (list->by_thread, interval.waker);

      if (interval.waker != 0)
        add (list, (Arrow){ interval.range.end,
                            waker != NULL ? waker : look_up (list->by_cap, interval.waker_cap), row,
                            FALSE, history->id == view->thread || interval.waker == view->thread });
    }
}

static void
build_arrow (const TsFrame *frame, const Arrow *arrow, double top, TsScene *scene)
{
  double x = floor (ts_viewport_x (frame->viewport, arrow->time)) + 0.5;
  TsPoint points[] = { { x, round (top + arrow->from->y + arrow->from->height / 2) },
                       { x, round (top + arrow->to->y + arrow->to->height / 2) } };
  TsColour colour =
      frame->colours[arrow->is_migration ? TS_COLOUR_TICK_MIGRATE : TS_COLOUR_TICK_WAKE];

  ts_scene_line (
      scene, points, 2,
      (TsPen){ ts_colour_with_alpha (frame->colours[TS_COLOUR_BACKGROUND], 0.75), 3, 0, TRUE });
  ts_scene_line (scene, points, 2, (TsPen){ colour, 1, arrow->is_migration ? DASH : 0, TRUE });
}

static void
build_if_few (const TsFrame *frame, const GArray *arrows, double top, TsScene *scene)
{
  guint most = (guint) (frame->viewport->width / PIXELS_PER_ARROW);
  guint n_selected = 0;

  for (guint i = 0; i < arrows->len; i++)
    n_selected += g_array_index (arrows, Arrow, i).is_selected;
  for (guint i = 0; n_selected <= most && i < arrows->len; i++)
    if (arrows->len <= most || g_array_index (arrows, Arrow, i).is_selected)
      build_arrow (frame, &g_array_index (arrows, Arrow, i), top, scene);
}

void
ts_arrows_build (const TsRowLayout *layout, const TsFrame *frame, TsBox box, double scroll,
                 TsScene *scene)
{
  g_autoptr (GHashTable) by_cap = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) by_thread = g_hash_table_new (NULL, NULL);
  g_autoptr (GArray) arrows = g_array_new (FALSE, FALSE, sizeof (Arrow));
  ArrowList list = { &frame->view, by_cap, by_thread, arrows };

  for (guint i = 0; i < layout->rows->len; i++)
    {
      const TsRow *row = ts_row_layout_at (layout, i);
      guint32 thread = ts_track_get_thread (row->track);

      if (thread != 0)
        g_hash_table_insert (by_thread, GUINT_TO_POINTER (thread), (gpointer) row);
      else if (ts_track_is_capability (row->track))
        g_hash_table_insert (by_cap, GUINT_TO_POINTER (row->track->cap), (gpointer) row);
    }
  add_between_caps (&list);
  for (guint i = 0; i < layout->rows->len; i++)
    {
      const TsRow *row = ts_row_layout_at (layout, i);

      if (ts_track_get_thread (row->track) != 0 && row->y < scroll + box.height
          && row->y + row->height > scroll)
        add_to_thread (&list, row);
    }
  build_if_few (frame, arrows, box.y - scroll, scene);
}
