/* The search for a program's best runtime flags. It starts from the diagnosis, turns one flag at a
 * time, and ends with fresh runs of the winner and the defaults, since the winner of many tries may
 * only have been lucky. */
#pragma once

#include "analysis/table/table.h"
#include "trials/knobs.h"
#include "trials/runner.h"

typedef struct
{
  TsGoal goal;
  guint n_caps; /* 0 leaves it to the program */
  TsTime time_limit;
  gint64 heap_limit;
} TsTuningPlan;

/* For time, within a minute and half the machine's memory. */
TsTuningPlan ts_tuning_usual_plan (void);

typedef struct TsTuning TsTuning;

TsTuning *ts_tuning_new (const TsTuningPlan *plan);
void ts_tuning_free (TsTuning *self);

/* FALSE if the defaults fail, or if cancelled; the runs so far are kept. */
gboolean ts_tuning_run (TsTuning *self, const TsRunner *runner, GError **error);

/* A row for each set of flags that ran well: the one to use, and then the others, the best first.
 */
TsTable *ts_tuning_table (const TsTuning *self);

/* The line for a .cabal file, or NULL if no gain was confirmed. */
char *ts_tuning_format_options (const TsTuning *self);

/* The outcome, in a sentence or two. */
char *ts_tuning_describe (const TsTuning *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsTuning, ts_tuning_free)
