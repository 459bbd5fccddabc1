#include "live/gentle-signal.h"

#include <signal.h>

#include "platform/process.h"

/* The runtime gives up its handler on the first SIGINT, so a second would lose its buffers. */
gboolean
ts_signal_send_gently (GPid program, int number, gboolean was_interrupted)
{
  /* Where the system does not say, the program is taken to have only the runtime's handler. */
  guint64 caught = was_interrupted ? 0 : TS_SIGNAL_BIT (SIGINT);
  guint64 ignored = 0;
  gboolean catches_interrupt;

  ts_process_get_signals (program, &caught, &ignored);
  catches_interrupt = (caught & TS_SIGNAL_BIT (SIGINT)) != 0;
  if (((caught | ignored) & TS_SIGNAL_BIT (number)) != 0 || !(catches_interrupt || was_interrupted))
    {
      kill (program, number);
      return FALSE;
    }
  if (catches_interrupt)
    kill (program, SIGINT);
  return TRUE;
}
