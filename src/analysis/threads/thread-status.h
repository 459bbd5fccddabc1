/* The start of a replay that keeps each thread by its position in the table. */
#pragma once

#include "index/threads.h"

typedef struct
{
  guint16 cap;      /* see ts_thread_cap_after () */
  guint8 state;     /* TsThreadState */
  guint8 is_marked; /* for the replay's own use; FALSE at first */
} TsThreadStatus;

/* One for each thread, as at @checkpoint. Free them with g_free (). */
TsThreadStatus *ts_thread_statuses_new (const TsThreads *threads,
                                        const TsThreadCheckpoint *checkpoint);
