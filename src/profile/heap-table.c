#include "profile/heap-table.h"

#include <glib/gi18n-lib.h>
#include <threadscope/error.h>

#include "analysis/table/spec.h"
#include "analysis/table/table-order.h"
#include "profile/heap-growth.h"

static const TsColumnSpec columns[TS_N_BAND_COLUMNS] = {
  { "name", N_ ("Band"), TS_UNIT_TEXT, N_ ("Its name, which no other band has") },
  { "peak_bytes", N_ ("Peak"), TS_UNIT_BYTES, N_ ("Its largest size in the range") },
  { "peak_time_ns", N_ ("Peak at"), TS_UNIT_TIME, N_ ("The first census that found it so large") },
  { "growth_bytes", N_ ("Growth"), TS_UNIT_BYTES,
    N_ ("Its size at the range’s last census, less that at the first") },
  { "location", N_ ("Location"), TS_UNIT_TEXT, N_ ("Its place in the source, with -hc and -hi") },
  { "label", N_ ("In the log"), TS_UNIT_TEXT, N_ ("What the log calls it, if that differs") },
  { "bytes_per_minute", N_ ("Per minute"), TS_UNIT_BYTES,
    N_ ("How fast it grows, if it does so steadily all through the range") },
};

static const TsColumnSpec change_columns[] = {
  { "name", N_ ("Band"), TS_UNIT_TEXT, N_ ("Its name, which no other band has") },
  { "before_bytes", N_ ("Before"), TS_UNIT_BYTES, N_ ("Its size at the range’s first census") },
  { "after_bytes", N_ ("After"), TS_UNIT_BYTES, N_ ("Its size at the range’s last census") },
  { "growth_bytes", N_ ("Growth"), TS_UNIT_BYTES, N_ ("The difference") },
  { "location", N_ ("Location"), TS_UNIT_TEXT, N_ ("Its place in the source, with -hc and -hi") },
};

static const TsColumnSpec census_columns[] = {
  { "time_ns", N_ ("Census"), TS_UNIT_TIME, N_ ("When the census was taken") },
  { "name", N_ ("Band"), TS_UNIT_TEXT, N_ ("A band. One that is empty at a census has no row") },
  { "bytes", N_ ("Size"), TS_UNIT_BYTES, N_ ("What it held then") },
};

static TsCell
location_cell (const TsHeapBand *band)
{
  return ts_cell_text (ts_text (*band->location != '\0' ? band->location : NULL));
}

static void
add_band (TsTable *table, const TsHeap *heap, const TsHeapBand *band, TsCensusRange within)
{
  TsBandFigures figures = ts_heap_band_figures (band, within);
  double rate;

  if (figures.peak == 0)
    return;
  rate = ts_heap_band_bytes_per_minute (heap, band, within);
  ts_table_add_row (
      table,
      (const TsCell[TS_N_BAND_COLUMNS]){
          ts_cell_text (ts_text (band->name)),
          ts_cell_integer (figures.peak),
          ts_cell_integer (heap->censuses[figures.peak_census].time),
          ts_cell_integer (figures.growth),
          location_cell (band),
          ts_cell_text (ts_text (g_str_equal (band->label, band->name) ? NULL : band->label)),
          ts_cell_integer (rate > 0 ? (gint64) MIN (rate + 0.5, 0x1p62) : TS_NULL),
      });
}

static void
add_change (TsTable *table, const TsHeap *heap, const TsHeapBand *band, TsCensusRange within)
{
  gint64 before = ts_heap_band_bytes_at (band, within.first);
  gint64 after = ts_heap_band_bytes_at (band, within.end - 1);

  if (before > 0 || after > 0)
    ts_table_add_row (table,
                      (const TsCell[]){ ts_cell_text (ts_text (band->name)),
                                        ts_cell_integer (before), ts_cell_integer (after),
                                        ts_cell_integer (after - before), location_cell (band) });
}

static void
add_samples (TsTable *table, const TsHeap *heap, const TsHeapBand *band, TsCensusRange within)
{
  guint end = ts_heap_band_count_before (band, within.end);

  for (guint i = ts_heap_band_count_before (band, within.first); i < end; i++)
    ts_table_add_row (table,
                      (const TsCell[]){ ts_cell_integer (heap->censuses[band->censuses[i]].time),
                                        ts_cell_text (ts_text (band->name)),
                                        ts_cell_integer (band->bytes[i]) });
}

