/* A job is background work that a newer request supersedes. Its owner keeps a GCancellable for it,
 * which is NULL at first. */
#pragma once

#include <gio/gio.h>

typedef struct
{
  GTaskThreadFunc work;
  GAsyncReadyCallback done; /* called even if the job has been stopped */
  GDestroyNotify free_input;
} TsJobClass;

/* Cancels the previous job, and starts this one on a worker. The task holds @source, which may be
 * NULL, and has @input as its data. @data is for the callback. */
void ts_job_start (GCancellable **job, TsJobClass class, gpointer source, gpointer input,
                   gpointer data);
void ts_job_stop (GCancellable **job);
