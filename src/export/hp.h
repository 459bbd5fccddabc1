/* A heap profile in the text format that the runtime writes and hp2ps reads. */
#pragma once

#include "base/output.h"
#include "profile/heap-bands.h"

/* The censuses in @range, at the log's times. Closing @output reports any failure. */
void ts_write_hp (const TsHeapBands *bands, TsRange range, TsOutput *output);
