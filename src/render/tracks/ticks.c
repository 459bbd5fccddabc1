#include "render/tracks/ticks.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "format/event-text.h"
#include "index/cursor.h"

#define EVENTS_READ_PER_PIXEL 2
#define PIXELS_PER_TICK 20
#define PIXELS_PER_LABELLED_TICK 5
#define REACH 3
#define EVENTS_DESCRIBED 6

static const struct
{
  TsKind kind;
  TsColourId colour_id;
  const char *title;
} kinds_of_tick[] = {
  { TS_EVENT_CREATE_THREAD, TS_COLOUR_TICK_CREATE, N_ ("Thread created") },
  { TS_EVENT_WAKE_THREAD, TS_COLOUR_TICK_WAKE, N_ ("Woken") },
  { TS_EVENT_THREAD_RUNNABLE, TS_COLOUR_TICK_WAKE, N_ ("Woken") },
  { TS_EVENT_MIGRATE_THREAD, TS_COLOUR_TICK_MIGRATE, N_ ("Migrated") },
  { TS_EVENT_USER_MESSAGE, TS_COLOUR_TICK_MESSAGE, N_ ("Message") },
};

/* The bands and the spark tracks show these already, so they get a tick only with Event Labels. */
#define LABELLED_KINDS                                                                             \
  TS_KINDS (TS_EVENT_REQUEST_SEQ_GC, TS_EVENT_REQUEST_PAR_GC, TS_EVENT_SPARK_CREATE,               \
            TS_EVENT_CREATE_SPARK_THREAD, TS_EVENT_SPARK_RUN, TS_EVENT_SPARK_STEAL,                \
            TS_EVENT_OLD_RUN_SPARK, TS_EVENT_OLD_STEAL_SPARK)

static TsColourId
colour_of (guint kind)
{
  for (gsize i = 0; i < G_N_ELEMENTS (kinds_of_tick); i++)
    if (kinds_of_tick[i].kind == kind)
      return kinds_of_tick[i].colour_id;
  return TS_COLOUR_FAINT_TEXT;
}

/* Returns the TsEvent of each of @lane's ticks in view. */
static GArray *
list_ticks (const TsView *view, const TsLane *lane)
{
  GArray *ticks = g_array_new (FALSE, FALSE, sizeof (TsEvent));
  TsKindSet kinds = view->labels_events ? LABELLED_KINDS : (TsKindSet){ { 0 } };
  g_autoptr (TsCursor) cursor = NULL;
  const TsEvent *events;

  for (gsize i = 0; i < G_N_ELEMENTS (kinds_of_tick); i++)
    ts_kind_set_add (&kinds, kinds_of_tick[i].kind);
  cursor = ts_cursor_new_for_lanes (&lane, 1, view->viewport.range, kinds, TS_TIES_IN_FILE_ORDER);
  for (guint n; (n = ts_cursor_read (cursor, &events)) > 0;)
    for (guint i = 0; i < n; i++)
      if (ts_filter_passes (view->scope.filter, &events[i]))
        g_array_append_vals (ticks, &events[i], 1);
  return ticks;
}

static gboolean
has_few_ticks (const TsView *view, const TsLane *lane)
{
  const TsViewport *viewport = &view->viewport;
  gsize n_pages = ts_lane_find_page (lane, viewport->range.end)
                  - ts_lane_find_page (lane, viewport->range.start);
  g_autoptr (GArray) ticks = NULL;

  if ((double) n_pages * TS_PAGE_EVENTS
      > viewport->width * EVENTS_READ_PER_PIXEL + 2 * TS_PAGE_EVENTS)
    return FALSE;
  ticks = list_ticks (view, lane);
  return ticks->len * (view->labels_events ? PIXELS_PER_LABELLED_TICK : PIXELS_PER_TICK)
         <= viewport->width;
}

