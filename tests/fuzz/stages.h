/* What comes after loading: every table, export and drawing, by number. */
#pragma once

#include "index/snapshot.h"

guint ts_count_stages (void);

/* How many times slower than most @stage is. */
guint ts_stage_cost (guint stage);

/* The lowest bit of @variant narrows the range. The others choose a track, a format or the like. */
void ts_run_stage (const TsSnapshot *snapshot, guint stage, guint variant);
