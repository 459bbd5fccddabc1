/* The bands of a heap profile as a table. */
#pragma once

#include "analysis/scope/scope.h"
#include "analysis/table/table.h"
#include "profile/heap.h"

enum
{
  TS_BAND_COLUMN_NAME, /* ts_heap_find_band () leads from it to the band */
  TS_BAND_COLUMN_PEAK,
  TS_BAND_COLUMN_PEAK_TIME,
  TS_BAND_COLUMN_GROWTH,
  TS_BAND_COLUMN_LOCATION,
  TS_BAND_COLUMN_LABEL,
  TS_N_BAND_COLUMNS
};

/* A row for each band that holds anything in the scope's range, in the order of their numbers. The
 * heap belongs to no capability or thread, so the filter does not apply. @search, which may be
 * NULL, keeps those that have it in their name, label, module or location, in any case. For
 * workers; NULL if cancelled. */
TsTable *ts_heap_table_new (const TsScope *scope, const char *search, GCancellable *cancellable);

/* Fails unless the range of @scope holds a heap census. */
gboolean ts_check_censuses (const TsScope *scope, GCancellable *cancellable, GError **error);
