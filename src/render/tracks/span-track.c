/* Each frame makes a plan: which threads have spans in view, and how much room each gets. It looks
 * at no more spans than a few for each pixel. If there are more, it shows their latency. */
#include "render/tracks/span-track.h"

#include <glib/gi18n-lib.h>

#include "analysis/scope/needs.h"
#include "analysis/spans/span-prefixes.h"
#include "base/order.h"
#include "base/units.h"
#include "render/tracks/span-lanes.h"
#include "render/tracks/span-latency.h"
#include "render/tracks/thread-track.h"

#define ID "spans"

/* In lines. Activity and one capability have more than the most, unless they fill the window. */
#define LEAST_LINES 2
#define LATENCY_LINES 5
#define MOST_LINES 8
#define THREAD_LINES 1.4 /* what a thread's states keep above its spans */

#define LANES_UNDER_THREAD 4
#define LANES_FOR_REST 2 /* shared by the threads that there is no room to name */
#define GUTTER_MARGIN 5
#define ROW_PADDING 3 /* in pixels: what a row has beyond its plot */

/* The spans in view are too many to draw beyond any of these. */
#define SPANS_PER_PIXEL 4
#define SPANS_PER_PIXEL_OF_THREAD 0.3
#define SPANS_OF_UNNAMED_THREADS 100

typedef struct
{
  const TsTrackList *list;
  const TsSpanPrefixes *prefixes; /* with which spans were found, or NULL */
  TsTime zoom;                    /* the length of the last frame's view */
  GArray *legend;                 /* TsLegendEntry: of the last frame */
  GStringChunk *titles;
} SpanData;

/* A thread's part of the track. */
typedef struct
{
  const TsSpanOwner *owner;
  guint n_spans;
  TsTime interest; /* its longest span that begins or ends in view */
  TsSpanLanes lanes;
  gboolean is_named;
  TsBox box;
} Block;

typedef struct
{
  GArray *blocks; /* Block */
  gboolean shows_latency;
  gboolean is_partial; /* more threads have spans in view than were looked at */
  double wanted;       /* the height, in pixels */
  TsBox rest;          /* of the threads that have no name */
  guint n_rest;
} Plan;

static void
plan_clear (Plan *plan)
{
  g_array_unref (plan->blocks);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Plan, plan_clear)

static Block *
block_at (const Plan *plan, guint place)
{
  return &g_array_index (plan->blocks, Block, place);
}

static void
list_blocks (Plan *plan, const TsSpanIndex *index, TsRange range, gsize limit)
{
  g_autoptr (GArray) found = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GHashTable) places = g_hash_table_new (NULL, NULL);

  plan->is_partial = !ts_span_lengths_list (index->lengths, index->spans, range, limit, found);
  for (guint i = 0; i < found->len; i++)
    {
      const TsSpan *span = ts_spans_at (index->spans, g_array_index (found, guint32, i));
      const TsSpanOwner *owner = ts_span_rows_find_owner (index->rows, span->thread, span->cap);
      TsRange shown = ts_range_clamp (span->range, range);
      guint place = GPOINTER_TO_UINT (g_hash_table_lookup (places, owner));
      Block *block;

      if (place == 0)
        {
          place = g_array_append_vals (plan->blocks, &(Block){ owner }, 1)->len;
          g_hash_table_insert (places, (gpointer) owner, GUINT_TO_POINTER (place));
        }
      block = block_at (plan, place - 1);
      block->n_spans++;
      if (!ts_range_equal (shown, range))
        block->interest = MAX (block->interest, ts_range_length (shown));
    }
}

/* Such a thread has its spans under that row. */
static gboolean
has_own_row (const TsTrackList *list, guint32 thread)
{
  g_autofree char *id = ts_thread_track_id (thread);
  const TsTrack *track = ts_track_list_find (list, id);

  return track != NULL && ts_track_is_shown (track);
}

