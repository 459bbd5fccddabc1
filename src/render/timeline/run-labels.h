/* Names the threads on a capability's row. Runs of one thread that follow each other closely share
 * a label. Only pages that are wide on screen are read, so the cost follows the pixels. */
#pragma once

#include "render/timeline/frame.h"

/* @colours has the row's colour in each column. */
void ts_run_labels_build (const TsFrame *frame, const TsLane *lane, const TsColour *colours,
                          TsBox box, TsScene *scene);
