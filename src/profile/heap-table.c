#include "profile/heap-table.h"

#include <glib/gi18n-lib.h>

static const TsColumnSpec columns[TS_N_BAND_COLUMNS] = {
  { "name", N_ ("Band"), TS_UNIT_TEXT },
  { "peak_bytes", N_ ("Peak"), TS_UNIT_BYTES },
  { "peak_time_ns", N_ ("Peak at"), TS_UNIT_TIME },
  { "growth_bytes", N_ ("Growth"), TS_UNIT_BYTES },
  { "location", N_ ("Location"), TS_UNIT_TEXT },
  { "label", N_ ("In the log"), TS_UNIT_TEXT },
};

static gboolean
band_has (const TsHeapBand *band, const char *folded)
{
  g_autofree char *all =
      g_strjoin ("\n", band->name, band->label, band->module, band->location, NULL);
  g_autofree char *text = ts_text_fold_case (ts_text (all));

  return strstr (text, folded) != NULL;
}

static void
add_row (TsTable *table, const TsHeap *heap, const TsHeapBand *band, TsBandFigures figures)
{
  ts_table_add_row (
      table,
      (const TsCell[TS_N_BAND_COLUMNS]){
          ts_cell_text (ts_text (band->name)),
          ts_cell_integer (figures.peak),
          ts_cell_integer (heap->censuses[figures.peak_census].time),
          ts_cell_integer (figures.growth),
          ts_cell_text (ts_text (*band->location != '\0' ? band->location : NULL)),
          ts_cell_text (ts_text (g_str_equal (band->label, band->name) ? NULL : band->label)),
      });
}

TsTable *
ts_heap_table_new (const TsScope *scope, const char *search, GCancellable *cancellable)
{
  const TsHeap *heap = ts_heap (scope->snapshot, cancellable);
  g_autofree char *folded = ts_text_fold_case (ts_text (search != NULL ? search : ""));
  g_autoptr (TsTable) table = ts_table_new (columns, TS_N_BAND_COLUMNS);
  TsCensusRange within;

  if (heap == NULL)
    return NULL;
  g_strstrip (folded);
  within = ts_heap_censuses_in (heap, scope->range);
  ts_table_borrow_text (table, ts_snapshot_ref (scope->snapshot),
                        (GDestroyNotify) ts_snapshot_unref);
  for (guint i = 0; i < heap->n_bands; i++)
    {
      const TsHeapBand *band = &heap->bands[i];
      TsBandFigures figures = ts_heap_band_figures (band, within);

      if (g_cancellable_is_cancelled (cancellable))
        return NULL;
      if (figures.peak > 0 && (*folded == '\0' || band_has (band, folded)))
        add_row (table, heap, band, figures);
    }
  return g_steal_pointer (&table);
}
