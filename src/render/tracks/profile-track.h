/* Samples on the timeline: a flame chart under each capability, and one for each OS thread that
 * perf sampled. */
#pragma once

#include "render/tracks/track-list.h"

void ts_profile_tracks_register (TsTrackList *list, const TsScope *scope);

/* Whether the log has time samples but no scheduler events, so that activity can only be
 * estimated. */
gboolean ts_activity_is_sampled (const TsSnapshot *snapshot);

/* Computes the activity graph of such a log, as TsGraph.sample does. */
TsTime ts_profile_sample_activity (TsFrame *frame, double *values);
