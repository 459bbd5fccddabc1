#include "findings/roles.h"

#include "index/cursor.h"

#define START_UP_EVENTS 8192

TsThreadRole
ts_role_of (const TsThread *thread)
{
  if (thread != NULL && thread->is_spark_thread)
    return TS_IS_SPARKS;
  return thread != NULL && ts_label_names_manager (ts_thread_label (thread)) ? TS_IS_MANAGER
                                                                             : TS_IS_WORKER;
}

TsThreadRole
ts_role_after (TsThreadRole role, const TsEvent *event)
{
  if (ts_event_marks_spark_thread (event))
    return TS_IS_SPARKS;
  return ts_label_names_manager (ts_event_payload_text (event)) ? TS_IS_MANAGER : role;
}

guint32
ts_find_main_thread (const TsSnapshot *snapshot)
{
  g_autoptr (TsCursor) cursor =
      ts_cursor_new (snapshot, TS_RANGE_ALL, TS_THREAD_KINDS, TS_TIES_RUN_LAST);
  const TsEvent *event = ts_cursor_next (cursor);
  guint32 first = event != NULL ? event->thread : 0;
  gboolean has_managers = FALSE;
  gboolean has_finished = FALSE;

  for (guint i = 0; i < START_UP_EVENTS && (event = ts_cursor_next (cursor)) != NULL; i++)
    if (event->kind == TS_EVENT_THREAD_LABEL)
      has_managers |= ts_label_names_manager (ts_event_payload_text (event));
    else if (event->kind == TS_EVENT_STOP_THREAD && event->thread == first)
      has_finished = event->status == TS_STOP_FINISHED;
    else if (event->kind == TS_EVENT_CREATE_THREAD && has_finished)
      return has_managers ? event->thread : first;
  return first;
}

char *
ts_find_thread_name (const TsScope *scope, guint32 id)
{
  g_autoptr (TsCursor) cursor = NULL;
  TsText label = { NULL, 0 };

  if (scope->threads != NULL)
    return ts_threads_full_name (scope->threads, id);
  cursor = ts_cursor_new (scope->snapshot, TS_RANGE_ALL, TS_KINDS (TS_EVENT_THREAD_LABEL),
                          TS_TIES_RUN_LAST);
  for (const TsEvent *event; (event = ts_cursor_next (cursor)) != NULL;)
    if (event->thread == id)
      label = ts_event_payload_text (event);
  return ts_thread_full_name (id, label);
}
