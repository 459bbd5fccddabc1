/* The program's spans: nested under their threads, or as latency against time if they are many. */
#pragma once

#include "render/tracks/track-list.h"

void ts_span_track_register (TsTrackList *list, const TsScope *scope);

/* While the Spans track of @list is shown, a thread that has a row of its own has its spans at the
 * foot of that. This draws them, asks for the room, and returns what is left of @box. */
TsBox ts_span_track_build_under (const TsTrackList *list, TsTrack *thread_track, TsFrame *frame,
                                 TsBox box, TsScene *scene);

/* Returns whether the point is on one of those spans. */
gboolean ts_span_track_hit_under (const TsTrackList *list, const TsTrack *thread_track,
                                  const TsView *view, TsBox box, double x, double y, TsHit *hit);
