/* The track's data is the pair of START and STOP prefixes with which spans were found, or NULL. */
#include "render/tracks/span-track.h"

#include <glib/gi18n-lib.h>

#include "analysis/spans/span-prefixes.h"
#include "analysis/spans/span-table.h"
#include "render/tracks/span-rows.h"

#define NARROWEST_BOX 3 /* in pixels; anything less is drawn as a share of its column */
#define REACH 3
#define LONGEST_NAME 80
#define TALLEST_ROW 1.4 /* in lines */
#define MIXED_COLOUR 0xff8f98a3
#define N_SPAN_COLOURS 9
#define N_INKS (8 * N_SPAN_COLOURS) /* this many names share colours between runs */

static void
make_rows (const TsScope *scope, TsCacheEntry *entries, guint n_entries, GCancellable *cancellable)
{
  TsSpanRows *rows = ts_span_rows_new (scope, cancellable);

  entries->value = rows;
  entries->size = rows != NULL ? ts_arena_get_size (rows->arena) : 0;
}

/* NULL while the log loads, since each snapshot would start the work again. */
static const TsSpanRows *
get_rows (const TsView *view)
{
  static const TsProducer producer = { make_rows, (GDestroyNotify) ts_span_rows_free, TRUE };

  return ts_scope_is_settled (&view->scope) ? ts_track_cache_get (view->cache, &producer, "")
                                            : NULL;
}

static double
row_height (const TsView *view, const TsSpanRows *rows, TsBox box)
{
  return MAX (1, floor (MIN (box.height / MAX (1, rows->n_rows),
                             TALLEST_ROW * ts_fonts_height (view->fonts))));
}

static void
choose_inks (const TsView *view, const TsSpans *spans, TsColour *inks)
{
  static const TsColour colours[N_SPAN_COLOURS] = { 0xff7fb2e5, 0xffe8c468, 0xff8ccfb0,
                                                    0xffd9a0d0, 0xffb7cf72, 0xffeba487,
                                                    0xffaaa5ea, 0xff74c7d6, 0xffcbb394 };
  guint spare = N_SPAN_COLOURS; /* counts down: the other run uses the last colours least */

  for (guint i = 0; i < N_INKS; i++)
    inks[i] = colours[i % N_SPAN_COLOURS];
  for (guint i = 0; view->scales != NULL && i < MIN (spans->names->len, N_INKS); i++)
    {
      g_autofree char *name =
          ts_text_to_line (g_array_index (spans->names, TsText, i), LONGEST_NAME);
      TsColour agreed = ts_shared_scales_colour (view->scales, "span", name, inks[i]);

      if (agreed != 0)
        inks[i] = agreed;
      else if (ts_shared_scales_is_taken (view->scales, inks[i]) && spare > 0)
        inks[i] = colours[--spare];
    }
}

static char *
item_title (const TsSpanRows *rows, const TsSpanItem *item)
{
  const TsSpan *span = ts_spans_at (rows->spans, item->span);
  g_autofree char *name = ts_text_to_line (ts_spans_name (rows->spans, span), LONGEST_NAME);

  if (item->count > 1)
    return g_strdup_printf (_ ("%s more spans"), ts_format_count (item->count).text);
  if (span->kind == TS_SPAN_MATCHED)
    return g_steal_pointer (&name);
  return g_strdup_printf (
      span->kind == TS_SPAN_NEVER_STOPPED ? _ ("%s (no stop)") : _ ("%s (no start)"), name);
}

static void
label_item (const TsFrame *frame, const TsSpanRows *rows, const TsSpanItem *item, TsBox box,
            TsColour fill, TsScene *scene)
{
  g_autofree char *title = box.width >= 1.5 * frame->line_height ? item_title (rows, item) : NULL;

  if (title != NULL)
    ts_frame_label_fill (frame, scene, box, fill, title);
}

static void
outline (TsBox box, double foot, TsColour colour, TsScene *scene)
{
  ts_scene_fill (scene, (TsBox){ box.x, box.y, box.width, 1 }, colour);
  ts_scene_fill (scene, (TsBox){ box.x, box.y + box.height - 1, box.width, foot }, colour);
  ts_scene_fill (scene, (TsBox){ box.x, box.y, 1, box.height }, colour);
  ts_scene_fill (scene, (TsBox){ box.x + box.width - 1, box.y, 1, box.height }, colour);
}

