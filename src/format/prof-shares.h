/* `+RTS -p` prints shares to a tenth of a percent, and no counts. Taken as they stand, a thousand
 * stacks of 0.04% would vanish. This finds counts that agree with all the shares of the file: each
 * stack's own, its inherited one, and that of its cost centre in the summary. */
#pragma once

#include "format/prof.h"

/* Percentages, by TS_PROF_TICKS and TS_PROF_BYTES. */
typedef struct
{
  float own[2];
  float inherited[2];
} TsProfShares;

/* Sets that @cost of each stack. @of_stacks has shares for each of them. @of_centres has them for
 * the first centres, which the summary lists. FALSE if they cannot add up to the total; each stack
 * then gets just its own share. */
gboolean ts_prof_estimate (TsProf *prof, TsProfCost cost, const GArray *of_stacks,
                           const GArray *of_centres);
