/* Runs one program again and again, each time with other settings. A run reads no input, its output
 * is discarded, and neither its log nor its processes outlast it. */
#pragma once

#include "index/snapshot.h"
#include "live/recording.h"

typedef struct
{
  guint n_caps;        /* 0 leaves it to the program */
  const char *flags;   /* between spaces, or NULL; these and -N override those of the command */
  const char *value;   /* stands for each "{}" in the arguments; or NULL */
  TsTime time_limit;   /* or 0 */
  gint64 heap_limit;   /* on its resident memory; or 0 */
  const char *keep_as; /* where its log is moved to, among the temporary files; or NULL */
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

/* Which of two settings runs at @step. They take turns at going first. */
static inline guint
ts_side_in_turn (guint step)
{
  return (step + 1) / 2 % 2;
}

/* A time limit for later runs of a program whose first took @wall. */
static inline TsTime
ts_hung_after (TsTime wall)
{
  return 10 * wall + 10 * TS_SECOND;
}

G_GNUC_PRINTF (3, 4)
void ts_runner_report (const TsRunner *self, gboolean is_problem, const char *format, ...);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsRunner, ts_runner_free)
