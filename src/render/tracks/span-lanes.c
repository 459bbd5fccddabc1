#include "render/tracks/span-lanes.h"

#include <glib/gi18n-lib.h>

#include "base/units.h"

#define NARROWEST_BOX 3     /* in pixels; anything less is drawn as a share of its column */
#define NARROWEST_NAMED 2.0 /* in lines */
#define THIN_LANE 6         /* in pixels */
#define THINNEST_LANE 3
#define TALLEST_LANE 1.4 /* in lines */
#define REACH 3

typedef struct
{
  const TsSpanRow *row;
  TsBox box;
} Lane;

typedef struct
{
  const TsSpanIndex *index;
  const TsFrame *frame;
  const TsColour *colours;
  TsScene *scene;
} Drawing;

static const TsSpan *
span_of (const TsSpanIndex *index, const TsSpanItem *item)
{
  return ts_spans_at (index->spans, item->span);
}

/* An unmatched message is a tick, whose text has the room up to the next one. */
static TsRange
room_of (const TsSpanIndex *index, const TsSpanRow *row, const TsSpanItem *item)
{
  if (span_of (index, item)->kind == TS_SPAN_MATCHED)
    return item->range;
  return (TsRange){ item->range.start,
                    item + 1 < row->items + row->n_items ? item[1].range.start : TS_TIME_MAX };
}

/* Only the last item in a stretch narrower than a name can be wide enough for one. */
static gboolean
has_room_for_name (const TsSpanIndex *index, const TsSpanRow *shown, const TsView *view)
{
  const TsViewport *viewport = &view->viewport;
  double least = NARROWEST_NAMED * ts_fonts_height (view->fonts);

  for (guint32 i = 0; i < shown->n_items; i++)
    {
      double x = MAX (ts_viewport_x (viewport, shown->items[i].range.start), viewport->x);
      TsSpanRow rest = { shown->items + i, shown->n_items - i };
      TsRange stretch = { 0, ts_viewport_time (viewport, x + least) };

      i += MAX (ts_span_row_find (&rest, stretch).n_items, 1) - 1;
      if (ts_viewport_box (viewport, room_of (index, shown, &shown->items[i]), (TsBox){ 0 }).width
          >= least)
        return TRUE;
    }
  return FALSE;
}

TsSpanLanes
ts_span_lanes_find (const TsSpanIndex *index, const TsSpanOwner *owner, const TsView *view)
{
  TsSpanLanes lanes = { index, owner };

  for (guint depth = 0; depth < owner->n_rows; depth++)
    {
      TsSpanRow shown =
          ts_span_row_find (ts_span_rows_at (index->rows, owner, depth), view->viewport.range);

      lanes.shown |= (guint32) (shown.n_items > 0) << depth;
      lanes.named |= (guint32) has_room_for_name (index, &shown, view) << depth;
    }
  return lanes;
}

double
ts_span_lanes_height (const TsSpanLanes *lanes, const TsView *view)
{
  double full = ts_span_lane_height (view);

  return MAX (full, __builtin_popcount (lanes->named) * full
                        + __builtin_popcount (lanes->shown & ~lanes->named) * THIN_LANE);
}

/* Returns the number of lanes that it has put in @placed. */
static guint
place_lanes (const TsSpanLanes *lanes, const TsView *view, TsBox box, Lane *placed)
{
  double full = ts_span_lane_height (view);
  int n_shown = __builtin_popcount (lanes->shown);
  double spare = MAX (box.height - n_shown * THINNEST_LANE, 0);
  int n_full = MIN (__builtin_popcount (lanes->named), (int) (spare / (full - THINNEST_LANE)));
  double rest = (box.height - n_full * full) / MAX (n_shown - n_full, 1);
  double y = box.y;
  guint count = 0;

  if (n_shown * full <= box.height)
    full = rest = floor (MIN (box.height / MAX (n_shown, 1), TALLEST_LANE * full));
  for (guint depth = 0; depth < lanes->owner->n_rows; depth++)
    if ((lanes->shown >> depth & 1) != 0)
      {
        double height = (lanes->named >> depth & 1) != 0 && n_full-- > 0 ? full : rest;

        placed[count++] =
            (Lane){ ts_span_rows_at (lanes->index->rows, lanes->owner, depth),
                    { box.x, floor (y), box.width, MAX (floor (y + height) - floor (y), 1) } };
        y += height;
      }
  return count;
}

static char *
title_of (const TsSpanIndex *index, const TsSpanItem *item)
{
  return item->count > 1
             ? g_strdup_printf (_ ("%s overlapping spans"), ts_format_count (item->count).text)
             : ts_span_index_title (index, item->span);
}

static TsColour
colour_of (const Drawing *self, const TsSpanItem *item)
{
  const TsSpan *span = span_of (self->index, item);

  if (span->kind != TS_SPAN_MATCHED)
    return self->frame->colours[TS_COLOUR_LOST];
  return self->colours[item->count > 1 ? TS_OTHER_SPANS : self->index->groups->of_name[span->name]];
}

static void
outline (TsBox box, TsColour colour, TsScene *scene)
{
  ts_scene_fill (scene, (TsBox){ box.x, box.y, box.width, 1 }, colour);
  ts_scene_fill (scene, (TsBox){ box.x, box.y + box.height - 1, box.width, 1 }, colour);
  ts_scene_fill (scene, (TsBox){ box.x, box.y, 1, box.height }, colour);
  ts_scene_fill (scene, (TsBox){ box.x + box.width - 1, box.y, 1, box.height }, colour);
}

