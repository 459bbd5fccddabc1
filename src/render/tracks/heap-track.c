/* The track's data is the legend of its last picture, which must outlive the stock's goods. */
#include "render/tracks/heap-track.h"

#include <glib/gi18n-lib.h>

#include "render/charts/heap-graph.h"

static void
make_stack (const TsScope *scope, TsGoods *goods, guint n_goods, GCancellable *cancellable)
{
  TsHeapStack *stack = ts_heap_stack_new (scope, TS_USUAL_BANDS, cancellable);

  goods->value = stack;
  if (stack != NULL)
    goods->size = sizeof (gint64) * stack->heap->n_censuses * (stack->layers->n_layers + 1);
}

static const TsRecipe recipe = { make_stack, (GDestroyNotify) ts_heap_stack_free };

static TsHeapGraph
graph_of (const TsView *view, TsBox box)
{
  return (TsHeapGraph){ ts_stock_get (view->stock, &recipe, ""), view, box, TS_NO_BAND };
}

static void
clear_key (gpointer key)
{
  g_free ((char *) ((TsKey *) key)->title);
}

static void
remember_keys (GArray *keys, const TsHeapGraph *graph)
{
  guint n_layers = ts_heap_graph_n_layers (graph);

  g_array_set_size (keys, n_layers);
  for (guint i = 0; i < n_layers; i++)
    {
      TsKey *key = &g_array_index (keys, TsKey, i);
      const char *title = ts_heap_layers_name (graph->stack->layers, n_layers - 1 - i);

      key->colour = graph->stack->colours[n_layers - 1 - i];
      if (g_strcmp0 (key->title, title) != 0)
        {
          clear_key (key);
          key->title = g_strdup (title);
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
      ts_scene_hatch (scene, box, frame->colours[TS_ROLE_UNKNOWN]);
      return;
    }
  if (frame->view.accord != NULL)
    {
      agreed = *graph.stack;
      ts_heap_stack_agree (&agreed, frame->view.accord);
      graph.stack = &agreed;
    }
  remember_keys (track->data, &graph);
  ts_heap_graph_build (&graph, frame, scene);
}

static void
hit (TsTrack *track, const TsView *view, TsBox box, double x, double y, TsHit *hit)
{
  TsHeapGraph graph = graph_of (view, box);

  if (graph.stack != NULL)
    ts_heap_graph_hit (&graph, x, y, hit);
}

static void
list_keys (TsTrack *track, const TsTheme *theme, GArray *keys)
{
  const GArray *own = track->data;

  for (guint i = 0; i < own->len; i++)
    {
      const TsKey *key = &g_array_index (own, TsKey, i);

      ts_keys_add_key (
          keys, (TsKey){ key->title, ts_heap_graph_fill (theme, key->colour, own->len - 1 - i) });
    }
}

static const TsTrackClass heap_track = {
  { 4, 9, 30 }, build, hit, list_keys, (GDestroyNotify) g_array_unref, .joins_accord = TRUE
};

void
ts_heap_track_offer (TsTrackList *list, const TsScope *scope)
{
  TsTrack *track;

  if (!ts_snapshot_has_censuses (scope->snapshot))
    return;
  track =
      ts_track_list_offer (list, (TsTrackOffer){ &heap_track, "heap-profile", N_ ("Heap profile"),
                                                 NULL, TS_PLACE_HEAP_PROFILE, TS_NO_CAP, TRUE });
  if (track->data == NULL)
    {
      track->data = g_array_new (FALSE, TRUE, sizeof (TsKey));
      g_array_set_clear_func (track->data, clear_key);
    }
}
