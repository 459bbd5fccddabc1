/* Numbers the call chains of samples. A frame costs two look-ups in hash tables. */
#pragma once

#include "perf/record.h"
#include "perf/symbols.h"

typedef struct TsChains TsChains;

/* Appends to @chains (TsPerfChain), beginning with the empty one. It borrows all three. */
TsChains *ts_chains_new (TsArena *arena, TsArray *chains, TsSymbols *symbols);
void ts_chains_free (TsChains *chains);

/* The place of the chain of the sample @record. */
guint32 ts_chains_add (TsChains *chains, const TsPerfRecord *record);
