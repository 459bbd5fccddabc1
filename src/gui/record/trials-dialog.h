/* Scale and Tune in the window: runs the program of the Record dialog many times, and shows how it
 * did. Closing the dialog stops the runs. */
#pragma once

#include <gtk/gtk.h>

#include "live/recording.h"

typedef enum
{
  TS_TRIALS_SCALE,
  TS_TRIALS_TUNE
} TsTrialsKind;

/* Takes @recording, for its command and its folder. @n_caps is for tuning, or 0. */
GtkWindow *ts_trials_dialog_new (GtkWindow *parent, TsTrialsKind kind, TsRecording *recording,
                                 guint n_caps);
