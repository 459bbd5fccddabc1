/* The commands of eventlog-socket. They go down the connection that the log comes up, and nothing
 * answers them. Any thread may send one. */
#pragma once

#include <gio/gio.h>

/* The numbers are the protocol's. */
typedef enum
{
  TS_CONTROL_START_TIME_PROFILE = 1,
  TS_CONTROL_STOP_TIME_PROFILE = 2,
  TS_CONTROL_START_HEAP_PROFILE = 3,
  TS_CONTROL_STOP_HEAP_PROFILE = 4,
  TS_CONTROL_TAKE_CENSUS = 5,
} TsControlCommand;

typedef struct TsControl TsControl;

TsControl *ts_control_new (void);
void ts_control_free (TsControl *control);

/* @fd is connected, and stays open until it is detached. */
void ts_control_attach (TsControl *control, int fd);

/* It first stops the profiles that we started, since nobody would read them. */
void ts_control_detach (TsControl *control);

/* It never waits. */
gboolean ts_control_send (TsControl *control, TsControlCommand command, GError **error);
