#include "profile/heap-layers.h"

#include <glib/gi18n-lib.h>

#include "base/order.h"
#include "profile/heap-growth.h"

static int
compare_scores (gconstpointer a, gconstpointer b, gpointer scores)
{
  double first = ((const double *) scores)[*(const guint *) a];
  double second = ((const double *) scores)[*(const guint *) b];

  return TS_COMPARE (second, first);
}

static int
compare_numbers (gconstpointer a, gconstpointer b)
{
  return TS_COMPARE (*(const guint *) a, *(const guint *) b);
}

static double
find_variance (const TsHeapBand *band, TsCensusRange within, double sum)
{
  guint end = ts_heap_band_count_before (band, within.end);
  double n = MAX (within.end - within.first, 1);
  double squares = 0;

  for (guint i = ts_heap_band_count_before (band, within.first); i < end; i++)
    squares += (double) band->bytes[i] * (double) band->bytes[i];
  return squares / n - sum / n * sum / n;
}

static double
find_score (const TsHeap *heap, const TsHeapBand *band, TsCensusRange within, TsBandRanking ranking)
{
  TsBandFigures figures;

  if (ranking == TS_RANK_BY_GROWTH)
    return ts_heap_band_bytes_per_minute (heap, band, within);
  figures = ts_heap_band_figures (band, within);
  return ranking == TS_RANK_BY_SIZE     ? figures.sum
         : ranking == TS_RANK_BY_CHANGE ? (double) ABS (figures.growth)
                                        : find_variance (band, within, figures.sum);
}

static GArray *
choose_bands (const TsHeap *heap, TsCensusRange within, guint max_bands, TsBandRanking ranking)
{
  GArray *bands = g_array_sized_new (FALSE, FALSE, sizeof (guint), heap->n_bands);
  g_autofree double *scores = g_new (double, heap->n_bands);
  const guint other = TS_OTHER_BANDS;
  guint n_present = 0;

  for (guint i = 0; i < heap->n_bands; i++)
    if (heap->bands[i].n_samples > 0)
      {
        n_present++;
        scores[i] = find_score (heap, &heap->bands[i], within, ranking);
        if (ranking != TS_RANK_BY_GROWTH || scores[i] > 0)
          g_array_append_val (bands, i);
      }
  g_array_sort_with_data (bands, compare_scores, scores);
  g_array_set_size (bands, MIN (bands->len, max_bands));
  g_array_sort (bands, compare_numbers);
  return bands->len < n_present ? g_array_append_val (bands, other) : bands;
}

TsHeapLayers *
ts_heap_layers_new (const TsHeap *heap, TsRange range, guint max_bands, TsBandRanking ranking)
{
  g_autoptr (GArray) bands =
      choose_bands (heap, ts_heap_censuses_in (heap, range), max_bands, ranking);
  TsHeapLayers *layers = g_new (TsHeapLayers, 1);
  gsize n = bands->len;

  /* One spare element is allocated, so that the pointer is valid even without any band. */
  *layers = (TsHeapLayers){ heap, n, g_memdup2 (bands->data, n * sizeof (guint)),
                            g_new0 (gint64, n * heap->n_censuses + 1) };
  for (gsize layer = 0; layer < n && layers->bands[layer] != TS_OTHER_BANDS; layer++)
    {
      const TsHeapBand *band = &heap->bands[layers->bands[layer]];

      for (guint i = 0; i < band->n_samples; i++)
        layers->tops[band->censuses[i] * n + layer] = band->bytes[i];
    }
  for (guint census = 0; census < heap->n_censuses && n > 0; census++)
    {
      gint64 *tops = layers->tops + census * n;

      for (gsize layer = 1; layer + 1 < n; layer++)
        tops[layer] += tops[layer - 1];
      tops[n - 1] = heap->censuses[census].bytes;
    }
  return layers;
}

void
ts_heap_layers_free (TsHeapLayers *layers)
{
  g_free (layers->bands);
  g_free (layers->tops);
  g_free (layers);
}

const char *
ts_heap_layers_name (const TsHeapLayers *layers, guint layer)
{
  guint band = layers->bands[layer];

  return band == TS_OTHER_BANDS ? _ ("other") : layers->heap->bands[band].name;
}
