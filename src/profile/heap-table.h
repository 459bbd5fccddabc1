/* The bands of a heap profile as tables. */
#pragma once

#include "analysis/scope/scope.h"
#include "analysis/table/table.h"
#include "profile/heap-bands.h"

enum
{
  TS_BAND_COLUMN_NAME, /* ts_heap_find_band () leads from it to the band */
  TS_BAND_COLUMN_PEAK,
  TS_BAND_COLUMN_PEAK_TIME,
  TS_BAND_COLUMN_GROWTH,
  TS_BAND_COLUMN_LOCATION,
  TS_BAND_COLUMN_LABEL,
  TS_BAND_COLUMN_RATE,
  TS_N_BAND_COLUMNS
};

/* Each has a column "name". */
typedef enum
{
  TS_LIST_BANDS,    /* those that hold anything in the range, by peak */
  TS_LIST_CHANGES,  /* those in the range's first or last census, by growth */
  TS_LIST_CENSUSES, /* each band of each census, by time */
} TsHeapListing;

/* For workers; NULL if cancelled. */
TsTable *ts_heap_table_new (const TsHeapBands *bands, TsRange range, TsHeapListing listing,
                            GCancellable *cancellable);

/* As ts_heap_bands_new (), but it fails if the scope has no census, or the bands no such groups.
 * The heap belongs to no capability or thread, so the scope's filter does not apply. */
TsHeapBands *ts_heap_bands_choose (const TsScope *scope, const TsBandChoice *choice,
                                   GCancellable *cancellable, GError **error);

/* Fails unless the range of @scope holds a heap census. */
gboolean ts_check_censuses (const TsScope *scope, GCancellable *cancellable, GError **error);
