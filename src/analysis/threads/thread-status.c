#include "analysis/threads/thread-status.h"

TsThreadStatus *
ts_thread_statuses_new (const TsThreads *threads, const TsThreadCheckpoint *checkpoint)
{
  TsThreadStatus *statuses = g_new (TsThreadStatus, threads->table.length + 1);

  for (gsize i = 0; i < threads->table.length; i++)
    statuses[i] =
        (TsThreadStatus){ .state = i < checkpoint->n_seen ? TS_THREAD_FINISHED : TS_THREAD_UNSEEN };
  for (gsize i = 0; i < checkpoint->n_marks; i++)
    statuses[checkpoint->marks[i].position] =
        (TsThreadStatus){ checkpoint->marks[i].cap, checkpoint->marks[i].state };
  return statuses;
}