static void
build_box (const Drawing *self, const TsSpanItem *item, TsBox box)
{
  const TsFrame *frame = self->frame;
  TsColour fill = colour_of (self, item);
  gboolean is_named = box.width >= NARROWEST_NAMED * frame->line_height;
  g_autofree char *title = is_named ? title_of (self->index, item) : NULL;

  box.width -= 1; /* leaves a gap before its neighbour */
  if (span_of (self->index, item)->kind != TS_SPAN_MATCHED)
    {
      ts_scene_fill (self->scene, (TsBox){ box.x, box.y, 2, box.height }, fill);
      fill = frame->colours[TS_COLOUR_BACKGROUND];
    }
  else
    {
      ts_scene_fill (self->scene, box, fill);
      if (frame->view.theme->palette == TS_PALETTE_BLACK_AND_WHITE)
        outline (box, frame->colours[TS_COLOUR_TEXT], self->scene); /* patterns hide a gap */
    }
  if (is_named)
    ts_frame_label_fill (frame, self->scene, box, fill, title);
}

/* A column of narrow spans has the colour of the last, and is paler the less they cover. */
static TsColour
colour_of_column (const Drawing *self, const TsSpanRow *found, TsRange range)
{
  const TsSpanItem *last = &found->items[found->n_items - 1];
  double share =
      span_of (self->index, last)->kind != TS_SPAN_MATCHED
          ? 1
          : (double) ts_span_row_covered (found, range) / (double) MAX (1, ts_range_length (range));

  return ts_theme_adapt (self->frame->view.theme,
                         ts_colour_mix (self->frame->colours[TS_COLOUR_BACKGROUND],
                                        colour_of (self, last), 0.4 + 0.6 * share));
}

/* Returns the first column from @column on that ends after @time. */
static guint
skip_to (const TsFrame *frame, guint column, TsTime time)
{
  while (column < frame->n_columns && frame->edges[column + 1] <= time)
    column++;
  return column;
}

static void
build_lane (const Drawing *self, const Lane *lane)
{
  const TsFrame *frame = self->frame;
  TsSpanRow rest = ts_span_row_find (lane->row, frame->viewport->range);
  TsBox bar = lane->box;
  TsColour *stripes = NULL;
  guint n_thin = 0;

  bar.height -= bar.height >= THIN_LANE;
  for (guint column = 0; rest.n_items > 0; column++)
    {
      const TsSpanItem *last;
      TsSpanRow found;
      TsRange range;
      TsBox box;

      column = skip_to (frame, column, rest.items->range.start);
      if (column == frame->n_columns)
        break;
      range = (TsRange){ frame->edges[column], frame->edges[column + 1] };
      found = ts_span_row_find (&rest, range);
      if (found.n_items == 0)
        continue;
      last = &found.items[found.n_items - 1];
      box = ts_viewport_box (frame->viewport, room_of (self->index, lane->row, last), bar);
      if (box.width >= NARROWEST_BOX)
        build_box (self, last, box);
      else if (++n_thin < TS_FEW_THIN_BOXES)
        ts_scene_fill (self->scene, ts_frame_box (frame, column, column + 1, bar),
                       colour_of_column (self, &found, range));
      else
        {
          stripes =
              stripes != NULL ? stripes : ts_scene_stripes (self->scene, bar, frame->n_columns);
          stripes[column] = colour_of_column (self, &found, range);
        }
      /* A narrow span that goes on is left for the next column. */
      last += box.width >= NARROWEST_BOX || last->range.end <= range.end;
      rest = (TsSpanRow){ last, rest.n_items - (last - rest.items) };
    }
}

void
ts_span_lanes_build (const TsSpanLanes *lanes, const TsFrame *frame, const TsColour *colours,
                     TsBox box, TsScene *scene)
{
  Lane placed[TS_MAX_SPAN_DEPTH + 1];
  guint count = place_lanes (lanes, &frame->view, box, placed);

  for (guint i = 0; i < count; i++)
    build_lane (&(Drawing){ lanes->index, frame, colours, scene }, &placed[i]);
}

static void
hit_row (const TsSpanIndex *index, const TsSpanRow *row, const TsView *view, double x, TsHit *hit)
{
  TsSpanRow found = { 0 };
  const TsSpanItem *last;

  for (int reach = 0; reach <= REACH && found.n_items == 0; reach++)
    found = ts_span_row_find (row, ts_viewport_times (&view->viewport, x - reach, x + 1 + reach));
  if (found.n_items == 0)
    return;
  last = &found.items[found.n_items - 1];
  if (found.n_items > 2)
    ts_hit_say (hit, _ ("%s spans or more; zoom in to see them"),
                ts_format_count (found.n_items).text);
  else if (last->count == 1)
    ts_span_index_describe (index, view, last->span, hit);
  else
    {
      g_autofree char *title = title_of (index, last);

      ts_hit_say (hit, "%s", title);
      ts_hit_set_range (hit, last->range);
    }
}

void
ts_span_lanes_hit (const TsSpanLanes *lanes, const TsView *view, TsBox box, double x, double y,
                   TsHit *hit)
{
  Lane placed[TS_MAX_SPAN_DEPTH + 1];
  guint count = place_lanes (lanes, view, box, placed);

  for (guint i = 0; i < count && hit->text->len == 0; i++)
    if (ts_box_contains (placed[i].box, x, y))
      hit_row (lanes->index, placed[i].row, view, x, hit);
}
