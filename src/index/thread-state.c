#include "index/thread-state.h"

#include <glib/gi18n-lib.h>

static const struct
{
  const char *key;
  const char *title;
} names[] = {
  [TS_THREAD_RUNNING] = { "running", N_ ("Running") },
  [TS_THREAD_RUNNABLE] = { "runnable", N_ ("Runnable") },
  [TS_THREAD_FOREIGN] = { "foreign", N_ ("In a foreign call") },
  [TS_THREAD_MVAR] = { "mvar", N_ ("Blocked on an MVar") },
  [TS_THREAD_BLACK_HOLE] = { "black_hole", N_ ("Blocked on a black hole") },
  [TS_THREAD_STM] = { "stm", N_ ("Blocked in STM") },
  [TS_THREAD_IO] = { "io", N_ ("Waiting for I/O") },
  [TS_THREAD_DELAY] = { "delay", N_ ("Asleep") },
  [TS_THREAD_THROW_TO] = { "throw_to", N_ ("Blocked in throwTo") },
  [TS_THREAD_BLOCKED_OTHER] = { "other", N_ ("Blocked") },
  [TS_THREAD_UNKNOWN] = { "unknown", N_ ("Unknown") },
  [TS_THREAD_FINISHED] = { "finished", N_ ("Finished") },
  [TS_THREAD_UNSEEN] = { "unseen", N_ ("Not yet seen") },
};

const char *
ts_thread_state_key (TsThreadState state)
{
  return names[state].key;
}

const char *
ts_thread_state_title (TsThreadState state)
{
  return _ (names[state].title);
}

static TsThreadState
state_after_stop (guint status)
{
  switch (status)
    {
    case TS_STOP_HEAP_OVERFLOW:
    case TS_STOP_STACK_OVERFLOW:
    case TS_STOP_YIELD:
      return TS_THREAD_RUNNABLE;
    case TS_STOP_FINISHED:
      return TS_THREAD_FINISHED;
    case TS_STOP_FOREIGN_CALL:
    case TS_STOP_C_CALL:
    case TS_STOP_INTERRUPTIBLE_C_CALL:
      return TS_THREAD_FOREIGN;
    case TS_STOP_MVAR:
    case TS_STOP_MVAR_READ:
      return TS_THREAD_MVAR;
    case TS_STOP_BLACK_HOLE:
      return TS_THREAD_BLACK_HOLE;
    case TS_STOP_STM:
      return TS_THREAD_STM;
    case TS_STOP_READ:
    case TS_STOP_WRITE:
    case TS_STOP_DO_PROC:
    case TS_STOP_IO_COMPLETION:
      return TS_THREAD_IO;
    case TS_STOP_DELAY:
      return TS_THREAD_DELAY;
    case TS_STOP_THROW_TO:
      return TS_THREAD_THROW_TO;
    default:
      return TS_THREAD_BLOCKED_OTHER;
    }
}

static TsThreadState
state_after (guint kind, TsThreadState state)
{
  switch (kind)
    {
    case TS_EVENT_CREATE_THREAD:
    case TS_EVENT_CREATE_SPARK_THREAD:
      return ts_thread_state_is_alive (state) ? state : TS_THREAD_RUNNABLE;
    case TS_EVENT_RUN_THREAD:
      return TS_THREAD_RUNNING;
    /* A wake-up is often posted twice, and can reach a thread that is running or has finished. */
    case TS_EVENT_THREAD_RUNNABLE:
    case TS_EVENT_WAKE_THREAD:
      return ts_thread_state_is_blocked (state) || state == TS_THREAD_UNSEEN
                     || state == TS_THREAD_UNKNOWN
                 ? TS_THREAD_RUNNABLE
                 : state;
    default:
      return state;
    }
}

const TsThreadRules *
ts_thread_rules (void)
{
  static TsThreadRules rules;
  static gsize ready;

  if (g_once_init_enter (&ready))
    {
      for (guint row = 0; row < G_N_ELEMENTS (rules.next); row++)
        for (guint state = 0; state <= TS_THREAD_UNSEEN; state++)
          rules.next[row][state] =
              row < 16 ? state_after (row, state) : state_after_stop (row - 16);
      g_once_init_leave (&ready, 1);
    }
  return &rules;
}
