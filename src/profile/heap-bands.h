/* The bands of a heap profile as a user has grouped and chosen them. The result is a TsHeap again,
 * so tables, graphs and files need no case of their own for it. It is immutable. */
#pragma once

#include "profile/heap.h"

typedef enum
{
  TS_GROUP_BY_BAND,
  TS_GROUP_BY_MODULE,
  TS_GROUP_BY_TYPE,
  TS_GROUP_BY_KIND,
} TsBandGrouping;

/* All zero is every band of the log. */
typedef struct
{
  TsBandGrouping grouping;
  /* Keeps the bands that have this, or one of its parts between "|", in their name, group, label,
   * module or location, in any case. */
  const char *search;
  /* Each leaves out the band or group of that name, or if there is none, all that it finds as a
   * search. NULL ends the list. */
  const char *const *hidden;
} TsBandChoice;

typedef struct
{
  /* A band that is left out has no samples and is in no total. It keeps its number, and so its
   * colour. */
  TsHeap heap;
  TsSnapshot *snapshot;
  /*< private >*/
  GPtrArray *arrays;
} TsHeapBands;

/* For workers; NULL if cancelled. @choice may be NULL. A choice costs the samples of the log. */
TsHeapBands *ts_heap_bands_new (const TsSnapshot *snapshot, const TsBandChoice *choice,
                                GCancellable *cancellable);
TsHeapBands *ts_heap_bands_ref (const TsHeapBands *bands);
void ts_heap_bands_unref (TsHeapBands *bands);

/* "band", "module", "type" or "kind". NULL is the first, and any other TS_ERROR_BAD_VALUE. */
gboolean ts_band_grouping_parse (const char *name, TsBandGrouping *grouping, GError **error);

/* Fails, and names the profiles that would do, if no band of @heap belongs to such a group. */
gboolean ts_band_grouping_check (TsBandGrouping grouping, const TsHeap *heap, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsHeapBands, ts_heap_bands_unref)
