/* What the Record dialog asks: the program, and how to record it. The answers are remembered. */
#pragma once

#include <gtk/gtk.h>

#include "live/recording.h"

#define TS_TYPE_RECORD_FORM (ts_record_form_get_type ())
G_DECLARE_FINAL_TYPE (TsRecordForm, ts_record_form, TS, RECORD_FORM, GtkGrid)

/* Whether the program is given as "cabal run" or "stack run". */
gboolean ts_record_form_needs_build (TsRecordForm *self);

/* Checks the answers on a worker, as that reads the program's file, and may build it. It takes
 * @console, which is for the build tool's messages, or 0. */
void ts_record_form_prepare_async (TsRecordForm *self, int console, GCancellable *cancellable,
                                   GAsyncReadyCallback callback, gpointer data);
TsRecording *ts_record_form_prepare_finish (GAsyncResult *result, GError **error);

gboolean ts_record_form_is_live (TsRecordForm *self);

/* 0 leaves it to the program. */
guint ts_record_form_count_caps (TsRecordForm *self);
