/* Runs one program again and again, each time with other settings. A run reads no input, its output
 * is discarded, and neither its log nor its processes outlast it. */
#pragma once

#include "index/snapshot.h"
#include "live/recording.h"

typedef struct
{
  guint n_caps;      /* 0 leaves it to the program */
  const char *flags; /* for the runtime, between spaces; or NULL */
  const char *value; /* stands for each "{}" in the arguments; or NULL */
  TsTime time_limit; /* or 0 */
  gint64 heap_limit; /* on its resident memory; or 0 */
} TsTrial;

typedef struct
{
  GStrv command;
  const char *folder; /* NULL for the current one */
  GCancellable *cancellable;
  /* Tells of a step, or of a run that was left out. It is called on the running thread. */
  void (*report) (const char *line, gboolean is_problem, gpointer data);
  gpointer data;
  /*< private >*/
  char *scratch;
} TsRunner;

/* It borrows the members of @model. */
TsRunner *ts_runner_new (const TsRunner *model, GError **error);
void ts_runner_free (TsRunner *self);

/* Blocks until the run is over, and returns its log. @wall gets the process's whole time. The error
 * says why it failed or was ended. */
TsSnapshot *ts_runner_run (const TsRunner *self, const TsTrial *trial, TsTime *wall,
                           GError **error);

G_GNUC_PRINTF (3, 4)
void ts_runner_report (const TsRunner *self, gboolean is_problem, const char *format, ...);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsRunner, ts_runner_free)
