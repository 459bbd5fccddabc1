#include "render/tracks/arrows.h"

#include "analysis/scope/filter.h"
#include "base/order.h"
#include "index/cursor.h"
#include "render/tracks/cap-track.h"
#include "render/tracks/thread-track.h"

#define MOST_NEIGHBOURS 1 /* within reach of an arrow that is drawn */
#define WIDE_REACH 80     /* in pixels, between capabilities */
#define NARROW_REACH 10   /* for the arrows of a thread that is selected or has a row */
#define MOST_OVERLAP 7    /* how far an arrow enters a row */
#define EVENTS_READ_PER_PIXEL 8
#define DASH 3

typedef struct
{
  TsTime time;
  const TsRow *from;
  const TsRow *to;
  gboolean is_migration;
  gboolean is_selected;
  double x;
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
  arrow.x = floor (ts_viewport_x (&list->view->viewport, arrow.time)) + 0.5;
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

static double
find_end (const TsRow *row, gboolean is_at_bottom)
{
  double overlap = MIN (row->height / 2, MOST_OVERLAP);

  return round (row->y + (is_at_bottom ? row->height - overlap : overlap + row->height / 8));
}

/* It only enters the near edge of each row, so that their colours and labels stay clear. */
static void
build_arrow (const TsFrame *frame, const Arrow *arrow, double top, TsScene *scene)
{
  gboolean goes_down = arrow->from->y < arrow->to->y;
  TsPoint points[] = { { arrow->x, top + find_end (arrow->from, goes_down) },
                       { arrow->x, top + find_end (arrow->to, !goes_down) } };
  TsColour colour =
      frame->colours[arrow->is_migration ? TS_COLOUR_TICK_MIGRATE : TS_COLOUR_TICK_WAKE];

  ts_scene_line (scene, points, 2, (TsPen){ colour, 1, arrow->is_migration ? DASH : 0, TRUE });
}

static int
compare_times (gconstpointer a, gconstpointer b)
{
  return TS_COMPARE (((const Arrow *) a)->time, ((const Arrow *) b)->time);
}

/* The selected thread's arrows compete only with each other. */
static gboolean
is_sparse (const Arrow *arrow, const Arrow *first, const Arrow *end)
{
  gboolean is_of_thread = arrow->is_selected || ts_track_get_thread (arrow->to->track) != 0;
  double reach = is_of_thread ? NARROW_REACH : WIDE_REACH;
  guint n_near = 0;

  for (const Arrow *other = arrow;
       n_near <= MOST_NEIGHBOURS && other > first && arrow->x - other[-1].x < reach; other--)
    n_near += !arrow->is_selected || other[-1].is_selected;
  for (const Arrow *other = arrow + 1;
       n_near <= MOST_NEIGHBOURS && other < end && other->x - arrow->x < reach; other++)
    n_near += !arrow->is_selected || other->is_selected;
  return n_near <= MOST_NEIGHBOURS;
}

/* With no thread in question, a few arrows that happen to stand alone in a busy view would pass for
 * all of them. So then they are drawn only if most can be. */
static void
build_sparse (const TsFrame *frame, GArray *arrows, double top, TsScene *scene)
{
  g_autoptr (GPtrArray) sparse = g_ptr_array_new ();
  const Arrow *first;

  g_array_sort (arrows, compare_times);
  first = (const Arrow *) arrows->data;
  for (guint i = 0; i < arrows->len; i++)
    if (is_sparse (&first[i], first, first + arrows->len))
      g_ptr_array_add (sparse, (gpointer) &first[i]);
  for (guint i = 0; i < sparse->len; i++)
    {
      const Arrow *arrow = sparse->pdata[i];

      if (2 * sparse->len >= arrows->len || arrow->is_selected
          || ts_track_get_thread (arrow->to->track) != 0)
        build_arrow (frame, arrow, top, scene);
    }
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
  build_sparse (frame, arrows, box.y - scroll, scene);
}
