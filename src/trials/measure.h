/* What is kept of one run, so that its log can go; and whether two sets of runs differ. */
#pragma once

#include "analysis/scope/scope.h"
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
} TsMeasure;

/* For workers. The serial time takes a replay, and is 0 in a log without scheduler events. */
TsMeasure ts_measure (const TsScope *scope, GCancellable *cancellable);

/* The @member is a G_STRUCT_OFFSET in TsMeasure, of a time or a size. @runs is not empty. */
typedef struct
{
  const TsMeasure *median; /* of an even number, the lower */
  gint64 lowest;
  gint64 middle;
  gint64 highest;
} TsSpread;

TsSpread ts_runs_spread (const GArray *runs, glong member);

/* Whether @runs are lower than @others beyond the noise, and by enough to matter. */
gboolean ts_runs_are_lower (const GArray *runs, const GArray *others, glong member);

static inline GArray *
ts_runs_new (void)
{
  return g_array_new (FALSE, FALSE, sizeof (TsMeasure));
}
