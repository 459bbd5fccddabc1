/* A strip of the whole run, to find one's place by. */
#pragma once

#include "render/timeline/frame.h"

double ts_overview_height (const TsFonts *fonts);

/* @frame spans the whole run; @box is over the tracks' plots. */
void ts_overview_build (TsFrame *frame, TsBox box, TsScene *scene);
