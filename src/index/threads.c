#include "index/threads.h"

#include <glib/gi18n-lib.h>

#include "index/cursor.h"

#define MAX_NAME 80
#define START_UP_EVENTS 8192

const TsThread *
ts_threads_find (const TsThreads *threads, guint32 id)
{
  guint32 number = threads != NULL ? ts_id_map_lookup (threads->numbers, id) : 0;

  return number > 0 ? ts_threads_at (threads, number) : NULL;
}

/* On Windows one manager serves the timers, and I/O is done in foreign calls. Before GHC 7.8 one
 * manager served both. */
static TsThreadRole
role_of_label (TsText label)
{
  if (ts_text_has_prefix (label, ts_text ("TimerManager"))
      || ts_text_equal (label, ts_text ("IOManagerThread")))
    return TS_THREAD_ROLE_TIMER_MANAGER;
  if (ts_text_has_prefix (label, ts_text ("IOManager on cap"))
      || ts_text_equal (label, ts_text ("IOManager")))
    return TS_THREAD_ROLE_IO_MANAGER;
  return ts_text_equal (label, ts_text ("spark evaluator")) ? TS_THREAD_ROLE_SPARKS
                                                            : TS_THREAD_ROLE_WORKER;
}

gboolean
ts_label_names_manager (TsText label)
{
  return ts_thread_role_is_manager (role_of_label (label));
}

/* Only +RTS -lf logs the making of a spark thread. Otherwise its label tells. */
TsThreadRole
ts_thread_role_after (TsThreadRole role, const TsEvent *event)
{
  TsThreadRole named = event->kind == TS_EVENT_THREAD_LABEL
                           ? role_of_label (ts_event_payload_text (event))
                           : TS_THREAD_ROLE_SPARKS;

  return named != TS_THREAD_ROLE_WORKER || ts_thread_role_is_manager (role) ? named : role;
}

guint32
ts_find_main_thread (const TsSnapshot *snapshot)
{
  g_autoptr (TsCursor) cursor = NULL;
  guint32 last_manager = 0;
  const TsEvent *event;
  guint32 first;

  if (snapshot->extents != NULL)
    return ((const TsExtent *) snapshot->extents->pdata[0])->main_thread;
  cursor = ts_cursor_new (snapshot, TS_RANGE_ALL, TS_THREAD_KINDS, TS_TIES_RUN_LAST);
  event = ts_cursor_next (cursor);
  first = event != NULL ? event->thread : 0;
  if (first != 1)
    return 0;
  for (guint i = 0; i < START_UP_EVENTS && (event = ts_cursor_next (cursor)) != NULL; i++)
    if (event->kind == TS_EVENT_THREAD_LABEL
        && ts_label_names_manager (ts_event_payload_text (event)))
      last_manager = MAX (last_manager, event->thread);
    else if (event->kind == TS_EVENT_STOP_THREAD && event->thread == first
             && event->status == TS_STOP_FINISHED)
      return last_manager != 0 ? last_manager + 1 : first;
  return first;
}

/* The main thread is "main" unless the program labels it. NULL if it has no name. */
static char *
label_as_line (const TsThreads *threads, guint32 id)
{
  const TsThread *thread = ts_threads_find (threads, id);

  if (thread != NULL && thread->label_length > 0)
    return ts_text_to_line (ts_thread_label (thread), MAX_NAME);
  return thread != NULL && id == threads->main_id ? g_strdup ("main") : NULL;
}

char *
ts_threads_short_name (const TsThreads *threads, guint32 id)
{
  char *line = label_as_line (threads, id);

  return line != NULL ? line : g_strdup_printf ("%u", id);
}

char *
ts_threads_full_name (const TsThreads *threads, guint32 id)
{
  g_autofree char *line = label_as_line (threads, id);

  return line != NULL ? g_strdup_printf (_ ("%s (thread %u)"), line, id)
                      : g_strdup_printf (_ ("thread %u"), id);
}
