#include "render/timeline/layers.h"

#include <glib/gi18n-lib.h>

#include "base/hot.h"
#include "base/units.h"
#include "render/canvas/part-colours.h"

/* What a frame's rows share. */
struct TsBins
{
  TsLayers layers;
  guint width; /* in columns */
  guint n_bins;
  TsTime *edges;
  double *sums;       /* of the lanes that have been counted */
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
      || ts_threads_peek (view->scope.snapshot) == NULL)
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
  return ts_scope_is_settled (&view->scope) ? ts_track_cache_get (view->cache, &producer, "")
                                            : NULL;
}

static TsColour
colour_of_group (const TsView *view, guint group, const char *name)
{
  TsColour own = ts_theme_group_colour (view->theme, group);
  TsColour agreed =
      view->scales != NULL ? ts_shared_scales_colour (view->scales, "group", name, own) : 0;

  if (view->colour_by == TS_COLOUR_BY_STATE)
    return view->theme->of[TS_COLOUR_SELECTED];
  return agreed != 0 ? agreed : own;
}

TsLayers
ts_layers_of (const TsView *view)
{
  TsLayers layers = { view, .indexed = view->indexed != NULL ? view->indexed : view->scope.snapshot,
                      .groups = get_groups (view) };

  layers.idle = get_idle_time (view, layers.indexed);
  layers.n_groups = layers.groups != NULL ? layers.groups->names->len : 0;
  layers.n_layers = layers.n_groups + TS_N_PARTS;
  for (guint group = 0; group < layers.n_groups; group++)
    {
      layers.titles[group] = layers.groups->names->pdata[group];
      layers.colours[group] = colour_of_group (view, group, layers.titles[group]);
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

static void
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
  g_free (bins->edges);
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
  bins->n_bins = (frame->n_columns + bins->width - 1) / bins->width;
  bins->edges = g_new (TsTime, bins->n_bins + 1);
  for (guint i = 0; i <= bins->n_bins; i++)
    bins->edges[i] = frame->edges[MIN (i * bins->width, frame->n_columns)];
  bins->sums = g_new0 (double, (gsize) bins->n_bins * bins->layers.n_layers);
  bins->is_mixed = g_new0 (guint8, bins->n_bins);
  bins->is_counted = g_new0 (guint8, ts_snapshot_n_lanes (frame->snapshot));
  return bins;
}

/* Fills @times and @is_mixed, which are zero, and adds them to the frame's once. */
TS_HOT static void
read_lane (TsBins *bins, const TsLane *lane, double *times, guint8 *is_mixed)
{
  guint8 *is_counted = &bins->is_counted[lane - bins->layers.view->scope.snapshot->lanes];
  gsize n_layers = bins->layers.n_layers;

  add_lane (&bins->layers, lane, bins->edges, bins->n_bins, times);
  for (guint i = 0; i < bins->n_bins; i++)
    {
      guint n_present = 0;

      for (guint layer = 0; layer < n_layers; layer++)
        n_present += times[i * n_layers + layer] > 0;
      is_mixed[i] = n_present > 1;
      bins->is_mixed[i] |= is_mixed[i];
    }
  for (gsize i = 0; !*is_counted && i < bins->n_bins * n_layers; i++)
    bins->sums[i] += times[i];
  *is_counted = TRUE;
}

/* Whether @n_plain bins without a mixture lie just before or after bin @index. */
static gboolean
is_at_edge (const guint8 *is_mixed, guint n_bins, guint index, guint n_plain)
{
  return is_mixed[index]
         && ((index >= n_plain && memchr (is_mixed + index - n_plain, TRUE, n_plain) == NULL)
             || (index + n_plain < n_bins && memchr (is_mixed + index + 1, TRUE, n_plain) == NULL));
}

/* A bin at the edge of a wide interval is read again by columns. A stack of all lanes needs wider
 * intervals for that than a row does, or it would be spiky. */
static TsCells
divide (const TsFrame *frame, const TsLane *lane, const double *times, const guint8 *is_mixed)
{
  const TsBins *bins = frame->bins;
  gsize n_layers = bins->layers.n_layers;
  TsCells cells = { &bins->layers, 0, g_new (guint, frame->n_columns + 1),
                    g_new (double, frame->n_columns *n_layers) };

  for (guint i = 0; i < bins->n_bins; i++)
    {
      guint first = i * bins->width;
      guint n_columns = MIN (bins->width, frame->n_columns - first);
      double *shares = &cells.shares[cells.n_cells * n_layers];

      if (is_at_edge (is_mixed, bins->n_bins, i, lane != NULL ? 2 : 6))
        {
          memset (shares, 0, n_columns * n_layers * sizeof *shares);
          ts_layers_add (&bins->layers, lane, frame->edges + first, n_columns, shares);
          for (guint column = first; column < first + n_columns; column++)
            cells.columns[cells.n_cells++] = column;
          continue;
        }
      memcpy (shares, &times[i * n_layers], n_layers * sizeof *shares);
      cells.columns[cells.n_cells++] = first;
    }
  cells.columns[cells.n_cells] = frame->n_columns;
  for (guint i = 0; i < cells.n_cells; i++)
    {
      TsTime length = frame->edges[cells.columns[i + 1]] - frame->edges[cells.columns[i]];
      double scale = 1 / (double) MAX (length, 1);

      for (guint layer = 0; layer < n_layers; layer++)
        cells.shares[i * n_layers + layer] *= scale;
    }
  return cells;
}

TsCells
ts_cells_of (TsFrame *frame, const TsLane *lane)
{
  TsBins *bins = get_bins (frame);
  gsize size = (gsize) bins->n_bins * bins->layers.n_layers * sizeof (double);
  g_autofree double *times = g_malloc0 (size);
  g_autofree guint8 *is_mixed = g_new (guint8, bins->n_bins);

  if (lane != NULL)
    {
      read_lane (bins, lane, times, is_mixed);
      return divide (frame, lane, times, is_mixed);
    }
  for (guint i = 0; i < frame->snapshot->n_caps; i++)
    if (!bins->is_counted[i]
        && ts_filter_has_cap (frame->view.scope.filter, frame->snapshot->lanes[i].cap))
      read_lane (bins, &frame->snapshot->lanes[i], memset (times, 0, size), is_mixed);
  return divide (frame, NULL, bins->sums, bins->is_mixed);
}

void
ts_cells_clear (TsCells *cells)
{
  g_free (cells->columns);
  g_free (cells->shares);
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
