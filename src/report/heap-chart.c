#include "report/heap-chart.h"

#include <glib/gi18n-lib.h>

#include "render/charts/heap-stack.h"
#include "report/chart-data.h"

#define HEIGHT 340
#define MOST_CENSUSES 4096

/* Of every @stride censuses it takes the fullest, so that no peak is lost. */
static GArray *
choose_censuses (const TsHeapStack *stack, guint stride)
{
  GArray *chosen = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint first = stack->censuses.first; first < stack->censuses.end; first += stride)
    {
      guint census = ts_heap_stack_fullest (
          stack, (TsCensusRange){ first, MIN (first + stride, stack->censuses.end) });

      g_array_append_val (chosen, census);
    }
  return chosen;
}

static void
write_row (TsChartData *chart, const TsHeapStack *stack, const GArray *chosen)
{
  const TsHeapLayers *layers = stack->layers;
  g_autofree double *bytes = g_new (double, chosen->len);

  ts_chart_data_begin_row (chart, "", "censuses", "bytes", HEIGHT);
  for (guint layer = 0; layer < layers->n_layers; layer++)
    ts_chart_data_add_layer (chart, ts_heap_layers_name (layers, layer), stack->colours[layer],
                             stack->colours[layer]);
  yajl_gen_array_close (chart->json);
  ts_json_begin_array (chart->json, "times");
  for (guint i = 0; i < chosen->len; i++)
    yajl_gen_integer (chart->json, stack->heap->censuses[g_array_index (chosen, guint, i)].time);
  yajl_gen_array_close (chart->json);
  ts_json_begin_array (chart->json, "series");
  for (guint layer = 0; layer < layers->n_layers; layer++)
    {
      for (guint i = 0; i < chosen->len; i++)
        {
          const gint64 *tops = ts_heap_layers_tops (layers, g_array_index (chosen, guint, i));

          bytes[i] = (double) tops[layer] - (double) (layer > 0 ? tops[layer - 1] : 0);
        }
      ts_chart_data_add_series (chart, bytes, chosen->len, 1, 1);
    }
  yajl_gen_array_close (chart->json);
  yajl_gen_map_close (chart->json);
}

static gboolean
try_stride (const TsHeapStack *stack, guint stride, TsRange range, GString *out, gsize budget)
{
  g_autoptr (GArray) chosen = choose_censuses (stack, stride);
  g_autofree char *thinned =
      g_strdup_printf (_ ("Of every %u censuses, it has the fullest."), stride);
  g_autofree char *note =
      g_strjoin (" ", _ ("Click a band's name to hide it, or Shift+click to see it alone."),
                 stride > 1 ? thinned : NULL, NULL);
  g_autoptr (TsChartData) chart = ts_chart_data_new (range, note);

  ts_json_begin_array (chart->json, "rows");
  write_row (chart, stack, chosen);
  yajl_gen_array_close (chart->json);
  return ts_chart_data_finish (chart, out, budget);
}

void
ts_heap_chart_append (TsSection *section)
{
  const TsScope *scope = section->scope;
  g_autoptr (TsHeapBands) bands = ts_heap_bands_new (scope->snapshot, NULL, section->cancellable);
  g_autoptr (TsHeapStack) stack =
      bands != NULL ? ts_heap_stack_new (bands, scope->range, TS_MOST_BANDS, TS_RANK_BY_SIZE)
                    : NULL;
  guint n_censuses = stack != NULL ? stack->censuses.end - stack->censuses.first : 0;
  TsRange range;

  if (n_censuses < 2)
    return;
  range = (TsRange){ stack->heap->censuses[stack->censuses.first].time,
                     stack->heap->censuses[stack->censuses.end - 1].time };
  for (guint stride = (n_censuses - 1) / MOST_CENSUSES + 1;
       stride < n_censuses && ts_range_length (range) > 0; stride *= 2)
    if (try_stride (stack, stride, range, section->out, ts_section_room (section)))
      return;
}
