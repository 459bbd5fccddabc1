/* Wake-ups and migrations, as arrows between rows. An arrow appears once it has room around it.
 * Those of the selected thread, or of a thread with a row, need much less. */
#pragma once

#include "render/tracks/row-layout.h"

/* As for ts_row_layout_build (). */
void ts_arrows_build (const TsRowLayout *layout, const TsFrame *frame, TsBox box, double scroll,
                      TsScene *scene);
