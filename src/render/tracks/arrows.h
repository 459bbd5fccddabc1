/* Wake-ups and migrations, as arrows between rows. They appear once they are few enough to tell
 * apart, and those of the selected thread before the others. */
#pragma once

#include "render/tracks/row-layout.h"

/* As for ts_row_layout_build (). */
void ts_arrows_build (const TsRowLayout *layout, const TsFrame *frame, TsBox box, double scroll,
                      TsScene *scene);
