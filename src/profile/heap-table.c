#include "profile/heap-table.h"

#include <glib/gi18n-lib.h>
#include <threadscope/error.h>

#include "analysis/table/spec.h"
#include "analysis/table/table-order.h"

static const TsColumnSpec columns[TS_N_BAND_COLUMNS] = {
  { "name", N_ ("Band"), TS_UNIT_TEXT, N_ ("Its name, which no other band has") },
  { "peak_bytes", N_ ("Peak"), TS_UNIT_BYTES, N_ ("Its largest size in the range") },
  { "peak_time_ns", N_ ("Peak at"), TS_UNIT_TIME, N_ ("The first census that found it so large") },
  { "growth_bytes", N_ ("Growth"), TS_UNIT_BYTES,
    N_ ("Its size at the range’s last census, less that at the first") },
  { "location", N_ ("Location"), TS_UNIT_TEXT, N_ ("Its place in the source, with -hc and -hi") },
  { "label", N_ ("In the log"), TS_UNIT_TEXT, N_ ("What the log calls it, if that differs") },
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

gboolean
ts_check_censuses (const TsScope *scope, GCancellable *cancellable, GError **error)
{
  const TsHeap *heap = ts_heap (scope->snapshot, cancellable);
  TsCensusRange span;

  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return FALSE;
  if (heap->n_censuses == 0)
    return ts_need_fail (TS_NEEDS_HEAP_PROFILE, error);
  span = ts_heap_censuses_in (heap, scope->range);
  if (span.first == span.end)
    g_set_error (
        error, TS_ERROR, TS_ERROR_NOT_RECORDED,
        _ ("The range holds no heap census; the nearest is at %s"),
        ts_format_time (heap->censuses[ts_heap_nearest_census (heap, scope->range.start)].time)
            .text);
  return span.first < span.end;
}

TS_TABLE_BUILDER (build_bands)
{
  g_autoptr (TsTable) table = ts_check_censuses (scope, cancellable, error)
                                  ? ts_heap_table_new (scope, NULL, cancellable)
                                  : NULL;

  /* Bands with equal peaks go by name, so that their order does not depend on the rest of the log.
   */
  return table != NULL ? ts_table_arrange (table, "name", 0, cancellable, error) : NULL;
}

/* A band that a census of the same kind does not list holds nothing. */
static gboolean
have_like_censuses (const TsScope *before, const TsScope *after, GCancellable *cancellable)
{
  return ts_check_censuses (before, cancellable, NULL)
         && ts_check_censuses (after, cancellable, NULL)
         && ts_heap (before->snapshot, NULL)->breakdown
                == ts_heap (after->snapshot, NULL)->breakdown;
}

const TsTableSpec ts_heap_table = {
  .name = "heap",
  .summary = N_ ("The bands of a heap profile, with their peaks and their growth"),
  TS_COLUMNS (columns),
  .order = "peak_bytes",
  .needs = TS_NEEDS_HEAP_PROFILE,
  .ignores_filter = TRUE,
  .command = "heap",
  .comparison = { "bands", N_ ("Heap bands"), { "name" }, { "peak_bytes" }, have_like_censuses },
  .report_heading = N_ ("Heap profile"),
  .report_track = "heap-profile",
  .build = build_bands,
};
