/* Tries one piece of advice: runs a program in turns without and with some runtime flags, and keeps
 * a typical log of each kind for a comparison. */
#pragma once

#include "trials/measure.h"
#include "trials/runner.h"

#define TS_ATTEMPT_RUNS 5

/* Each pair has the runs without the flags first. */
typedef struct
{
  char *flags;
  char *folder;
  char *logs[2]; /* temporary: they go with the attempt */
  GArray *runs[2];
} TsAttempt;

TsAttempt *ts_attempt_new (const char *flags, GError **error);
void ts_attempt_free (TsAttempt *self);

/* FALSE if a run fails, or if cancelled; the runs so far are kept. @n_caps may be 0. */
gboolean ts_attempt_run (TsAttempt *self, const TsRunner *runner, guint n_caps, GError **error);

TsTable *ts_attempt_table (const TsAttempt *self);

/* What changed by more than the noise, for better or for worse. */
char *ts_attempt_describe (const TsAttempt *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsAttempt, ts_attempt_free)
