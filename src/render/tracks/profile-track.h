/* Samples on the timeline: a flame chart under each capability, and one for each OS thread that
 * perf sampled. */
#pragma once

#include "render/tracks/track-list.h"

void ts_profile_tracks_register (TsTrackList *list, const TsScope *scope);

/* Whether the samples are all that says what the capabilities did. */
gboolean ts_activity_is_sampled (const TsSnapshot *snapshot);

/* The activity graph of such a log: see TsGraph's sample (). */
TsTime ts_profile_sample_activity (TsFrame *frame, double *values);
