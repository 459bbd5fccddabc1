/* The runtime makes its managers first: after thread 1, an I/O manager for each capability, and
 * then the timer manager. Other runtimes give those ids to the program's threads, so a thread must
 * also behave like a manager: it wakes others, waits only in foreign calls, and runs briefly. */
#include "index/managers.h"

#include "index/cursor.h"

#define EVENTS_TO_READ 262144
#define LONGEST_USUAL_RUN TS_MS

typedef struct
{
  TsTime run_start;
  TsTime running;
  guint n_calls;
  gboolean wakes;
  gboolean is_ruled_out;
} Candidate;

static void
observe (Candidate *candidate, const TsEvent *event)
{
  if (event->kind == TS_EVENT_RUN_THREAD)
    candidate->run_start = event->time;
  else if (event->kind == TS_EVENT_STOP_THREAD)
    {
      TsThreadState state = ts_thread_state_after (ts_thread_rules (), TS_THREAD_RUNNING, event);

      candidate->running += candidate->run_start > 0 ? event->time - candidate->run_start : 0;
      candidate->run_start = 0;
      candidate->n_calls += state == TS_THREAD_FOREIGN;
      candidate->is_ruled_out |= ts_thread_state_is_blocked (state);
    }
  else if (event->kind == TS_EVENT_CREATE_THREAD || event->kind == TS_EVENT_THREAD_LABEL)
    candidate->is_ruled_out = TRUE;
}

GByteArray *
ts_find_unlabelled_managers (const TsSnapshot *snapshot)
{
  guint32 timer_id = snapshot->n_caps + 2;
  g_autofree Candidate *candidates = g_new0 (Candidate, timer_id + 1);
  g_autofree guint32 *runners = g_new0 (guint32, TS_MAX_CAPS + 1);
  g_autoptr (TsCursor) cursor =
      ts_cursor_new (snapshot, TS_RANGE_ALL, TS_THREAD_KINDS, TS_TIES_RUN_LAST);
  GByteArray *roles = g_byte_array_new ();
  const TsEvent *event;

  for (guint i = 0; i < EVENTS_TO_READ && (event = ts_cursor_next (cursor)) != NULL; i++)
    {
      guint32 *runner = &runners[MIN (event->cap, TS_MAX_CAPS)];
      guint32 id = event->thread <= timer_id ? event->thread : 0;

      observe (&candidates[id], event);
      if (event->kind == TS_EVENT_RUN_THREAD || event->kind == TS_EVENT_STOP_THREAD)
        *runner = event->kind == TS_EVENT_RUN_THREAD ? id : 0;
      else if (event->kind == TS_EVENT_WAKE_THREAD && id != *runner)
        candidates[*runner].wakes = TRUE;
    }
  for (guint32 id = 0; id <= timer_id; id++)
    {
      const Candidate *candidate = &candidates[id];
      guint8 role = id == timer_id ? TS_THREAD_ROLE_TIMER_MANAGER : TS_THREAD_ROLE_IO_MANAGER;

      if (id < 2 || !candidate->wakes || candidate->is_ruled_out || candidate->n_calls < 2
          || candidate->running > candidate->n_calls * LONGEST_USUAL_RUN)
        role = TS_THREAD_ROLE_WORKER;
      g_byte_array_append (roles, &role, 1);
    }
  return roles;
}
