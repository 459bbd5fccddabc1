/* The sparks of a log that was recorded with +RTS -lf: a line for each capability, with a box for
 * each spark and an arrow for each steal. */
#pragma once

#include "render/tracks/track-list.h"

/* Builds what this track and the spark graphs peek at. For workers; FALSE if cancelled. */
gboolean ts_spark_tracks_prepare (const TsSnapshot *snapshot, GCancellable *cancellable);

void ts_spark_track_register (TsTrackList *list, const TsScope *scope);
