/* Work of which only the latest matters. Its owner keeps a GCancellable, which is NULL at first. */
#pragma once

#include <gio/gio.h>

typedef struct
{
  GTaskThreadFunc work;
  GAsyncReadyCallback done; /* called even once it has been stopped */
  GDestroyNotify free_input;
} TsJobClass;

/* Stops the last one, and starts this on a worker. The task holds @source, which may be NULL, and
 * has @input as its data. @data is for the callback. */
void ts_job_start (GCancellable **job, TsJobClass class, gpointer source, gpointer input,
                   gpointer data);
void ts_job_stop (GCancellable **job);