static const struct
{
  const TsColumnSpec *columns;
  guint n_columns;
  const char *order;
  void (*add) (TsTable *table, const TsHeap *heap, const TsHeapBand *band, TsCensusRange within);
} listings[] = {
  [TS_LIST_BANDS] = { TS_COLUMNS (columns), "peak_bytes", add_band },
  [TS_LIST_CHANGES] = { TS_COLUMNS (change_columns), "growth_bytes", add_change },
  [TS_LIST_CENSUSES] = { TS_COLUMNS (census_columns), "time_ns", add_samples },
};

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp ((*(const TsHeapBand *const *) a)->name, (*(const TsHeapBand *const *) b)->name);
}

TsTable *
ts_heap_table_new (const TsHeapBands *bands, TsRange range, TsHeapListing listing,
                   GCancellable *cancellable)
{
  const TsHeap *heap = &bands->heap;
  TsCensusRange within = ts_heap_censuses_in (heap, range);
  g_autoptr (TsTable) table = ts_table_new (listings[listing].columns, listings[listing].n_columns);
  g_autoptr (GPtrArray) by_name = g_ptr_array_sized_new (heap->n_bands);

  ts_table_borrow_text (table, ts_heap_bands_ref (bands), (GDestroyNotify) ts_heap_bands_unref);
  /* Equal rows go by name, so that their order does not depend on the rest of the log. */
  for (guint i = 0; i < heap->n_bands; i++)
    g_ptr_array_add (by_name, (gpointer) &heap->bands[i]);
  g_ptr_array_sort (by_name, compare_names);
  for (guint i = 0; i < heap->n_bands && within.first < within.end; i++)
    {
      if (g_cancellable_is_cancelled (cancellable))
        return NULL;
      listings[listing].add (table, heap, by_name->pdata[i], within);
    }
  return ts_table_arrange (table, listings[listing].order, 0, cancellable, NULL);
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

TsHeapBands *
ts_heap_bands_choose (const TsScope *scope, const TsBandChoice *choice, GCancellable *cancellable,
                      GError **error)
{
  return ts_check_censuses (scope, cancellable, error)
                 && ts_band_grouping_check (choice->grouping, ts_heap (scope->snapshot, NULL),
                                            error)
             ? ts_heap_bands_new (scope->snapshot, choice, cancellable)
             : NULL;
}

static TsTable *
build (const TsScope *scope, const char *grouping, TsHeapListing listing, GCancellable *cancellable,
       GError **error)
{
  TsBandChoice choice = { 0 };
  g_autoptr (TsHeapBands) bands = ts_band_grouping_parse (grouping, &choice.grouping, error)
                                      ? ts_heap_bands_choose (scope, &choice, cancellable, error)
                                      : NULL;

  return bands != NULL ? ts_heap_table_new (bands, scope->range, listing, cancellable) : NULL;
}

TS_TABLE_BUILDER (build_bands)
{
  return build (scope, options->argument, TS_LIST_BANDS, cancellable, error);
}

TS_TABLE_BUILDER (build_changes)
{
  return build (scope, options->argument, TS_LIST_CHANGES, cancellable, error);
}

TS_TABLE_BUILDER (build_censuses)
{
  return build (scope, options->argument, TS_LIST_CENSUSES, cancellable, error);
}

static gboolean
check_grouping (const char *argument, GError **error)
{
  return ts_band_grouping_parse (argument, &(TsBandGrouping){ 0 }, error);
}

static const TsParameter grouping_parameter = {
  "group-by", N_ ("WHAT"), N_ ("Add up the bands by module, type or kind of closure"),
  .check = check_grouping
};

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
  .parameter = &grouping_parameter,
  .needs = TS_NEEDS_HEAP_PROFILE,
  .ignores_filter = TRUE,
  .command = "heap",
  .comparison = { "bands", N_ ("Heap bands"), { "name" }, { "peak_bytes" }, have_like_censuses },
  .report_heading = N_ ("Heap profile"),
  .report_track = "heap-profile",
  .build = build_bands,
};

const TsTableSpec ts_heap_changes_table = {
  .name = "heap-changes",
  .summary = N_ ("The first census of a range against its last, by band"),
  TS_COLUMNS (change_columns),
  .parameter = &grouping_parameter,
  .needs = TS_NEEDS_HEAP_PROFILE,
  .ignores_filter = TRUE,
  .command = "heap --changes",
  .build = build_changes,
};

const TsTableSpec ts_heap_censuses_table = {
  .name = "heap-censuses",
  .summary = N_ ("The size of each band at each census"),
  TS_COLUMNS (census_columns),
  .parameter = &grouping_parameter,
  .needs = TS_NEEDS_HEAP_PROFILE,
  .ignores_filter = TRUE,
  .command = "heap --censuses",
  .build = build_censuses,
};
