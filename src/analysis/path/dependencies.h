/* Follows what depended on what, in one replay: forks, wake-ups, black holes and sparks. The log
 * shows only the dependencies that made a thread block. */
#pragma once

#include "analysis/scope/scope.h"

/* A stretch of a path that one thread has. It lasts until the next one starts. */
typedef struct
{
  TsTime start;
  guint32 number;     /* of the thread, or 0 for none */
  gboolean is_pooled; /* a spark waited for that thread to take it */
} TsPathLeg;

typedef struct
{
  TsTime work;   /* the running time of all threads */
  TsTime chain;  /* the most of it that had to be done in order */
  TsTime active; /* the time in which some thread ran */
  GArray *legs;  /* TsPathLeg; the first starts with the range */
  gboolean has_spark_threads;
} TsDependencies;

/* The path ends with @thread, if that is not 0 and lives within the range. Otherwise it ends with
 * the main thread if that finishes there, and else with the last thread to run that passes the
 * filter. For workers; FALSE if cancelled. The caller frees the legs. */
gboolean ts_dependencies_follow (const TsScope *scope, guint32 thread, TsDependencies *found,
                                 GCancellable *cancellable);
