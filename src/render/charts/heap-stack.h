/* The layers of a heap profile, ready to draw: with colours, and an index of the fullest census in
 * any range. It is made on a worker, and is then immutable. */
#pragma once

#include "analysis/scope/scope.h"
#include "profile/heap-layers.h"
#include "render/timeline/shared-scales.h"

#define TS_USUAL_BANDS 10
#define TS_MOST_BANDS 24 /* as many as there are colours */

typedef struct
{
  const TsHeap *heap;
  TsHeapLayers *layers;
  TsColour colours[TS_MOST_BANDS + 1]; /* by layer. Neighbours differ in lightness. */
  guint32 in_range; /* a bit for each layer that has bytes in the scope's range */
  TsSnapshot *snapshot;
  /*< private >*/
  guint *fullest; /* a binary tree over the censuses, with its leaves last */
} TsHeapStack;

/* Makes layers for the @max_bands that are largest in the scope's range. Returns NULL if
 * cancelled. */
TsHeapStack *ts_heap_stack_new (const TsScope *scope, guint max_bands, GCancellable *cancellable);
TsHeapStack *ts_heap_stack_ref (const TsHeapStack *stack);
void ts_heap_stack_unref (TsHeapStack *stack);

/* Recolours a shallow @copy, so that a colour means one band in both runs. */
void ts_heap_stack_share_colours (TsHeapStack *copy, TsSharedScales *scales);

/* Returns the census with the most bytes in @range, which is not empty, in logarithmic time. */
guint ts_heap_stack_fullest (const TsHeapStack *stack, TsCensusRange range);

/* The layer that @band has to itself, or -1. */
int ts_heap_stack_find (const TsHeapStack *stack, guint band);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsHeapStack, ts_heap_stack_unref)
