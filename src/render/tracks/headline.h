/* The headline: how many capabilities the program used, over a bar of the account and its legend,
 * which is also that of Activity and the capabilities' rows. */
#pragma once

#include "base/units.h"
#include "render/timeline/track.h"

/* 0 if the log has no scheduler events. @width includes the gutter. */
double ts_headline_height (const TsView *view, double width);

/* For an image: just the height that the whole legend needs. */
double ts_headline_exact_height (const TsView *view, TsRange selection, double width);

/* It describes @selection, or else the time in view. */
void ts_headline_build (const TsView *view, TsRange selection, TsBox box, TsScene *scene);
void ts_headline_hit (const TsView *view, TsRange selection, TsHit *hit);

/* "Used 1.2 of 4 capabilities in the whole run of 821 ms" */
char *ts_headline_describe (const TsView *view, TsRange selection);