/* Leaves the blocks of the threads that need lanes here. Returns FALSE if those would not do. */
static gboolean
choose_blocks (Plan *plan, const TsTrack *track, const TsSpanIndex *index, const TsView *view)
{
  const TsViewport *viewport = &view->viewport;
  gsize n_starts = ts_span_lengths_count_starts (index->lengths, viewport->range, TS_N_SPAN_DEPTHS);
  gsize limit = (gsize) (SPANS_PER_PIXEL * viewport->width);
  double most_named = MAX (MOST_LINES, track->height / ts_span_lane_height (view));
  guint n_listed;

  if (n_starts > limit)
    return FALSE;
  list_blocks (plan, index, viewport->range, limit);
  n_listed = plan->blocks->len;
  for (guint i = n_listed; i-- > 0;)
    if (has_own_row (((const SpanData *) track->data)->list, block_at (plan, i)->owner->thread))
      g_array_remove_index_fast (plan->blocks, i);
    else if (block_at (plan, i)->n_spans > SPANS_PER_PIXEL_OF_THREAD * viewport->width)
      return FALSE;
  return (plan->blocks->len > 0 || n_listed == 0)
         && (plan->blocks->len <= most_named || n_starts <= SPANS_OF_UNNAMED_THREADS);
}

static int
compare_interest (gconstpointer a, gconstpointer b)
{
  const Block *first = a;
  const Block *second = b;

  return first->interest != second->interest ? TS_COMPARE (second->interest, first->interest)
                                             : TS_COMPARE (first->owner->key, second->owner->key);
}

static int
compare_places (gconstpointer a, gconstpointer b)
{
  const Block *first = a;
  const Block *second = b;

  return first->is_named != second->is_named ? second->is_named - first->is_named
                                             : TS_COMPARE (first->owner->key, second->owner->key);
}

/* Every thread gets a lane for its name, and the first get more as long as the @room lasts. */
static void
name_all (Plan *plan, const TsView *view, double room)
{
  double lane = ts_span_lane_height (view);
  double spare = room - plan->blocks->len * lane;

  for (guint i = 0; i < plan->blocks->len; i++)
    {
      Block *block = block_at (plan, i);
      double more = MIN (ts_span_lanes_height (&block->lanes, view) - lane, spare);

      block->is_named = TRUE;
      block->box.height = lane + more;
      spare -= more;
    }
  for (guint i = 0; i < plan->blocks->len; i++)
    {
      Block *block = block_at (plan, i);

      block->box.height +=
          floor (MIN (spare / plan->blocks->len,
                      1.4 * lane * __builtin_popcount (block->lanes.shown) - block->box.height));
    }
}

/* The first threads get what they need as long as the @room lasts. Returns their number. */
static guint
name_first (Plan *plan, const TsView *view, double room)
{
  guint count = 0;

  for (guint i = 0; i < plan->blocks->len; i++)
    {
      Block *block = block_at (plan, i);

      block->is_named = room >= ts_span_lane_height (view);
      block->box.height =
          block->is_named ? MIN (ts_span_lanes_height (&block->lanes, view), room) : 0;
      room -= block->box.height;
      count += block->is_named;
    }
  return count;
}

/* The selected thread goes first only if it would have no name otherwise, so that a click on a
 * named one moves nothing. */
static void
name_some (Plan *plan, const TsSpanIndex *index, const TsView *view, double room)
{
  guint n_named = name_first (plan, view, room);

  for (guint i = n_named; view->thread != 0 && i < plan->blocks->len; i++)
    if (block_at (plan, i)->owner->thread == view->thread)
      {
        Block selected = *block_at (plan, i);

        selected.lanes = ts_span_lanes_find (index, selected.owner, view);
        g_array_prepend_val (g_array_remove_index (plan->blocks, i), selected);
        n_named = name_first (plan, view, room);
        break;
      }
  plan->n_rest = plan->blocks->len - n_named;
}

/* The threads without a name share what is left, as far as each has a pixel. */
static void
stack_blocks (Plan *plan, TsBox box)
{
  guint n_named = plan->blocks->len - plan->n_rest;
  double y = box.y;
  guint n_thin;

  plan->rest = box;
  for (guint i = 0; i < n_named; i++)
    plan->rest.height -= block_at (plan, i)->box.height;
  plan->rest.y += box.height - plan->rest.height;
  n_thin = MIN (plan->n_rest, (guint) MAX (plan->rest.height - 1, 0));
  g_array_sort (g_array_set_size (plan->blocks, n_named + n_thin), compare_places);
  for (guint i = 0; i < plan->blocks->len; i++)
    {
      Block *block = block_at (plan, i);

      block->box =
          (TsBox){ box.x, y, box.width,
                   block->is_named ? block->box.height : floor (plan->rest.height / n_thin) };
      y += block->box.height;
    }
}

