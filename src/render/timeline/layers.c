#include "render/timeline/layers.h"

#include <glib/gi18n-lib.h>

#include "base/hot.h"
#include "base/units.h"
#include "render/canvas/part-colours.h"

#define BINS_PER_GLANCE 8
#define MANY_CAPS 32 /* their rows are low, and their bins twice as wide */

/* How much plain colour makes an edge beside it sharp, in bins. A stack of all lanes needs more
 * than a row does, or it would be spiky. */
#define PLAIN_IN_ROW 2
#define PLAIN_IN_STACK 6

/* What a frame's rows share. */
struct TsBins
{
  TsLayers layers;
  guint width; /* in columns */
  guint n_bins;
  double *sums;       /* the shares of the lanes that have been counted */
  guint8 *is_mixed;   /* for each bin: in one of those lanes, it has several layers */
  guint8 *is_counted; /* for each lane */
};

/* The key is a TsColourBy, and for TS_COLOUR_BY_STATE then a thread's id. */
static void
make_groups (const TsScope *scope, TsCacheEntry *entries, guint n_entries,
             GCancellable *cancellable)
{
  for (guint i = 0; i < n_entries; i++)
    {
      TsColourBy by = g_ascii_digit_value (entries[i].key[0]);
      guint32 thread = g_ascii_strtoull (entries[i].key + 1, NULL, 10);
      TsRunGroups *groups = by == TS_COLOUR_BY_STATE
                                ? ts_run_groups_new_for_thread (scope, thread, cancellable)
                                : ts_run_groups_new (scope, by, cancellable);

      entries[i].value = groups;
      entries[i].size = groups != NULL ? ts_arena_get_size (groups->arena) : 0;
    }
}

static const TsRunGroups *
get_groups (const TsView *view)
{
  static const TsProducer producer = { make_groups, (GDestroyNotify) ts_run_groups_free, TRUE };
  guint32 thread = view->colour_by == TS_COLOUR_BY_STATE ? view->thread : 0;
  char key[16];

  if ((view->colour_by == TS_COLOUR_BY_STATE && thread == 0)
      || ts_threads_peek (ts_view_indexed (view)) == NULL)
    return NULL;
  g_snprintf (key, sizeof key, "%u%u", view->colour_by, thread);
  return ts_track_cache_get (view->cache, &producer, key);
}

static void
make_idle_time (const TsScope *scope, TsCacheEntry *entries, guint n_entries,
                GCancellable *cancellable)
{
  TsIdleTime *idle =
      ts_idle_time_new (&(TsScope){ scope->snapshot, TS_RANGE_ALL, scope->filter }, cancellable);

  entries->value = idle;
  entries->size = idle != NULL ? ts_arena_get_size (idle->arena) : 0;
}

static const TsIdleTime *
get_idle_time (const TsView *view, const TsSnapshot *indexed)
{
  static const TsProducer producer = { make_idle_time, (GDestroyNotify) ts_idle_time_free, TRUE };

  if (!ts_filter_limits_threads (view->scope.filter))
    return ts_idle_time_peek (indexed);
  return ts_snapshot_is_settled (ts_view_indexed (view))
             ? ts_track_cache_get (view->cache, &producer, "")
             : NULL;
}

TsColour
ts_layers_group_colour (const TsView *view, TsColourBy by, guint group, const char *name)
{
  TsColour own = ts_theme_group_colour (view->theme, group);
  TsColour agreed = view->scales != NULL
                        ? ts_shared_scales_colour (view->scales, ts_colour_by_names[by], name, own)
                        : 0;

  if (by == TS_COLOUR_BY_STATE)
    return view->theme->of[TS_COLOUR_SELECTED];
  return agreed != 0 ? agreed : own;
}

