/* A job is background work that a newer request supersedes. Its owner keeps a GCancellable for it,
 * which is NULL at first, and stops it before going away. */
#pragma once

#include "analysis/scope/scope.h"

typedef struct
{
  /* On a worker. It may return NULL, with or without an error. */
  gpointer (*work) (const TsScope *scope, gpointer input, GCancellable *cancellable,
                    GError **error);
  /* Takes @result. It is not called if the job has been stopped. */
  void (*done) (gpointer owner, gpointer result, const GError *error);
  GDestroyNotify free_input;  /* or NULL */
  GDestroyNotify free_result; /* for the result of a job that has been stopped */
} TsJobClass;

/* Stops the previous job, and starts this one. Copies @scope, which may be NULL, and takes @input.
 * @class is static. */
void ts_job_start (GCancellable **job, const TsJobClass *class, gpointer owner,
                   const TsScope *scope, gpointer input);

void ts_job_stop (GCancellable **job);