/* If the user has zoomed to a span, the names of its parts matter more than other threads' do. */
static gboolean
can_name_all (const Plan *plan, const TsView *view, double room)
{
  double lane = ts_span_lane_height (view);
  double spare = room - plan->blocks->len * lane;
  const Block *first;

  if (spare < 0 || plan->blocks->len <= 1 + LANES_FOR_REST)
    return spare >= 0;
  first = block_at (plan, 0);
  return first->interest < ts_range_length (view->viewport.range) / 2
         || ts_span_lanes_height (&first->lanes, view) <= lane + spare;
}

static Plan
make_plan (const TsTrack *track, const TsSpanIndex *index, const TsView *view, TsBox box)
{
  Plan plan = { g_array_new (FALSE, FALSE, sizeof (Block)) };
  double lane = ts_span_lane_height (view);

  plan.shows_latency = !choose_blocks (&plan, track, index, view);
  if (plan.shows_latency)
    {
      g_array_set_size (plan.blocks, 0);
      return plan;
    }
  g_array_sort (plan.blocks, compare_interest);
  for (guint i = 0; i < plan.blocks->len; i++)
    {
      Block *block = block_at (&plan, i);

      if (i < box.height)
        block->lanes = ts_span_lanes_find (index, block->owner, view);
      plan.wanted += ts_span_lanes_height (&block->lanes, view);
    }
  if (can_name_all (&plan, view, box.height))
    name_all (&plan, view, box.height);
  else
    name_some (&plan, index, view, box.height - LANES_FOR_REST * lane);
  stack_blocks (&plan, box);
  return plan;
}

/* The name ends where the plot begins, and on the first line it keeps clear of the track's title.
 */
static void
label_lanes (const TsTrack *track, const TsFrame *frame, TsBox plot, TsBox lanes, const char *name,
             TsScene *scene)
{
  double lane = ts_span_lane_height (&frame->view);
  double left = GUTTER_MARGIN
                + (lanes.y < plot.y + lane ? ts_fonts_width (frame->view.fonts, track->title) : 0)
                + GUTTER_MARGIN + 2;
  double room = lanes.x - GUTTER_MARGIN - left;

  if (room > frame->line_height && lanes.height >= lane)
    ts_scene_label (scene, left + MAX (room - ts_fonts_width (frame->view.fonts, name), 0),
                    lanes.y - 1, room, frame->colours[TS_COLOUR_FAINT_TEXT], name);
}

static void
build_blocks (const TsTrack *track, const Plan *plan, const TsFrame *frame, const TsColour *colours,
              TsBox box, TsScene *scene)
{
  for (guint i = 0; i < plan->blocks->len; i++)
    {
      const Block *block = block_at (plan, i);
      const TsSpanOwner *owner = block->owner;
      TsBox whole = { 0, block->box.y, box.x + box.width, block->box.height - 1 };
      g_autofree char *name = NULL;

      if (owner->thread != 0 && owner->thread == frame->view.thread)
        ts_scene_fill (scene, whole, ts_colour_with_alpha (frame->colours[TS_COLOUR_ACCENT], 0.15));
      ts_span_lanes_build (&block->lanes, frame, colours, block->box, scene);
      if (!block->is_named)
        continue;
      if (i + 1 < plan->blocks->len)
        ts_scene_fill (scene, (TsBox){ box.x, whole.y + whole.height, box.width, 1 },
                       frame->colours[TS_COLOUR_GRID]);
      name = owner->thread != 0 ? ts_thread_track_title (
                 ts_threads_peek (ts_view_indexed (&frame->view)), owner->thread)
                                : g_strdup_printf (_ ("HEC %u"), owner->cap);
      label_lanes (track, frame, box, block->box, name, scene);
    }
  if (plan->n_rest > 0)
    {
      g_autofree char *text = g_strdup_printf (
          plan->is_partial ? _ ("over %s threads")
                           : ngettext ("%s more thread", "%s more threads", plan->n_rest),
          ts_format_count (plan->n_rest).text);

      label_lanes (track, frame, box, plan->rest, text, scene);
    }
}

static guint
lines_for (const TsFrame *frame, double height)
{
  return (guint) ceil ((height + ROW_PADDING) / frame->line_height);
}

