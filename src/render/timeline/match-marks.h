/* Marks where the search's matches are. Without matches these functions do nothing. */
#pragma once

#include "render/timeline/frame.h"

/* Marks the matches of every lane, along the bottom of @box. */
void ts_match_marks_build_strip (const TsFrame *frame, TsBox box, TsScene *scene);

/* Marks the matches of one capability, over its row. TS_NO_CAP has none. */
void ts_match_marks_build_row (const TsFrame *frame, guint cap, TsBox box, TsScene *scene);
