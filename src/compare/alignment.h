/* The markers at which two runs can be lined up. */
#pragma once

#include <gio/gio.h>

#include "index/snapshot.h"

#define TS_MAX_ALIGNMENTS 100

typedef struct
{
  char *marker;  /* one line of UTF-8 */
  TsTime offset; /* how much later it first comes in the second run */
} TsAlignment;

/* The earliest markers (TsAlignment) of @first that @second has too. For workers. */
GArray *ts_alignments_new (const TsSnapshot *first, const TsSnapshot *second,
                           GCancellable *cancellable);
