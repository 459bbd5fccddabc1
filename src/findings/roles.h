/* What part a thread plays, and what it is called. None of it needs the table of threads, which
 * would cost a diagnosis a second pass over the log. */
#pragma once

#include "analysis/scope/scope.h"

typedef enum
{
  TS_IS_WORKER,
  TS_IS_MAIN,
  TS_IS_SPARKS,
  TS_IS_MANAGER
} TsThreadRole;

/* Any but main. @thread may be NULL. */
TsThreadRole ts_role_of (const TsThread *thread);

/* @event is a label, or makes a spark thread. */
TsThreadRole ts_role_after (TsThreadRole role, const TsEvent *event);

/* The first thread, or the next if that one only started the runtime's managers. */
guint32 ts_find_main_thread (const TsSnapshot *snapshot);

/* As ts_threads_full_name (). Without the scope's threads, it reads the log's labels. */
char *ts_find_thread_name (const TsScope *scope, guint32 id);
