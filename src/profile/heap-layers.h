/* What a stacked graph draws: the first bands of a range by some ranking, and one layer for all the
 * others. */
#pragma once

#include "profile/heap.h"

#define TS_OTHER_BANDS G_MAXUINT

typedef enum
{
  TS_RANK_BY_SIZE,      /* the sum over the range */
  TS_RANK_BY_GROWTH,    /* the rate of steady growth; no other band gets a layer */
  TS_RANK_BY_CHANGE,    /* from the first census to the last, up or down */
  TS_RANK_BY_VARIATION, /* the standard deviation */
} TsBandRanking;

/* Layers go from the bottom up in the order of their bands' numbers, so two bands never swap places
 * when the range changes. They cover every census of the log. */
typedef struct
{
  const TsHeap *heap; /* borrowed */
  guint n_layers;
  guint *bands; /* by layer. The last is TS_OTHER_BANDS if any band is left out */
  gint64 *tops; /* by census, then layer: the bytes of a layer and all below it */
} TsHeapLayers;

/* Chooses up to @max_bands by their @ranking in @range; those that are absent from it rank as in
 * the whole run. It costs the samples in the range. */
TsHeapLayers *ts_heap_layers_new (const TsHeap *heap, TsRange range, guint max_bands,
                                  TsBandRanking ranking);
void ts_heap_layers_free (TsHeapLayers *layers);

static inline const gint64 *
ts_heap_layers_tops (const TsHeapLayers *layers, guint census)
{
  return layers->tops + (gsize) census * layers->n_layers;
}

/* Whether any layer is more than "other". */
static inline gboolean
ts_heap_layers_have_bands (const TsHeapLayers *layers)
{
  return layers->n_layers > 0 && layers->bands[0] != TS_OTHER_BANDS;
}

/* The band's, or "other", translated. */
const char *ts_heap_layers_name (const TsHeapLayers *layers, guint layer);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsHeapLayers, ts_heap_layers_free)
