/* Lays out the entries of a legend like words in a paragraph. */
#pragma once

#include "render/timeline/track.h"

/* Fills @box line by line with as many of @legend (TsLegendEntry) as fit. Returns the height that
 * all of them would take. @scene may be NULL, only to measure. */
double ts_legend_build (const GArray *legend, TsFonts *fonts, TsColour text, TsBox box,
                        TsScene *scene);