/* A pan may make the row taller but never lower, or the rows would bob up and down. */
static void
ask_for_room (TsTrack *track, const TsFrame *frame, const Plan *plan)
{
  SpanData *data = track->data;
  TsTime zoom = ts_range_length (frame->viewport->range);
  guint lines = plan->shows_latency ? LATENCY_LINES : lines_for (frame, plan->wanted);

  track->n_lines = CLAMP (lines, zoom == data->zoom ? track->n_lines : LEAST_LINES, MOST_LINES);
  data->zoom = zoom;
}

static void
update_legend (SpanData *data, const TsSpanIndex *index, guint deepest, const TsFrame *frame,
               const TsColour *colours)
{
  const GPtrArray *names = index->groups->names;
  const GArray *series = index->lengths->series;
  gboolean has_group[TS_OTHER_SPANS + 1] = { FALSE };
  gboolean has_unmatched = FALSE;

  for (guint i = 0; i < series->len; i++)
    if (g_array_index (series, TsSpanSeries, i).level < index->lengths->n_levels)
      has_group[g_array_index (series, TsSpanSeries, i).group] |=
          g_array_index (series, TsSpanSeries, i).depth <= deepest;
    else
      has_unmatched = TRUE;
  for (guint group = 0; group < names->len; group++)
    if (has_group[group])
      ts_legend_add_entry (data->legend, (TsLegendEntry){ g_string_chunk_insert_const (
                                                              data->titles, names->pdata[group]),
                                                          colours[group], TS_SWATCH_FILL });
  if (has_group[TS_OTHER_SPANS])
    ts_legend_add (data->legend, N_ ("Other spans"), colours[TS_OTHER_SPANS], TS_SWATCH_FILL);
  if (has_unmatched)
    ts_legend_add (data->legend, N_ ("Unmatched span"), frame->colours[TS_COLOUR_LOST],
                   TS_SWATCH_TICK);
}

static void
build_indexed (TsTrack *track, const TsSpanIndex *index, const TsFrame *frame, TsBox box,
               TsScene *scene)
{
  g_auto (Plan) plan = make_plan (track, index, &frame->view, box);
  TsColour colours[TS_OTHER_SPANS + 1];

  ts_span_index_choose_colours (index, &frame->view, colours);
  update_legend (track->data, index,
                 plan.shows_latency
                     ? ts_span_latency_deepest (index->lengths, frame->viewport->range)
                     : TS_N_SPAN_DEPTHS,
                 frame, colours);
  ask_for_room (track, frame, &plan);
  if (plan.shows_latency)
    ts_span_latency_build (index, frame, colours, box, scene);
  else if (index->rows->owners->len > 0)
    build_blocks (track, &plan, frame, colours, box, scene);
  else
    ts_frame_label (frame, scene, box, frame->colours[TS_COLOUR_FAINT_TEXT], _ ("No spans"));
}

static void
build (TsTrack *track, TsFrame *frame, TsBox box, TsScene *scene)
{
  const TsSpanIndex *index = ts_span_index_get (&frame->view);

  g_array_set_size (((SpanData *) track->data)->legend, 0);
  if (index != NULL)
    build_indexed (track, index, frame, box, scene);
  else
    ts_scene_hatch (scene, box, frame->colours[TS_COLOUR_UNKNOWN]);
}

static void
hit_indexed (const TsTrack *track, const TsSpanIndex *index, const TsView *view, TsBox box,
             double x, double y, TsHit *found)
{
  g_auto (Plan) plan = make_plan (track, index, view, box);

  if (plan.shows_latency)
    ts_span_latency_hit (index, view, box, x, y, found);
  for (guint i = 0; i < plan.blocks->len; i++)
    if (ts_box_contains (block_at (&plan, i)->box, x, y))
      ts_span_lanes_hit (&block_at (&plan, i)->lanes, view, block_at (&plan, i)->box, x, y, found);
}

static void
hit (TsTrack *track, const TsView *view, TsBox box, double x, double y, TsHit *found)
{
  const TsSpanIndex *index = ts_span_index_get (view);

  if (index != NULL)
    hit_indexed (track, index, view, box, x, y, found);
}

