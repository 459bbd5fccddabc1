/* How a program's time changes with the number of capabilities, and where the rest of the speed-up
 * went. */
#pragma once

#include "analysis/table/table.h"
#include "trials/measure.h"
#include "trials/runner.h"

typedef struct
{
  GArray *points;
  TsTable *prediction; /* from the first run on the fewest capabilities; or NULL */
  guint predicted_from;
  guint n_runs;
} TsScaling;

TsScaling *ts_scaling_new (void);
void ts_scaling_free (TsScaling *self);

/* @value is that of a swept argument, or NULL. It fails on a log that cannot give a run's time. */
gboolean ts_scaling_add (TsScaling *self, const TsScope *scope, const char *value,
                         GCancellable *cancellable, GError **error);

typedef struct
{
  const GArray *caps;        /* guint, ascending */
  const char *const *values; /* NULL without a sweep */
  guint n_runs;
} TsScalingPlan;

#define TS_USUAL_SCALING_RUNS 3

/* A new array of guint: 1, 2, 4 and so on, up to the machine's cores. */
GArray *ts_scaling_list_usual_caps (void);

/* Runs each setting once, and then each again, so that a change in the machine's load falls on all
 * alike. FALSE if the first run fails, or if cancelled; the runs so far are kept. */
gboolean ts_scaling_run (TsScaling *self, const TsRunner *runner, const TsScalingPlan *plan,
                         GError **error);

/* A row for each value and number of capabilities. */
TsTable *ts_scaling_table (const TsScaling *self);

/* Which run has the median time of those with @n_caps, counting from 0 in the order of adding. */
guint ts_scaling_find_median (const TsScaling *self, guint n_caps);

/* A sentence on the row of @table that has most capabilities. NULL if there is nothing to compare.
 */
char *ts_scaling_describe (const TsTable *table);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsScaling, ts_scaling_free)
