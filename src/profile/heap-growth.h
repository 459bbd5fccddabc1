/* Which bands of a heap profile leak. A band grows steadily if, after the start of a range, it
 * rises in every part of it, and by more than it wavers. That takes three censuses. Each band costs
 * the same however many there are. */
#pragma once

#include "profile/heap.h"

typedef struct
{
  const TsHeapBand *band;
  double bytes_per_minute;
} TsGrower;

/* Zero unless @band grows steadily @within. */
double ts_heap_band_bytes_per_minute (const TsHeap *heap, const TsHeapBand *band,
                                      TsCensusRange within);

/* A new array of TsGrower: the bands that grow steadily @within, the fastest first. */
GArray *ts_heap_list_growers (const TsHeap *heap, TsCensusRange within);

/* The band of thunks that grows in proportion to @band, and so may be what keeps it alive. Of
 * several it is the fastest that has a place in the source, or else the fastest. NULL if there is
 * none, or if @band is itself thunks or the runtime's. Only -hT and -hi tell thunks apart. */
const TsHeapBand *ts_heap_find_thunk_in_step (const TsHeap *heap, const TsHeapBand *band,
                                              TsCensusRange within);

/* The census @within that has the most bytes of thunks. */
typedef struct
{
  const TsHeapBand *largest; /* of its bands of thunks, over the run; NULL if there are none */
  gint64 bytes;
  TsCensus census;
} TsThunkPeak;

TsThunkPeak ts_heap_find_thunk_peak (const TsHeap *heap, TsCensusRange within);
