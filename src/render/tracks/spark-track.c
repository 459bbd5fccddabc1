/* Every line is first drawn as shares, from prefix sums. Then the pieces that are wide enough get
 * an edge and a label, which takes one search for every few pixels. */
#include "render/tracks/spark-track.h"

#include <glib/gi18n-lib.h>

#include "analysis/run/spark-counts.h"
#include "analysis/run/spark-index.h"
#include "base/units.h"

#define FEW_CAPS 6    /* each of so few has a line that is high enough for text */
#define LOWEST_LINE 2 /* in pixels, as are the next three */
#define NARROWEST_BOX 6
#define ARROW_ROOM 12   /* to the next steal, on either side */
#define ARROW_OVERLAP 6 /* how far an arrow enters a line */
#define SPARKS_READ_PER_PIXEL 0.5
#define FAINTEST 0.15 /* a smaller share could not be seen */
#define MOSTLY_RUNNING 0.9
#define FILTERED_OUT 0.7 /* how far a box fades if its thread is not chosen */

typedef struct
{
  TsTrackClass class;   /* its heights depend on the number of capabilities */
  gboolean has_blocked; /* these two are as of the last build */
  gboolean has_steals;
} SparkData;

/* Where the lines are. If there is too little room, neighbouring capabilities share one. */
typedef struct
{
  const TsView *view;
  const TsSparkIndex *index; /* or NULL */
  TsBox box;
  GArray *caps; /* guint: the chosen ones */
  guint caps_per_line;
  guint n_lines;
} Lines;

static Lines
lay_out (const TsView *view, TsBox box)
{
  const TsSnapshot *indexed = ts_view_indexed (view);
  Lines lines = { view, ts_spark_index_peek (indexed), box,
                  g_array_new (FALSE, FALSE, sizeof (guint)) };
  guint most = (guint) MAX (box.height / LOWEST_LINE, 1);

  for (guint i = 0; lines.index != NULL && i < indexed->n_caps; i++)
    if (ts_filter_has_cap (view->scope.filter, indexed->lanes[i].cap))
      g_array_append_vals (lines.caps, &(guint){ indexed->lanes[i].cap }, 1);
  lines.caps_per_line = MAX ((lines.caps->len + most - 1) / most, 1);
  lines.n_lines = (lines.caps->len + lines.caps_per_line - 1) / lines.caps_per_line;
  return lines;
}

static void
lines_clear (Lines *lines)
{
  g_array_unref (lines->caps);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Lines, lines_clear)

static guint
get_cap (const Lines *lines, guint line)
{
  return g_array_index (lines->caps, guint, (gsize) line * lines->caps_per_line);
}

static guint
count_caps (const Lines *lines, guint line)
{
  return MIN (lines->caps_per_line, lines->caps->len - line * lines->caps_per_line);
}

static const TsSparkLine *
get_spark_line (const Lines *lines, guint line, guint place)
{
  return &lines->index
              ->lines[g_array_index (lines->caps, guint, line * lines->caps_per_line + place)];
}

static TsBox
find_box (const Lines *lines, guint line)
{
  double pitch = lines->box.height / lines->n_lines;
  double top = round (line * pitch);
  double gap = pitch >= 12 ? 2 : pitch >= 4;

  return (TsBox){ lines->box.x, lines->box.y + top, lines->box.width,
                  round ((line + 1) * pitch) - top - gap };
}

/* Returns, for each column, the shares of @line that are active and that are blocked. */
static float *
sum_shares (const Lines *lines, guint line, const TsTime *edges, guint n_columns)
{
  g_autofree TsCapTimes *times = g_new (TsCapTimes, n_columns);
  float *shares = g_new0 (float, 2 * (gsize) n_columns);
  guint n_caps = count_caps (lines, line);

  for (guint place = 0; place < n_caps; place++)
    {
      const TsSparkLine *sparks = get_spark_line (lines, line, place);

      if (sparks->pieces.length == 0)
        continue;
      ts_state_series_columns (&sparks->states, edges, n_columns, times);
      for (gsize i = 0; i < n_columns; i++)
        {
          float whole = (float) (edges[i + 1] - edges[i]) * (float) n_caps;

          shares[2 * i] += (float) times[i].ns[TS_SPARK_ACTIVE] / whole;
          shares[2 * i + 1] += (float) times[i].ns[TS_SPARK_BLOCKED] / whole;
        }
    }
  return shares;
}

/* As in a capability's band, a column's colour gives its shares. A mixture of greys would pass for
 * a third one, so without colour they are stacked. Returns whether any spark was blocked. */
