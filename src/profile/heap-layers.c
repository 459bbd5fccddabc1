#include "profile/heap-layers.h"

#include <glib/gi18n-lib.h>

#include "base/order.h"

static int
compare_sums (gconstpointer a, gconstpointer b, gpointer sums)
{
  double first = ((const double *) sums)[*(const guint *) a];
  double second = ((const double *) sums)[*(const guint *) b];

  return TS_COMPARE (second, first);
}

static int
compare_numbers (gconstpointer a, gconstpointer b)
{
  return TS_COMPARE (*(const guint *) a, *(const guint *) b);
}

static GArray *
choose_bands (const TsHeap *heap, TsCensusRange within, guint max_bands)
{
  GArray *bands = g_array_sized_new (FALSE, FALSE, sizeof (guint), heap->n_bands);
  g_autofree double *sums = g_new (double, heap->n_bands);
  const guint other = TS_OTHER_BANDS;

  for (guint i = 0; i < heap->n_bands; i++)
    {
      sums[i] = ts_heap_band_figures (&heap->bands[i], within).sum;
      g_array_append_val (bands, i);
    }
  if (heap->n_bands <= max_bands)
    return bands;
  g_array_sort_with_data (bands, compare_sums, sums);
  g_array_set_size (bands, max_bands);
  g_array_sort (bands, compare_numbers);
  return g_array_append_val (bands, other);
}

TsHeapLayers *
ts_heap_layers_new (const TsHeap *heap, TsRange range, guint max_bands)
{
  g_autoptr (GArray) bands = choose_bands (heap, ts_heap_censuses_in (heap, range), max_bands);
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
