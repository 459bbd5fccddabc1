#include "live/gentle-signal.h"

#include <signal.h>

/* @field is a mask in @status, the text of /proc/PID/status. */
static gboolean
lists_signal (const char *status, const char *field, int number)
{
  const char *line = status != NULL ? strstr (status, field) : NULL;

  return line != NULL && (g_ascii_strtoull (line + strlen (field), NULL, 16) >> (number - 1) & 1);
}

/* The runtime gives up its handler on the first SIGINT, so a second would lose its buffers. */
gboolean
ts_signal_send_gently (GPid program, int number, gboolean was_interrupted)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/status", program);
  g_autofree char *status = NULL;
  gboolean catches_interrupt;

  g_file_get_contents (path, &status, NULL, NULL);
  catches_interrupt = lists_signal (status, "\nSigCgt:", SIGINT);
  if (lists_signal (status, "\nSigCgt:", number) || lists_signal (status, "\nSigIgn:", number)
      || !(catches_interrupt || was_interrupted))
    {
      kill (program, number);
      return FALSE;
    }
  if (catches_interrupt)
    kill (program, SIGINT);
  return TRUE;
}