static gboolean
build_shares (const Lines *lines, guint line, const TsFrame *frame, TsScene *scene)
{
  g_autofree float *shares = sum_shares (lines, line, frame->edges, frame->n_columns);
  TsColour colours[] = { frame->colours[TS_COLOUR_SPARK_USED], frame->colours[TS_COLOUR_BLOCKED] };
  TsBox box = find_box (lines, line);
  TsColour *stripes = NULL;
  gboolean has_blocked = FALSE;

  if (frame->view.theme->palette == TS_PALETTE_COLOUR)
    stripes = ts_scene_stripes (scene, box, frame->n_columns);
  else
    memcpy (ts_scene_band (scene, box, frame->n_columns, colours, 2), shares,
            2 * sizeof *shares * frame->n_columns);
  for (gsize i = 0; i < frame->n_columns; i++)
    {
      double blocked = shares[2 * i + 1];
      double sum = MIN (shares[2 * i] + blocked, 1);

      has_blocked |= blocked > 0;
      if (stripes == NULL)
        continue;
      if (i > 0 && shares[2 * i] == shares[2 * i - 2] && blocked == shares[2 * i - 1])
        stripes[i] = stripes[i - 1];
      else if (sum == 0)
        stripes[i] = frame->colours[TS_COLOUR_IDLE];
      else
        stripes[i] = ts_colour_mix (frame->colours[TS_COLOUR_IDLE],
                                    ts_colour_mix (colours[0], colours[1], MIN (blocked / sum, 1)),
                                    MAX (sum, FAINTEST));
    }
  return has_blocked;
}

/* Returns the piece at @time and its range, or NULL if no spark is there. */
static const TsSparkPiece *
find_piece (const TsSparkLine *line, TsTime time, TsRange *range)
{
  gsize n_begun = ts_array_count_before (&line->pieces, time + 1, 0);
  const TsSparkPiece *piece = n_begun > 0 ? ts_array_at (&line->pieces, n_begun - 1) : NULL;

  *range = (TsRange){ piece != NULL ? piece->start : 0,
                      n_begun < line->pieces.length ? ts_array_time_at (&line->pieces, n_begun)
                                                    : TS_TIME_MAX };
  return piece != NULL && piece->spark != TS_NO_SPARK ? piece : NULL;
}

/* A shortened number would be a wrong one, so a label appears whole or not at all. */
static void
build_label (const TsFrame *frame, const TsSpark *spark, TsBox box, TsColour fill, TsScene *scene)
{
  TsTime length = ts_range_length (spark->range);
  g_autofree char *brief =
      g_strdup_printf (spark->is_finished ? "%s" : _ ("over %s"), ts_format_duration (length).text);
  g_autofree char *whole = (double) spark->running < MOSTLY_RUNNING * (double) length
                               ? g_strdup_printf (_ ("%s, running for %s"), brief,
                                                  ts_format_duration (spark->running).text)
                               : g_strdup (brief);

  box.x += 2;
  box.width -= 2;
  if (ts_frame_label_fits (frame, box, brief))
    ts_frame_label_fill (frame, scene, box, fill,
                         ts_frame_label_fits (frame, box, whole) ? whole : brief);
}

static void
build_piece (const Lines *lines, const TsFrame *frame, const TsSparkPiece *piece, TsRange range,
             TsBox box, TsScene *scene)
{
  const TsSpark *spark = ts_spark_index_at (lines->index, piece->spark);
  TsColour background = frame->colours[TS_COLOUR_BACKGROUND];
  TsColour fill = frame->colours[piece->is_blocked ? TS_COLOUR_BLOCKED : TS_COLOUR_SPARK_USED];
  double left = ceil (box.x);
  double right = floor (box.x + box.width);

  if (!ts_filter_has_thread (frame->view.scope.filter, spark->thread))
    fill = ts_colour_mix (fill, background, FILTERED_OUT);
  ts_scene_fill (scene, (TsBox){ left, box.y, right - left, box.height }, fill);
  /* Between narrow boxes, a strong edge would make a busy line look half empty. */
  if (range.end < frame->viewport->range.end)
    ts_scene_fill (scene, (TsBox){ right, box.y, 1, box.height },
                   ts_colour_with_alpha (background, box.width < 3 * NARROWEST_BOX ? 0.5 : 1));
  if (!piece->is_blocked && box.width >= 2 * frame->line_height
      && box.height >= frame->line_height - 2)
    build_label (frame, spark, box, fill, scene);
}

static void
build_boxes (const Lines *lines, guint line, const TsFrame *frame, TsScene *scene)
{
  const TsSparkLine *sparks = get_spark_line (lines, line, 0);
  TsRange view = frame->viewport->range;
  TsBox row = find_box (lines, line);
  TsTime step = MAX ((TsTime) ((double) ts_range_length (view) / row.width * NARROWEST_BOX), 1);
  TsRange range;

  for (TsTime time = view.start; time < view.end; time = MAX (range.end, time + step))
    {
      const TsSparkPiece *piece = find_piece (sparks, time, &range);
      TsBox box = ts_viewport_box (frame->viewport, range, row);

      if (piece != NULL && box.width >= NARROWEST_BOX)
        build_piece (lines, frame, piece, range, box, scene);
    }
}

