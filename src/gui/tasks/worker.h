/* Runs work that may keep every core busy, at a lower priority than the UI thread. */
#pragma once

#include <gio/gio.h>

/* As g_task_run_in_thread (), but at a lower priority, which any helper threads inherit. The task's
 * callback may run as soon as it has its result, even if @func goes on. */
void ts_worker_start (GTask *task, GTaskThreadFunc func);
