/* The one program that a server runs. Signals that are sent to us are passed on to it. */
#pragma once

#include "live/recording.h"

GSubprocess *ts_child_start (const TsRecording *recording, GError **error);
gboolean ts_child_is_running (void);

/* Runs the main context until the program has begun its log, or evidently will not. */
void ts_child_wait_for_log (const TsRecording *recording);

/* For a program that has ended: its exit status, unless we die of the same signal. */
int ts_child_mirror_end (GSubprocess *child);
