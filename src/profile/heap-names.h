/* Names for the bands of a heap profile. */
#pragma once

#include "profile/heap.h"

/* Each band comes with a label or else a stack, and leaves with all its strings and a stack. */
void ts_heap_name_bands (TsHeap *heap, const TsSnapshot *snapshot);
