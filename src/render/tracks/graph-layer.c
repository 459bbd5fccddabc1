#include "render/tracks/graph-layer.h"

#include <glib/gi18n-lib.h>

#include "render/tracks/graphs.h"
#include "render/tracks/perf-graphs.h"

char *
ts_layer_id (const TsLayer *layer)
{
  GString *id = g_string_new (layer->graph->id);

  if (layer->cap != TS_NO_CAP)
    g_string_append_printf (id, "-%u", layer->cap);
  if (!ts_layer_is_whole (layer))
    g_string_append_printf (id, ".%s", layer->graph->series[layer->first_series].id);
  return g_string_free (id, FALSE);
}

static gboolean
parse_as (const char *id, const TsGraphSpec *spec, TsLayer *layer)
{
  const char *rest = id + strlen (spec->graph->id);
  const char *dot = strchr (rest, '.');
  g_autofree char *proper_id = NULL;

  *layer = (TsLayer){ spec->graph, TS_NO_CAP, 0, spec->graph->n_series };
  if (*rest == '-' && spec->cap_title != NULL)
    layer->cap = (guint) (g_ascii_strtoull (rest + 1, NULL, 10) % TS_MAX_CAPS);
  for (guint i = 0; dot != NULL && i < spec->graph->n_series; i++)
    if (g_str_equal (dot + 1, spec->graph->series[i].id))
      *layer = (TsLayer){ spec->graph, layer->cap, i, 1 };
  proper_id = ts_layer_id (layer);
  return g_str_equal (id, proper_id);
}

gboolean
ts_layer_parse (const char *id, TsLayer *layer)
{
  for (const TsGraphSpec *spec = ts_graph_specs; spec->graph != NULL; spec++)
    if (g_str_has_prefix (id, spec->graph->id) && parse_as (id, spec, layer))
      return TRUE;
  *layer = (TsLayer){ ts_counter_graph_for_id (id), TS_NO_CAP, 0, 1 };
  return layer->graph != NULL;
}

char *
ts_layer_title (const TsLayer *layer)
{
  const char *title =
      _ (ts_layer_is_whole (layer) ? layer->graph->title
                                   : layer->graph->series[layer->first_series].title);

  return layer->cap == TS_NO_CAP ? g_strdup (title) : g_strdup_printf ("%s %u", title, layer->cap);
}

GArray *
ts_layers_list (const TsSnapshot *snapshot)
{
  GArray *layers = g_array_new (FALSE, FALSE, sizeof (TsLayer));
  g_autoptr (GArray) specs = ts_graphs_list (snapshot);

  for (const TsGraphSpec *spec = (TsGraphSpec *) specs->data; spec->graph != NULL; spec++)
    {
      TsLayer layer = { spec->graph, TS_NO_CAP, 0, spec->graph->n_series };

      g_array_append_val (layers, layer);
      for (layer.n_series = 1;
           !ts_layer_is_whole (&layer) && layer.first_series < spec->graph->n_series;
           layer.first_series++)
        g_array_append_val (layers, layer);
    }
  return layers;
}