TsLayers
ts_layers_of (const TsView *view)
{
  TsLayers layers = { view, .indexed = ts_view_indexed (view), .groups = get_groups (view) };

  layers.idle = get_idle_time (view, layers.indexed);
  layers.n_groups = layers.groups != NULL ? layers.groups->names->len : 0;
  layers.n_layers = layers.n_groups + TS_N_PARTS;
  for (guint group = 0; group < layers.n_groups; group++)
    {
      layers.titles[group] = layers.groups->names->pdata[group];
      layers.colours[group] =
          ts_layers_group_colour (view, view->colour_by, group, layers.titles[group]);
    }
  for (guint part = 0; part < TS_N_PARTS; part++)
    {
      layers.titles[layers.n_groups + part] = ts_time_part_title (part);
      layers.colours[layers.n_groups + part] = ts_time_part_colour (part, view->theme);
    }
  if (layers.n_groups > 0)
    layers.titles[layers.n_groups + TS_PART_RUNNING] = _ ("Running, the rest");
  return layers;
}

/* Of a live log, the part that has been indexed shows the whole account, and the rest shows what
 * its lanes know. */
static const TsLane *
find_indexed_lane (const TsLayers *layers, const TsLane *lane, TsTime *until)
{
  const TsLane *indexed = ts_snapshot_find_lane (layers->indexed, lane->cap);

  *until = indexed == NULL ? 0 : indexed == lane ? G_MAXINT64 : indexed->states.known_until;
  return indexed;
}

static void
sum_parts (const TsLayers *layers, const TsLane *lane, const TsTime *edges, guint n_columns,
           TsPartTimes *parts)
{
  const TsScope *scope = &layers->view->scope;
  TsTime until;
  const TsLane *indexed = find_indexed_lane (layers, lane, &until);
  guint n_indexed = n_columns;

  while (n_indexed > 0 && edges[n_indexed] > until)
    n_indexed--;
  if (n_indexed > 0)
    ts_cap_account_columns (&(TsScope){ layers->indexed, .filter = scope->filter }, indexed, edges,
                            n_indexed, parts);
  if (n_indexed > 0 && layers->idle != NULL)
    ts_idle_time_split (layers->idle, lane->cap, edges, n_indexed, parts);
  if (n_indexed < n_columns)
    ts_cap_account_columns (scope, lane, edges + n_indexed, n_columns - n_indexed,
                            parts + n_indexed);
}

TS_HOT static void
add_lane (const TsLayers *layers, const TsLane *lane, const TsTime *edges, guint n_columns,
          double *times)
{
  gsize n_groups = layers->n_groups;
  g_autofree TsPartTimes *parts = g_new (TsPartTimes, n_columns);
  g_autofree TsTime *grouped = g_new (TsTime, n_columns * n_groups);

  sum_parts (layers, lane, edges, n_columns, parts);
  if (n_groups > 0)
    ts_run_groups_columns (layers->groups, lane->cap, edges, n_columns, grouped);
  for (guint i = 0; i < n_columns; i++)
    {
      for (guint group = 0; group < n_groups; group++)
        {
          TsTime own = MIN (grouped[i * n_groups + group], parts[i].ns[TS_PART_RUNNING]);

          parts[i].ns[TS_PART_RUNNING] -= own;
          *times++ += (double) own;
        }
      for (guint part = 0; part < TS_N_PARTS; part++)
        *times++ += (double) parts[i].ns[part];
    }
}

void
ts_layers_add (const TsLayers *layers, const TsLane *lane, const TsTime *edges, guint n_columns,
               double *times)
{
  const TsScope *scope = &layers->view->scope;

  if (lane != NULL)
    add_lane (layers, lane, edges, n_columns, times);
  for (guint i = 0; lane == NULL && i < scope->snapshot->n_caps; i++)
    if (ts_filter_has_cap (scope->filter, scope->snapshot->lanes[i].cap))
      add_lane (layers, &scope->snapshot->lanes[i], edges, n_columns, times);
}

double
ts_layers_sum_running (const TsLayers *layers, const double *times)
{
  double sum = 0;

  for (guint layer = 0; layer <= layers->n_groups + TS_PART_RUNNING; layer++)
    sum += times[layer];
  return sum;
}

TsPartInterval
ts_layers_find_interval (const TsLayers *layers, const TsLane *lane, TsTime time)
{
  TsTime until;
  const TsLane *indexed = find_indexed_lane (layers, lane, &until);
  TsPartInterval interval;

  if (time >= until)
    return ts_cap_account_interval_at (layers->view->scope.snapshot, lane, time);
  interval = ts_cap_account_interval_at (layers->indexed, indexed, time);
  if (layers->idle != NULL)
    ts_idle_time_narrow (layers->idle, lane->cap, time, &interval);
  return interval;
}

