/* Has perf record a program that the Record dialog has launched. */
#pragma once

#include "live/recording.h"

/* Lets the waiting @program run once perf has attached, and finishes when both have ended. If perf
 * cannot start, the program never runs. Cancelling only disowns the result. */
void ts_record_perf_async (const TsRecording *recording, GSubprocess *program,
                           GCancellable *cancellable, GAsyncReadyCallback callback, gpointer data);
gboolean ts_record_perf_finish (GAsyncResult *result, GError **error);