/* Draws an unmatched message as a tick, with its text in the room before the next one. */
static void
build_unmatched (const TsFrame *frame, const TsSpanRows *rows, const TsArray *row, gsize index,
                 TsBox lane, TsScene *scene)
{
  TsRange room = { ts_array_time_at (row, index),
                   index + 1 < row->length ? ts_array_time_at (row, index + 1) : TS_TIME_MAX };
  TsBox box = ts_viewport_box (frame->viewport, room, lane);

  ts_scene_fill (scene, (TsBox){ MIN (box.x, lane.x + lane.width - 2), box.y, 2, box.height },
                 frame->colours[TS_COLOUR_SPARK_OVERFLOWED]);
  label_item (frame, rows, ts_array_at (row, index), box, frame->colours[TS_COLOUR_BACKGROUND],
              scene);
}

static void
build_row (const TsFrame *frame, const TsSpanRows *rows, const TsColour *inks, const TsArray *row,
           TsBox lane, TsScene *scene)
{
  gsize first = 0;
  gsize n_drawn = 0;
  guint n_thin = 0;
  TsColour *stripes = NULL;

  for (guint column = 0; column < frame->n_columns; column++)
    {
      TsRange range = { frame->edges[column], frame->edges[column + 1] };
      gsize end = ts_span_row_find (row, range, &first);
      const TsSpanItem *item;
      const TsSpan *span;
      TsColour colour;
      TsBox box;

      if (end == first || end == n_drawn)
        continue;
      item = ts_array_at (row, end - 1);
      span = ts_spans_at (rows->spans, item->span);
      colour = ts_theme_adapt (frame->view.theme,
                               item->count > 1 ? MIXED_COLOUR : inks[span->name % N_INKS]);
      box = ts_viewport_box (frame->viewport, ts_span_row_range (row, end - 1), lane);
      if (span->kind != TS_SPAN_MATCHED)
        build_unmatched (frame, rows, row, end - 1, lane, scene);
      else if (box.width >= NARROWEST_BOX)
        {
          box.width -= 1; /* leaves a gap before its neighbour */
          ts_scene_fill (scene, box, colour);
          label_item (frame, rows, item, box, colour, scene);
          if (item->count == 1 && span->thread != 0 && span->thread == frame->view.thread)
            outline (box, 2, frame->colours[TS_COLOUR_SELECTED], scene);
          else if (frame->view.theme->palette == TS_PALETTE_BLACK_AND_WHITE)
            outline (box, 1, frame->colours[TS_COLOUR_TEXT], scene); /* patterns hide a gap */
          n_drawn = end;
        }
      else
        {
          double share = (double) ts_span_row_covered (row, range, first, end)
                         / (double) MAX (1, ts_range_length (range));

          if (end - first > 2)
            colour = ts_theme_adapt (frame->view.theme, MIXED_COLOUR);
          colour = ts_colour_mix (frame->colours[TS_COLOUR_BACKGROUND], colour, 0.4 + 0.6 * share);
          if (++n_thin == TS_FEW_THIN_BOXES)
            stripes = ts_scene_stripes (scene, lane, frame->n_columns);
          if (stripes != NULL)
            stripes[column] = colour;
          else
            ts_scene_fill (scene, ts_viewport_box (frame->viewport, range, lane), colour);
        }
    }
}

static void
build (TsTrack *track, TsFrame *frame, TsBox box, TsScene *scene)
{
  const TsSpanRows *rows = get_rows (&frame->view);
  TsColour inks[N_INKS];
  double height;

  if (rows == NULL)
    {
      ts_scene_hatch (scene, box, frame->colours[TS_COLOUR_UNKNOWN]);
      return;
    }
  track->n_lines = rows->n_rows;
  choose_inks (&frame->view, rows->spans, inks);
  height = row_height (&frame->view, rows, box);
  if (rows->n_rows == 0)
    ts_frame_label (frame, scene, box, frame->colours[TS_COLOUR_FAINT_TEXT], _ ("No spans"));
  for (guint i = 0; i < rows->n_rows && (i + 1) * height <= box.height; i++)
    build_row (frame, rows, inks, &rows->rows[i],
               (TsBox){ box.x, box.y + i * height, box.width, MAX (1, height - 1) }, scene);
}