static void
list_legend (TsTrack *track, const TsTheme *theme, GArray *legend)
{
  const GArray *own = ((const SpanData *) track->data)->legend;

  for (guint i = 0; i < own->len; i++)
    ts_legend_add_entry (legend, g_array_index (own, TsLegendEntry, i));
}

static void
free_data (gpointer pointer)
{
  SpanData *data = pointer;

  g_array_unref (data->legend);
  g_string_chunk_free (data->titles);
  g_free (data);
}

void
ts_span_track_register (TsTrackList *list, const TsScope *scope)
{
  static const TsTrackClass class = {
    .heights = { LEAST_LINES, LEAST_LINES, LEAST_LINES },
    .build = build,
    .hit = hit,
    .list_legend = list_legend,
    .free_data = free_data,
    .shares_scales = TRUE,
    .has_header = TRUE,
  };
  const TsSpanPrefixes *prefixes = ts_span_prefixes_or_usual (scope->span_prefixes);
  TsTrack *track = ts_track_list_find (list, ID);
  SpanData *data = track != NULL ? track->data : NULL;
  gboolean has_spans;

  if (!ts_need_is_met (TS_NEEDS_SPANS, scope->snapshot))
    return;
  has_spans = (data != NULL && data->prefixes == prefixes) || ts_spans_are_likely (scope);
  track = ts_track_list_register (
      list, (TsTrackSpec){ &class, ID, N_ ("Spans"), NULL, TS_PLACE_SPANS, TS_NO_CAP,
                           has_spans && ts_snapshot_is_settled (scope->snapshot) });
  if (data == NULL)
    {
      track->data = data = g_new (SpanData, 1);
      *data = (SpanData){ list, .legend = g_array_new (FALSE, FALSE, sizeof (TsLegendEntry)),
                          .titles = g_string_chunk_new (256) };
    }
  data->prefixes = has_spans ? prefixes : NULL;
}

/* The room does not depend on the view, so that the rows below hold still. */
static double
height_under (const TsSpanOwner *owner, const TsView *view)
{
  return MIN (owner->n_rows, LANES_UNDER_THREAD) * ts_span_lane_height (view);
}

/* Sets @lanes and their box, unless the thread's row is to show no spans. */
static gboolean
find_lanes_under (const TsTrackList *list, const TsTrack *thread_track, const TsView *view,
                  TsBox *box, TsSpanLanes *lanes)
{
  const TsTrack *track = ts_track_list_find (list, ID);
  const TsSpanIndex *index =
      track != NULL && ts_track_is_shown (track) ? ts_span_index_get (view) : NULL;
  const TsSpanOwner *owner =
      index != NULL ? ts_span_rows_find_owner (index->rows, ts_track_get_thread (thread_track), 0)
                    : NULL;
  double height;

  if (owner == NULL)
    return FALSE;
  height =
      floor (MAX (box->height - THREAD_LINES * ts_fonts_height (view->fonts), box->height / 3));
  if (thread_track->height == 0)
    height = MIN (height, height_under (owner, view));
  *box = (TsBox){ box->x, box->y + box->height - height, box->width, height };
  *lanes = ts_span_lanes_find (index, owner, view);
  return TRUE;
}

TsBox
ts_span_track_build_under (const TsTrackList *list, TsTrack *thread_track, TsFrame *frame,
                           TsBox box, TsScene *scene)
{
  TsColour colours[TS_OTHER_SPANS + 1];
  TsBox foot = box;
  TsSpanLanes lanes;

  thread_track->n_lines = 0;
  if (!find_lanes_under (list, thread_track, &frame->view, &foot, &lanes))
    return box;
  thread_track->n_lines = lines_for (frame, THREAD_LINES * frame->line_height
                                                + height_under (lanes.owner, &frame->view));
  ts_span_index_choose_colours (lanes.index, &frame->view, colours);
  ts_span_lanes_build (&lanes, frame, colours, foot, scene);
  return (TsBox){ box.x, box.y, box.width, MAX (box.height - foot.height - 1, 1) };
}

gboolean
ts_span_track_hit_under (const TsTrackList *list, const TsTrack *thread_track, const TsView *view,
                         TsBox box, double x, double y, TsHit *hit)
{
  TsSpanLanes lanes;

  if (find_lanes_under (list, thread_track, view, &box, &lanes))
    ts_span_lanes_hit (&lanes, view, box, x, y, hit);
  return hit->text->len > 0;
}
