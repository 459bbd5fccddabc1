/* What is kept of one run, so that its log can go; and whether two sets of runs differ. */
#pragma once

#include "analysis/scope/scope.h"
#include "analysis/table/table.h"
#include "compare/noise.h"

typedef struct
{
  guint n_caps;
  TsTime elapsed;
  /* Summed over the capabilities. */
  TsTime running;
  TsTime in_gc;
  TsTime serial;   /* idle while one of them did sequential work */
  gint64 max_heap; /* this and the next are 0 if it never collected */
  TsTime max_pause;
  guint number; /* its place among the runs, for a caller that numbers them */
} TsMeasure;

/* What a user may want less of. */
typedef enum
{
  TS_GOAL_TIME,
  TS_GOAL_PAUSE,
  TS_GOAL_MEMORY,
  TS_N_GOALS
} TsGoal;

/* For workers. The serial time takes a replay, and is 0 in a log without scheduler events. */
TsMeasure ts_measure (const TsScope *scope, GCancellable *cancellable);

typedef struct
{
  const TsMeasure *median; /* of an even number, the lower */
  gint64 lowest;
  gint64 middle;
  gint64 highest;
} TsSpread;

/* @runs is not empty. */
TsSpread ts_runs_spread (const GArray *runs, TsGoal goal);

/* Whether @runs are lower than @others beyond the noise, and by enough to matter. */
gboolean ts_runs_are_lower (const GArray *runs, const GArray *others, TsGoal goal);

/* "the time from 2.1 s to 1.4 s", of the medians. */
char *ts_runs_describe_change (const GArray *before, const GArray *after, TsGoal goal);

/* A table with a row for each set of flags. */
TsTable *ts_runs_table_new (void);
void ts_runs_table_add (TsTable *table, const char *flags, const GArray *runs, gboolean is_better);

static inline GArray *
ts_runs_new (void)
{
  return g_array_new (FALSE, FALSE, sizeof (TsMeasure));
}