static gboolean
find_line_box (const Lines *lines, guint cap, TsBox *box)
{
  for (guint line = 0; line < lines->n_lines; line++)
    if (get_cap (lines, line) == cap)
      {
        *box = find_box (lines, line);
        return TRUE;
      }
  return FALSE;
}

/* The arrow only enters the near edges of the two lines, so that it crosses no label there. */
static gboolean
build_steal (const Lines *lines, const TsFrame *frame, const TsSpark *spark, TsScene *scene)
{
  double x = floor (ts_viewport_x (frame->viewport, spark->range.start)) + 0.5;
  TsBox from;
  TsBox to;
  double overlap;

  if (!find_line_box (lines, spark->victim, &from) || !find_line_box (lines, spark->cap, &to))
    return FALSE;
  overlap = MIN (ARROW_OVERLAP, floor (to.height / 2));
  ts_scene_line (scene,
                 from.y < to.y
                     ? (TsPoint[]){ { x, from.y + from.height - overlap }, { x, to.y + overlap } }
                     : (TsPoint[]){ { x, from.y + overlap }, { x, to.y + to.height - overlap } },
                 2, (TsPen){ frame->colours[TS_COLOUR_TEXT], 1, 0, TRUE });
  return TRUE;
}

static double
get_start_x (const TsFrame *frame, const GPtrArray *sparks, guint place)
{
  return ts_viewport_x (frame->viewport, ((const TsSpark *) sparks->pdata[place])->range.start);
}

/* Returns whether it drew any. */
static gboolean
build_steals (const Lines *lines, const TsFrame *frame, TsScene *scene)
{
  const TsArray *sparks = &lines->index->sparks;
  gsize first = ts_array_count_before (sparks, frame->viewport->range.start, 0);
  gsize end = ts_array_count_before (sparks, frame->viewport->range.end, first);
  g_autoptr (GPtrArray) stolen = g_ptr_array_new ();
  gboolean has_drawn = FALSE;

  if ((double) (end - first) > lines->box.width * SPARKS_READ_PER_PIXEL)
    return FALSE;
  for (gsize i = first; i < end; i++)
    {
      const TsSpark *spark = ts_spark_index_at (lines->index, i);

      if (spark->victim != TS_NO_CAP && spark->victim != spark->cap
          && ts_filter_has_thread (frame->view.scope.filter, spark->thread))
        g_ptr_array_add (stolen, (gpointer) spark);
    }
  if (stolen->len * 3 * ARROW_ROOM > lines->box.width)
    return FALSE;
  for (guint i = 0; i < stolen->len; i++)
    if (i < 2 || get_start_x (frame, stolen, i) - get_start_x (frame, stolen, i - 2) >= ARROW_ROOM)
      has_drawn |= build_steal (lines, frame, stolen->pdata[i], scene);
  return has_drawn;
}

static void
build (TsTrack *track, TsFrame *frame, TsBox box, TsScene *scene)
{
  g_auto (Lines) lines = lay_out (&frame->view, box);
  TsTime known_until = lines.index != NULL ? ts_view_indexed (&frame->view)->known_until : 0;
  SparkData *data = track->data;

  data->has_blocked = FALSE;
  for (guint line = 0; lines.index != NULL && line < lines.n_lines; line++)
    {
      g_autofree char *name = g_strdup_printf (_ ("HEC %u"), get_cap (&lines, line));

      data->has_blocked |= build_shares (&lines, line, frame, scene);
      if (lines.caps_per_line == 1)
        build_boxes (&lines, line, frame, scene);
      ts_frame_label_gutter_end (frame, scene, find_box (&lines, line), name);
    }
  data->has_steals = lines.index != NULL && lines.n_lines > 1 && lines.caps_per_line == 1
                     && build_steals (&lines, frame, scene);
  ts_scene_hatch (scene,
                  ts_viewport_box (frame->viewport, (TsRange){ known_until, TS_TIME_MAX }, box),
                  frame->colours[TS_COLOUR_UNKNOWN]);
}

static void
describe_shares (const Lines *lines, guint line, TsRange pixel, TsHit *found)
{
  g_autofree float *shares = sum_shares (lines, line, (TsTime[]){ pixel.start, pixel.end }, 1);
  guint n_caps = count_caps (lines, line);

  if (shares[0] + shares[1] == 0)
    return;
  if (n_caps == 1)
    ts_hit_say (found, _ ("Sparks on HEC %u"), get_cap (lines, line));
  else
    ts_hit_say (found, _ ("Sparks on HEC %u to %u"), get_cap (lines, line),
                g_array_index (lines->caps, guint, line * lines->caps_per_line + n_caps - 1));
  ts_hit_say (found, _ ("Under way for %s of these %s"), ts_format_share (shares[0]).text,
              ts_format_duration (ts_range_length (pixel)).text);
  if (shares[1] > 0)
    ts_hit_say (found, _ ("Blocked for %s"), ts_format_share (shares[1]).text);
}

