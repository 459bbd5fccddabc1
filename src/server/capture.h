/* One run of perf on the served program, for one request. It goes to a file without a name, so
 * nothing is left behind however we end. One worker uses it. */
#pragma once

#include <gio/gio.h>

#include "index/snapshot.h"

#define TS_CAPTURE_MAX_MIB 256

typedef struct TsCapture TsCapture;

/* Blocks until perf is recording. Its refusal is a TS_ERROR_NOT_RECORDED with the cause. */
TsCapture *ts_capture_start (GPid program, const char *event, GCancellable *cancellable,
                             GError **error);

/* Ends perf if it still runs. */
void ts_capture_free (TsCapture *capture);

/* Whether it has reached its limit, and is to be stopped. */
gboolean ts_capture_is_full (const TsCapture *capture);

/* Blocks until perf has ended. */
gboolean ts_capture_stop (TsCapture *capture, GCancellable *cancellable, GError **error);

/* What it recorded, beside @log, which may be NULL. */
TsSnapshot *ts_capture_load (const TsCapture *capture, const TsSnapshot *log,
                             GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsCapture, ts_capture_free)