/* All rows have ticks or none has. Otherwise the busiest row would look like the quietest. */
static gboolean
shows_ticks (const TsView *view)
{
  const TsSnapshot *snapshot = view->scope.snapshot;

  for (guint i = 0; i < snapshot->n_caps; i++)
    if (ts_filter_has_cap (view->scope.filter, snapshot->lanes[i].cap)
        && !has_few_ticks (view, &snapshot->lanes[i]))
      return FALSE;
  return TRUE;
}

/* The first row of a frame decides for the others. */
static gboolean
frame_shows_ticks (const TsFrame *frame)
{
  gboolean *shows = g_hash_table_lookup (frame->samples, kinds_of_tick);

  if (shows == NULL)
    {
      shows = g_new (gboolean, 1);
      *shows = shows_ticks (&frame->view);
      g_hash_table_insert (frame->samples, (gpointer) kinds_of_tick, shows);
    }
  return *shows;
}

static char *
describe (const TsEvent *event, const TsSnapshot *snapshot)
{
  g_autoptr (GString) text = g_string_new (NULL);

  ts_event_append_text (event, snapshot->header, text);
  return ts_text_to_line ((TsText){ text->str, text->len }, 120);
}

void
ts_ticks_build (const TsFrame *frame, const TsLane *lane, TsBox strip, TsScene *scene)
{
  g_autoptr (GArray) ticks = frame_shows_ticks (frame) ? list_ticks (&frame->view, lane) : NULL;
  double next_x = strip.x + strip.width;

  for (guint i = ticks != NULL ? ticks->len : 0; i > 0; i--)
    {
      const TsEvent *event = &g_array_index (ticks, TsEvent, i - 1);
      double x = floor (ts_viewport_x (frame->viewport, event->time));

      ts_scene_fill (scene, (TsBox){ x, strip.y, 1, strip.height },
                     frame->colours[colour_of (event->kind)]);
      if (frame->view.labels_events && next_x - x > 3 * frame->line_height)
        {
          g_autofree char *text = describe (event, frame->snapshot);

          ts_frame_label (frame, scene, (TsBox){ x + 1, strip.y, next_x - x - 1, strip.height },
                          frame->colours[TS_COLOUR_FAINT_TEXT], text);
        }
      next_x = x;
    }
}

gboolean
ts_ticks_hit (const TsView *view, const TsLane *lane, double x, TsHit *hit)
{
  g_autoptr (GArray) ticks = shows_ticks (view) ? list_ticks (view, lane) : NULL;
  const TsEvent *nearest = NULL;
  double least_distance = REACH + 1;
  guint n_near = 0;

  for (guint i = 0; ticks != NULL && i < ticks->len; i++)
    {
      const TsEvent *event = &g_array_index (ticks, TsEvent, i);
      double distance = fabs (ts_viewport_x (&view->viewport, event->time) - x);

      if (distance > REACH)
        continue;
      if (distance < least_distance)
        {
          least_distance = distance;
          nearest = event;
        }
      if (++n_near <= EVENTS_DESCRIBED)
        {
          g_autofree char *text = describe (event, view->scope.snapshot);

          ts_hit_say (hit, "%s", text);
        }
    }
  if (nearest == NULL)
    return FALSE;
  if (n_near > EVENTS_DESCRIBED)
    ts_hit_say (hit, _ ("and %u more"), n_near - EVENTS_DESCRIBED);
  hit->thread = nearest->thread;
  ts_hit_set_range (hit, (TsRange){ nearest->time, nearest->time });
  return TRUE;
}

void
ts_ticks_list_legend (const TsKindSet *kinds, const TsTheme *theme, GArray *legend)
{
  for (gsize i = 0; i < G_N_ELEMENTS (kinds_of_tick); i++)
    if (ts_kind_set_has (kinds, kinds_of_tick[i].kind))
      ts_legend_add (legend, kinds_of_tick[i].title, theme->of[kinds_of_tick[i].colour_id],
                     TS_SWATCH_TICK);
}
