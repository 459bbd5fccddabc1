#include "live/control.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <sys/socket.h>

/* The magic, the version, and the namespace after its length. */
#define PREAMBLE                                                                                   \
  "\xf0\x9e\x97\x8c"                                                                               \
  "\x00"                                                                                           \
  "\x0f"                                                                                           \
  "eventlog-socket"

struct TsControl
{
  GMutex lock; /* for all below */
  int fd;      /* or -1 */
  gboolean started_time_profile;
  gboolean started_heap_profile;
};

TsControl *
ts_control_new (void)
{
  TsControl *control = g_new0 (TsControl, 1);

  g_mutex_init (&control->lock);
  control->fd = -1;
  return control;
}

void
ts_control_free (TsControl *control)
{
  g_mutex_clear (&control->lock);
  g_free (control);
}

void
ts_control_attach (TsControl *control, int fd)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&control->lock);

  control->fd = fd;
}

/* Returns 0 or an errno. */
static int
write_command (TsControl *control, TsControlCommand command)
{
  guint8 message[] = PREAMBLE;
  gssize sent;

  message[sizeof message - 1] = command;
  if (control->fd < 0)
    return ENOTCONN;
  sent = send (control->fd, message, sizeof message, MSG_DONTWAIT | MSG_NOSIGNAL);
  if (sent != sizeof message)
    return sent < 0 ? errno : EAGAIN;
  if (command == TS_CONTROL_START_TIME_PROFILE || command == TS_CONTROL_STOP_TIME_PROFILE)
    control->started_time_profile = command == TS_CONTROL_START_TIME_PROFILE;
  if (command == TS_CONTROL_START_HEAP_PROFILE || command == TS_CONTROL_STOP_HEAP_PROFILE)
    control->started_heap_profile = command == TS_CONTROL_START_HEAP_PROFILE;
  return 0;
}

void
ts_control_detach (TsControl *control)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&control->lock);

  if (control->started_time_profile)
    write_command (control, TS_CONTROL_STOP_TIME_PROFILE);
  if (control->started_heap_profile)
    write_command (control, TS_CONTROL_STOP_HEAP_PROFILE);
  control->started_time_profile = control->started_heap_profile = FALSE;
  control->fd = -1;
}

gboolean
ts_control_send (TsControl *control, TsControlCommand command, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&control->lock);
  int cause = write_command (control, command);

  if (cause != 0)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_CONNECTED, _ ("Cannot send the command: %s"),
                 cause == EAGAIN ? _ ("the program does not read commands; build eventlog-socket "
                                      "with its flag “control”")
                                 : g_strerror (cause));
  return cause == 0;
}
