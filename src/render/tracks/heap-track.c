/* The track's data is a copy of its last frame's legend, because that must outlive the cache's
 * entry. */
#include "render/tracks/heap-track.h"

#include <glib/gi18n-lib.h>

#include "render/charts/heap-graph.h"

static void
make_stack (const TsScope *scope, TsCacheEntry *entries, guint n_entries, GCancellable *cancellable)
{
  g_autoptr (TsHeapBands) bands = ts_heap_bands_new (scope->snapshot, NULL, cancellable);
  TsHeapStack *stack =
      bands != NULL ? ts_heap_stack_new (bands, scope->range, TS_USUAL_BANDS, TS_RANK_BY_SIZE)
                    : NULL;

  entries->value = stack;
  if (stack != NULL)
    entries->size = sizeof (gint64) * stack->heap->n_censuses * (stack->layers->n_layers + 1);
}

static const TsProducer producer = { make_stack, (GDestroyNotify) ts_heap_stack_unref };

static TsHeapGraph
graph_of (const TsView *view, TsBox box)
{
  return (TsHeapGraph){ ts_track_cache_get (view->cache, &producer, ""), view, box, TS_NO_BAND };
}

static void
clear_entry (gpointer entry)
{
  g_free ((char *) ((TsLegendEntry *) entry)->title);
}

static void
remember_legend (GArray *legend, const TsHeapGraph *graph)
{
  guint n_layers = ts_heap_graph_n_layers (graph);

  g_array_set_size (legend, n_layers);
  for (guint i = 0; i < n_layers; i++)
    {
      TsLegendEntry *entry = &g_array_index (legend, TsLegendEntry, i);
      const char *title = ts_heap_layers_name (graph->stack->layers, n_layers - 1 - i);

      entry->colour = graph->stack->colours[n_layers - 1 - i];
      if (g_strcmp0 (entry->title, title) != 0)
        {
          clear_entry (entry);
          entry->title = g_strdup (title);
        }
    }
}

static void
build (TsTrack *track, TsFrame *frame, TsBox box, TsScene *scene)
{
  TsHeapGraph graph = graph_of (&frame->view, box);
  TsHeapStack agreed;

  if (graph.stack == NULL)
    {
      ts_scene_hatch (scene, box, frame->colours[TS_COLOUR_UNKNOWN]);
      return;
    }
  if (frame->view.scales != NULL)
    {
      agreed = *graph.stack;
      ts_heap_stack_share_colours (&agreed, frame->view.scales);
      graph.stack = &agreed;
    }
  remember_legend (track->data, &graph);
  ts_heap_graph_build (&graph, frame, scene);
}

static void
hit (TsTrack *track, const TsView *view, TsBox box, double x, double y, TsHit *hit)
{
  TsHeapGraph graph = graph_of (view, box);
  guint band = graph.stack != NULL ? ts_heap_graph_hit (&graph, x, y, hit) : TS_NO_BAND;

  if (band == TS_NO_BAND || band == TS_OTHER_BANDS)
    return;
  hit->kind = TS_ITEM_BAND;
  hit->index = band;
}

static void
list_legend (TsTrack *track, const TsTheme *theme, GArray *legend)
{
  const GArray *own = track->data;

  for (guint i = 0; i < own->len; i++)
    {
      const TsLegendEntry *entry = &g_array_index (own, TsLegendEntry, i);

      ts_legend_add_entry (
          legend, (TsLegendEntry){ entry->title,
                                   ts_heap_graph_fill (theme, entry->colour, own->len - 1 - i) });
    }
}

static const TsTrackClass heap_track = {
  { 4, 9, 30 }, build, hit, list_legend, (GDestroyNotify) g_array_unref, .shares_scales = TRUE
};

void
ts_heap_track_register (TsTrackList *list, const TsScope *scope)
{
  TsTrack *track;

  if (!ts_snapshot_has_censuses (scope->snapshot))
    return;
  track =
      ts_track_list_register (list, (TsTrackSpec){ &heap_track, "heap-profile", N_ ("Heap profile"),
                                                   NULL, TS_PLACE_HEAP_PROFILE, TS_NO_CAP, TRUE });
  if (track->data == NULL)
    {
      track->data = g_array_new (FALSE, TRUE, sizeof (TsLegendEntry));
      g_array_set_clear_func (track->data, clear_entry);
    }
}
