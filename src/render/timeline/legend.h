/* Lays out the entries of a legend like words in a paragraph. */
#pragma once

#include "render/timeline/track.h"

#define TS_LEGEND_LEADING 4 /* the pixels between two lines */

double ts_legend_entry_width (const TsLegendEntry *entry, TsFonts *fonts);

/* Draws one entry in the top line of @box. */
void ts_legend_build_entry (const TsLegendEntry *entry, TsFonts *fonts, TsColour text, TsBox box,
                            TsScene *scene);

/* Fills @box line by line with as many of @legend (TsLegendEntry) as fit. Returns the height that
 * all of them would take. @scene may be NULL, only to measure. */
double ts_legend_build (const GArray *legend, TsFonts *fonts, TsColour text, TsBox box,
                        TsScene *scene);