void
ts_layers_describe (const TsLayers *layers, const TsLane *lane, TsRange range, TsHit *hit)
{
  double times[TS_MAX_LAYERS] = { 0 };
  double total = 0;

  ts_layers_add (layers, lane, (TsTime[]){ range.start, range.end }, 1, times);
  for (guint layer = 0; layer < layers->n_layers; layer++)
    total += times[layer];
  for (guint layer = 0; layer < layers->n_layers; layer++)
    if (times[layer] > 0)
      ts_hit_say (hit, "%s: %s", layers->titles[layer],
                  ts_format_share (times[layer] / total).text);
}

void
ts_bins_free (TsBins *bins)
{
  g_free (bins->sums);
  g_free (bins->is_mixed);
  g_free (bins->is_counted);
  g_free (bins);
}

static TsBins *
get_bins (TsFrame *frame)
{
  TsBins *bins = frame->bins;

  if (bins != NULL)
    return bins;
  bins = frame->bins = g_new (TsBins, 1);
  bins->layers = ts_layers_of (&frame->view);
  bins->width = (guint) MAX (1, round (TS_BIN_WIDTH * frame->n_columns / frame->viewport->width));
  bins->width *= frame->snapshot->n_caps > MANY_CAPS ? 2 : 1;
  bins->n_bins = (frame->n_columns + bins->width - 1) / bins->width;
  bins->sums = g_new0 (double, (gsize) bins->n_bins * bins->layers.n_layers);
  bins->is_mixed = g_new0 (guint8, bins->n_bins);
  bins->is_counted = g_new0 (guint8, ts_snapshot_n_lanes (frame->snapshot));
  return bins;
}

static TsCells
cells_new (const TsLayers *layers, gsize room)
{
  return (TsCells){ layers, 0, g_new (guint, room + 1), g_new (double, room * layers->n_layers),
                    g_new (guint8, room) };
}

static inline void
append_cell (TsCells *cells, guint column, const double *times, double scale, gboolean is_mixed)
{
  gsize n_layers = cells->layers->n_layers;
  double *shares = &cells->shares[cells->n_cells * n_layers];

  for (gsize layer = 0; layer < n_layers; layer++)
    shares[layer] = times[layer] * scale;
  cells->is_mixed[cells->n_cells] = is_mixed;
  cells->columns[cells->n_cells++] = column;
}

static inline gboolean
has_mixture (const double *times, guint n_layers)
{
  guint n_present = 0;

  for (guint layer = 0; layer < n_layers; layer++)
    n_present += times[layer] > 0;
  return n_present > 1;
}

/* Reads the cells that are @chosen again, in parts of @step columns and in one look-up. */
TS_HOT static void
refine (TsCells *cells, const TsFrame *frame, const TsLane *lane, const guint8 *chosen, guint step)
{
  gsize n_layers = cells->layers->n_layers;
  g_autofree guint *columns = g_new (guint, frame->n_columns + 1);
  g_autofree TsTime *edges = g_new (TsTime, frame->n_columns + 1);
  g_autofree double *times = NULL;
  TsCells finer;
  guint n_edges = 0;

  for (guint i = 0; i < cells->n_cells; i++)
    {
      for (guint at = cells->columns[i]; chosen[i] && at < cells->columns[i + 1]; at += step)
        columns[n_edges++] = at;
      if (chosen[i] && (i + 1 == cells->n_cells || !chosen[i + 1]))
        columns[n_edges++] = cells->columns[i + 1];
    }
  if (n_edges == 0)
    return;
  for (guint i = 0; i < n_edges; i++)
    edges[i] = frame->edges[columns[i]];
  times = g_new0 (double, n_edges *n_layers);
  ts_layers_add (cells->layers, lane, edges, n_edges - 1, times);
  finer = cells_new (cells->layers, cells->n_cells + n_edges);
  for (guint i = 0, k = 0; i < cells->n_cells; i++)
    {
      if (!chosen[i])
        append_cell (&finer, cells->columns[i], &cells->shares[i * n_layers], 1,
                     cells->is_mixed[i]);
      for (; chosen[i] && k + 1 < n_edges && columns[k] < cells->columns[i + 1]; k++)
        if (columns[k] >= cells->columns[i])
          append_cell (&finer, columns[k], &times[k * n_layers],
                       1 / (double) MAX (edges[k + 1] - edges[k], 1),
                       has_mixture (&times[k * n_layers], n_layers));
    }
  finer.columns[finer.n_cells] = frame->n_columns;
  ts_cells_clear (cells);
  *cells = finer;
}