/* Returns the piece that is under @pixel: a wide one, or a brief one that has it to itself. */
static const TsSparkPiece *
find_lone_piece (const TsSparkLine *line, TsRange pixel)
{
  TsRange range;
  const TsSparkPiece *piece = find_piece (line, pixel.start + ts_range_length (pixel) / 2, &range);
  gsize first = ts_array_count_before (&line->pieces, pixel.start, 0);
  gsize end = ts_array_count_before (&line->pieces, pixel.end, first);

  if (piece != NULL && ts_range_length (range) >= ts_range_length (pixel))
    return piece;
  piece = end - first == 2 ? ts_array_at (&line->pieces, first) : NULL;
  return piece != NULL && piece->spark != TS_NO_SPARK
                 && find_piece (line, pixel.end - 1, &range) == NULL
             ? piece
             : NULL;
}

static void
hit (TsTrack *track, const TsView *view, TsBox box, double x, double y, TsHit *found)
{
  g_auto (Lines) lines = lay_out (view, box);
  TsRange pixel = ts_viewport_times (&view->viewport, x, x + 1);
  const TsSparkPiece *piece;
  const TsSpark *spark;
  g_autofree char *text = NULL;
  guint line;

  if (lines.index == NULL || lines.n_lines == 0)
    return;
  line = (guint) CLAMP ((y - box.y) / box.height * lines.n_lines, 0, lines.n_lines - 1);
  piece = count_caps (&lines, line) == 1 ? find_lone_piece (get_spark_line (&lines, line, 0), pixel)
                                         : NULL;
  if (piece == NULL)
    {
      describe_shares (&lines, line, pixel, found);
      return;
    }
  spark = ts_spark_index_at (lines.index, piece->spark);
  text = ts_spark_describe (spark, ts_threads_peek (ts_view_indexed (view)));
  ts_hit_say (found, "%s", text);
  if (piece->is_blocked)
    ts_hit_say (found, "%s", _ ("Its thread is blocked here"));
  *found =
      (TsHit){ spark->range, spark->thread, found->text, TS_ITEM_SPARK, spark->cap, piece->spark };
}

static void
list_legend (TsTrack *track, const TsTheme *theme, GArray *legend)
{
  const SparkData *data = track->data;

  ts_legend_add (legend, N_ ("Spark"), theme->of[TS_COLOUR_SPARK_USED], TS_SWATCH_FILL);
  if (data->has_blocked)
    ts_legend_add (legend, N_ ("Blocked"), theme->of[TS_COLOUR_BLOCKED], TS_SWATCH_FILL);
  if (data->has_steals)
    ts_legend_add (legend, N_ ("Stolen"), theme->of[TS_COLOUR_TEXT], TS_SWATCH_TICK);
}

static const TsTrackClass spark_track = { { 2, 4, 8 }, build, hit, list_legend, g_free };

gboolean
ts_spark_tracks_prepare (const TsSnapshot *snapshot, GCancellable *cancellable)
{
  return !ts_need_is_met (TS_NEEDS_SPARK_EVENTS, snapshot)
         || (ts_spark_index_get (snapshot, cancellable) != NULL
             && ts_spark_events_get (snapshot, cancellable) != NULL);
}

void
ts_spark_track_register (TsTrackList *list, const TsScope *scope)
{
  const TsSnapshot *snapshot = scope->snapshot;
  guint n_caps = MAX (ts_filter_count_caps (scope->filter, snapshot), 1);
  TsKindSet beginnings =
      ts_kind_set_union (TS_KINDS (TS_EVENT_SPARK_RUN, TS_EVENT_SPARK_STEAL), TS_OLD_SPARK_KINDS);
  TsTrack *track;
  SparkData *data;

  if (!ts_kind_set_meets (snapshot->kinds, beginnings)
      || !ts_snapshot_has (snapshot, TS_EVENT_RUN_THREAD))
    return;
  track = ts_track_list_register (list, (TsTrackSpec){ &spark_track, "sparks", N_ ("Sparks"), NULL,
                                                       TS_PLACE_SPARKS, TS_NO_CAP, TRUE });
  if (track->data == NULL)
    track->data = g_new0 (SparkData, 1);
  data = track->data;
  data->class = spark_track;
  if (n_caps <= FEW_CAPS)
    data->class.heights =
        (TsHeights){ n_caps > 2 ? 2.6 : 1.3 * n_caps, 1.3 * n_caps, 1.6 * n_caps };
  track->class = &data->class;
}
