/* Several runs in the window: it runs the program of the Record dialog many times, or reads logs
 * that exist, and shows how the program did. Closing the dialog stops the runs. */
#pragma once

#include <gtk/gtk.h>

#include "trials/attempt.h"

typedef enum
{
  TS_TRIALS_SCALE,
  TS_TRIALS_TUNE,
  TS_TRIALS_ATTEMPT,
  TS_TRIALS_LOGS
} TsTrialsKind;

typedef struct
{
  TsTrialsKind kind;
  TsRecording *recording; /* for its command and its folder; NULL for logs */
  guint n_caps;           /* for tuning and for an attempt, or 0 */
  char *flags;            /* of an attempt */
  /* Opens the two logs of an attempt, and takes it. */
  void (*compare) (GtkWindow *parent, TsAttempt *attempt);
  GStrv logs;
} TsTrialsRequest;

/* Takes the members of @request. A log is opened by the action open-path of @parent. */
GtkWindow *ts_trials_dialog_new (GtkWindow *parent, TsTrialsRequest request);
