/* Holds up the window's background tasks. The linker sends its calls of g_task_new (),
 * g_task_run_in_thread () and ts_worker_start () here. */
#pragma once

#include <gio/gio.h>

typedef enum
{
  TS_GATE_OPEN,
  TS_GATE_BEFORE_WORK,
  TS_GATE_BEFORE_RESULT
} TsGate;

/* Where tasks that are made from now on will stop. Returns where they did. */
TsGate ts_gate_set (TsGate gate);

/* Runs the main loop until every task has ended or stopped, and returns how many have stopped. */
guint ts_gate_wait (void);

/* Lets those go on. */
void ts_gate_release (void);

/* Opens the gate, and runs the main loop until nothing is left to do. */
void ts_gate_settle (void);

#define TS_RUN_UNTIL(condition)                                                                    \
  while (!(condition))                                                                             \
  g_main_context_iteration (NULL, TRUE)