static void
describe_span (const TsView *view, const TsSpans *spans, const TsSpan *span, TsHit *hit)
{
  static const char *const titles[] = { N_ ("Running"), N_ ("Runnable"), N_ ("Blocked"),
                                        N_ ("Foreign"), N_ ("GC"),       N_ ("Asleep"),
                                        N_ ("Unknown"), N_ ("Self") };
  g_autofree char *threads =
      ts_span_describe_threads (span, ts_threads_peek (view->scope.snapshot));
  TsText number = ts_span_find_number (&view->scope, spans, span);

  hit->kind = TS_ITEM_SPAN;
  hit->index = (guint32) (span - ts_spans_at (spans, 0));
  hit->cap = span->cap;
  hit->thread = span->thread;
  if (number.length > 0)
    {
      g_autofree char *digits = ts_text_to_line (number, LONGEST_NAME);

      ts_hit_say (hit, _ ("Number %s"), digits);
    }
  ts_hit_say (hit, span->thread != 0 ? _ ("Thread: %s") : _ ("On %s"), threads);
  if (ts_range_length (span->range) == 0)
    return;
  for (guint which = span->thread != 0 ? 0 : TS_SPAN_SELF; which < TS_N_SPAN_TIMES; which++)
    {
      TsTime time = ts_span_time (spans, span, which);

      if (time > 0)
        ts_hit_say (hit, "%s: %s (%s)", _ (titles[which]), ts_format_duration (time).text,
                    ts_format_share ((double) time / (double) ts_range_length (span->range)).text);
    }
}

static void
describe_item (const TsView *view, const TsSpanRows *rows, const TsArray *row, gsize index,
               TsHit *hit)
{
  const TsSpanItem *item = ts_array_at (row, index);
  g_autofree char *title = item_title (rows, item);

  ts_hit_say (hit, "%s", title);
  ts_hit_set_range (hit, ts_span_row_range (row, index));
  if (item->count == 1)
    describe_span (view, rows->spans, ts_spans_at (rows->spans, item->span), hit);
  else
    ts_hit_say (hit, "%s", _ ("Filter by thread to tell them apart"));
}

static void
hit (TsTrack *track, const TsView *view, TsBox box, double x, double y, TsHit *hit)
{
  const TsSpanRows *rows = get_rows (view);
  double place = rows != NULL ? (y - box.y) / row_height (view, rows, box) : -1;
  const TsArray *row;

  if (rows == NULL || place < 0 || place >= rows->n_rows)
    return;
  row = &rows->rows[(guint) place];
  for (int reach = 0; reach <= REACH; reach++)
    {
      gsize first = 0;
      gsize end = ts_span_row_find (
          row, ts_viewport_times (&view->viewport, x - reach, x + 1 + reach), &first);

      if (end - first > 2)
        ts_hit_say (hit, _ ("%s spans or more; zoom in to see them"),
                    ts_format_count ((gint64) (end - first)).text);
      else if (end > first)
        describe_item (view, rows, row, end - 1, hit);
      if (end > first)
        return;
    }
}

static void
list_legend (TsTrack *track, const TsTheme *theme, GArray *legend)
{
  ts_legend_add (legend, N_ ("Unmatched span"), theme->of[TS_COLOUR_SPARK_OVERFLOWED],
                 TS_SWATCH_TICK);
}

void
ts_span_track_register (TsTrackList *list, const TsScope *scope)
{
  static const TsTrackClass class = {
    { 3, 5, 12 }, build, hit, list_legend, .shares_scales = TRUE
  };
  const TsSpanPrefixes *prefixes = ts_span_prefixes_or_usual (scope->span_prefixes);
  TsTrack *track = ts_track_list_find (list, "spans");
  /* A log that is still loading may yet turn out to be large. */
  gboolean is_cheap = !ts_snapshot_is_large (scope->snapshot) && ts_scope_is_settled (scope);
  gboolean has_spans;

  if (!ts_snapshot_has (scope->snapshot, TS_EVENT_USER_MESSAGE))
    return;
  has_spans = (track != NULL && track->data == prefixes) || ts_spans_are_likely (scope);
  track = ts_track_list_register (list, (TsTrackSpec){ &class, "spans", N_ ("Spans"), NULL,
                                                       TS_PLACE_SPANS, TS_NO_CAP,
                                                       has_spans && is_cheap });
  track->data = has_spans ? (gpointer) prefixes : NULL;
}
