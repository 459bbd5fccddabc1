/* The layers of a heap profile, ready to draw: with colours, and an index of the fullest census in
 * any range. It is made on a worker, and is then immutable. */
#pragma once

#include "profile/heap-bands.h"
#include "profile/heap-layers.h"
#include "render/timeline/shared-scales.h"

#define TS_USUAL_BANDS 10
#define TS_MOST_BANDS 24                   /* as many as there are colours */
#define TS_MOST_LAYERS (TS_MOST_BANDS + 2) /* with "other", and a band that is marked */

typedef struct
{
  const TsHeap *heap;
  TsHeapLayers *layers;
  TsColour colours[TS_MOST_BANDS + 1]; /* by layer. Neighbours differ in lightness. */
  TsCensusRange censuses;              /* of its range */
  guint32 in_range;                    /* a bit for each layer that has bytes in those */
  TsHeapBands *bands;                  /* owns the heap */
  /*< private >*/
  guint *fullest; /* a binary tree over the censuses, with its leaves last */
} TsHeapStack;

/* As ts_heap_layers_new (). */
TsHeapStack *ts_heap_stack_new (const TsHeapBands *bands, TsRange range, guint max_bands,
                                TsBandRanking ranking);
TsHeapStack *ts_heap_stack_ref (const TsHeapStack *stack);
void ts_heap_stack_unref (TsHeapStack *stack);

/* Recolours a shallow @copy, so that a colour means one band in both runs. */
void ts_heap_stack_share_colours (TsHeapStack *copy, TsSharedScales *scales);

/* Returns the census with the most bytes in @range, which is not empty, in logarithmic time. */
guint ts_heap_stack_fullest (const TsHeapStack *stack, TsCensusRange range);

/* The layer that @band has to itself, or -1. */
int ts_heap_stack_find (const TsHeapStack *stack, guint band);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsHeapStack, ts_heap_stack_unref)
