/* Marks where the view's matches are. Without matches these do nothing. */
#pragma once

#include "render/timeline/frame.h"

/* Those of every lane, along the bottom of @box. */
void ts_match_marks_build_strip (const TsFrame *frame, TsBox box, TsScene *scene);

/* Those of one capability, over its row. TS_NO_CAP has none. */
void ts_match_marks_build_row (const TsFrame *frame, guint cap, TsBox box, TsScene *scene);