/* A first glance finds the wide plain stretches, which need no bins. */
static TsCells
read_lane (const TsFrame *frame, const TsLane *lane)
{
  TsBins *bins = frame->bins;
  gsize n_layers = bins->layers.n_layers;
  guint8 *is_counted = &bins->is_counted[lane - frame->snapshot->lanes];
  TsCells cells = cells_new (&bins->layers, 1);

  cells.columns[cells.n_cells++] = 0;
  cells.columns[1] = frame->n_columns;
  refine (&cells, frame, lane, &(guint8){ TRUE }, BINS_PER_GLANCE * bins->width);
  refine (&cells, frame, lane, cells.is_mixed, bins->width);
  for (guint i = 0; !*is_counted && i < cells.n_cells; i++)
    {
      guint first = cells.columns[i] / bins->width;
      guint end = (cells.columns[i + 1] + bins->width - 1) / bins->width;

      bins->is_mixed[first] |= cells.is_mixed[i];
      for (gsize layer = 0; layer < n_layers; layer++)
        for (guint bin = first; bin < end && cells.shares[i * n_layers + layer] > 0; bin++)
          bins->sums[bin * n_layers + layer] += cells.shares[i * n_layers + layer];
    }
  *is_counted = TRUE;
  return cells;
}

static TsCells
read_all (const TsFrame *frame)
{
  const TsBins *bins = frame->bins;
  TsCells cells = cells_new (&bins->layers, bins->n_bins);

  for (guint i = 0; i < frame->snapshot->n_caps; i++)
    if (!bins->is_counted[i]
        && ts_filter_has_cap (frame->view.scope.filter, frame->snapshot->lanes[i].cap))
      {
        TsCells own = read_lane (frame, &frame->snapshot->lanes[i]);

        ts_cells_clear (&own);
      }
  for (gsize i = 0; i < bins->n_bins; i++)
    append_cell (&cells, i * bins->width, &bins->sums[i * bins->layers.n_layers], 1,
                 bins->is_mixed[i]);
  cells.columns[cells.n_cells] = frame->n_columns;
  return cells;
}

TsCells
ts_cells_of (TsFrame *frame, const TsLane *lane)
{
  guint least = get_bins (frame)->width * (lane != NULL ? PLAIN_IN_ROW : PLAIN_IN_STACK);
  TsCells cells = lane != NULL ? read_lane (frame, lane) : read_all (frame);
  g_autofree guint8 *is_at_edge = g_new0 (guint8, cells.n_cells);

  for (guint first = 0, end = 0; first < cells.n_cells; first = ++end)
    {
      while (end < cells.n_cells && !cells.is_mixed[end])
        end++;
      if (cells.columns[end] - cells.columns[first] < least)
        continue;
      if (first > 0)
        is_at_edge[first - 1] = TRUE;
      if (end < cells.n_cells)
        is_at_edge[end] = TRUE;
    }
  refine (&cells, frame, lane, is_at_edge, 1);
  return cells;
}

void
ts_cells_clear (TsCells *cells)
{
  g_free (cells->columns);
  g_free (cells->shares);
  g_free (cells->is_mixed);
}

void
ts_cells_build_unknown (const TsCells *cells, const TsFrame *frame, TsBox box, TsScene *scene)
{
  const double *unknown = cells->shares + cells->layers->n_groups + TS_PART_UNKNOWN;
  gsize stride = cells->layers->n_layers;

  for (guint first = 0; first < cells->n_cells; first++)
    {
      guint end = first;

      while (end < cells->n_cells && unknown[end * stride] > 0)
        end++;
      if (end > first)
        ts_scene_hatch (scene,
                        ts_frame_box (frame, cells->columns[first], cells->columns[end], box),
                        frame->colours[TS_COLOUR_UNKNOWN]);
      first = end;
    }
}
