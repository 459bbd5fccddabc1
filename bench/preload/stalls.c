/* Preloaded into a GLib program, this times its main loop from each poll to the next, during which
 * it answers no input. Every gap becomes a line of the file that STALLS_FILE names: when it began
 * on the monotonic clock, its wall time and the thread's CPU time, all in seconds. */
#include <fcntl.h>
#include <glib.h>
#include <stdio.h>
#include <time.h>

static int report;

static double
read_clock (clockid_t clock)
{
  struct timespec now;

  clock_gettime (clock, &now);
  return (double) now.tv_sec + (double) now.tv_nsec / 1e9;
}

static int
timed_poll (GPollFD *fds, guint n_fds, int timeout)
{
  static double woke;
  static double woke_cpu;
  char texts[3][G_ASCII_DTOSTR_BUF_SIZE];
  int n_ready;

  if (woke > 0)
    dprintf (report, "%s %s %s\n", g_ascii_dtostr (texts[0], sizeof texts[0], woke),
             g_ascii_dtostr (texts[1], sizeof texts[1], read_clock (CLOCK_MONOTONIC) - woke),
             g_ascii_dtostr (texts[2], sizeof texts[2],
                             read_clock (CLOCK_THREAD_CPUTIME_ID) - woke_cpu));
  n_ready = g_poll (fds, n_fds, timeout);
  woke = read_clock (CLOCK_MONOTONIC);
  woke_cpu = read_clock (CLOCK_THREAD_CPUTIME_ID);
  return n_ready;
}

/* Replacing poll () itself would take a wait for the X server as a rest. */
__attribute__ ((constructor)) static void
install (void)
{
  const char *path = g_getenv ("STALLS_FILE");

  report = path != NULL ? open (path, O_WRONLY | O_APPEND | O_CLOEXEC) : -1;
  if (report >= 0)
    g_main_context_set_poll_func (NULL, timed_poll);
  g_unsetenv ("LD_PRELOAD");
}
