/* record --perf */
#pragma once

#include "live/recording.h"

/* Runs the program with perf recording @events, or NULL for the default, and then ends this process
 * as the program ended. It returns only if the two could not start. */
void ts_record_under_perf (const TsRecording *recording, const char *events, GError **error);
