#include "platform/process.h"

#include <fcntl.h>
#include <limits.h>
#include <unistd.h>
#ifdef __APPLE__
#include <libproc.h>
#include <mach-o/dyld.h>
#endif

#include "platform/files.h"

/* The limit on descriptors may be billions, but the lowest free number is always the next. */
#define MOST_DESCRIPTORS 65536

char *
ts_process_find_program (const char *started_as)
{
#ifdef __APPLE__
  char own[PATH_MAX];
  gboolean is_known = _NSGetExecutablePath (own, &(uint32_t){ sizeof own }) == 0;
  g_autofree char *path = is_known ? g_strdup (own) : NULL;
#else
  g_autofree char *path = started_as != NULL ? g_find_program_in_path (started_as) : NULL;
#endif

  return path != NULL ? realpath (path, NULL) : NULL;
}

guint64
ts_process_get_memory_quota (void)
{
  return G_MAXUINT64;
}

void
ts_process_set_name (const char *name)
{
}

void
ts_process_use_huge_pages (gpointer base, gsize size)
{
}

void
ts_process_return_freed_memory (void)
{
}

void
ts_process_lower_thread_priority (void)
{
}

static int
count_descriptors (void)
{
  long limit = sysconf (_SC_OPEN_MAX);

  return limit > 0 && limit < MOST_DESCRIPTORS ? (int) limit : MOST_DESCRIPTORS;
}

void
ts_process_close_from (int first_fd)
{
  for (int fd = count_descriptors () - 1; fd >= first_fd; fd--)
    close (fd);
}

void
ts_process_close_on_exec_from (int first_fd)
{
  for (int fd = count_descriptors () - 1; fd >= first_fd; fd--)
    (void) fcntl (fd, F_SETFD, FD_CLOEXEC);
}

/* A child of this process waits on the pipe, out of reach of the terminal's signals. It signals
 * only while this process is its parent, so never a stranger that has been given the same id. */
gboolean
ts_process_interrupt_on_close (int lifeline)
{
  pid_t program = getpid ();
  pid_t watcher = fork ();

  if (watcher != 0)
    return watcher > 0;
  setsid ();
  dup2 (lifeline, STDIN_FILENO);
  ts_process_close_from (STDIN_FILENO + 1);
  if (TS_RETRY (read (STDIN_FILENO, &(char){ 0 }, 1)) == 0 && getppid () == program)
    kill (program, SIGINT);
  _exit (0);
}

gint64
ts_process_get_resident_bytes (GPid pid)
{
#ifdef __APPLE__
  struct rusage_info_v0 use;

  if (proc_pid_rusage (pid, RUSAGE_INFO_V0, (rusage_info_t *) &use) != 0)
    return -1;
  return (gint64) use.ri_resident_size;
#else
  g_autofree char *command = g_strdup_printf ("ps -o rss= -p %d", pid);
  g_autofree char *text = NULL;
  g_autofree char *complaint = NULL;
  gint64 kilobytes;

  if (!g_spawn_command_line_sync (command, &text, &complaint, NULL, NULL)
      || !g_ascii_string_to_signed (g_strstrip (text), 10, 0, G_MAXINT64 / 1024, &kilobytes, NULL))
    return -1;
  return kilobytes * 1024;
#endif
}

/* Not every system marks what kill () sends, but keys reach only the terminal's foreground. */
gboolean
ts_process_signal_is_from_terminal (const siginfo_t *info)
{
  int saved = errno;
  int terminal =
      info->si_code == SI_USER ? -1 : open ("/dev/tty", O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  gboolean is_foreground = terminal >= 0 && tcgetpgrp (terminal) == getpgrp ();

  if (terminal >= 0)
    close (terminal);
  errno = saved;
  return is_foreground;
}

gboolean
ts_process_get_signals (GPid pid, guint64 *caught, guint64 *ignored)
{
  return FALSE;
}

char *
ts_process_name_descriptor (GPid pid, int fd)
{
  return NULL;
}

int
ts_process_open_tagged_file (const char *tag)
{
  errno = ENOTSUP;
  return -1;
}

gboolean
ts_process_has_tagged_file (GPid pid, int fd, const char *tag)
{
  return FALSE;
}

GPid
ts_process_find_by_tagged_file (int fd, const char *tag)
{
  return 0;
}
