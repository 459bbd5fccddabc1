#include "platform/process.h"

#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define CGROUP_ROOT "/sys/fs/cgroup"
#define NICENESS 10

char *
ts_process_find_program (const char *started_as)
{
  return g_file_read_link ("/proc/self/exe", NULL);
}

/* The least of the limits in @file, from the process's group in @hierarchy up to the root. */
static guint64
cgroup_limit (const char *groups, const char *line_start, const char *hierarchy, const char *file)
{
  const char *line = strstr (groups, line_start);
  const char *name = line != NULL ? line + strlen (line_start) : "";
  g_autofree char *group = g_strndup (name, strcspn (name, "\n"));
  guint64 least = G_MAXUINT64;

  for (char *slash = group + strlen (group); slash != NULL; slash = strrchr (group, '/'))
    {
      g_autofree char *path = NULL;
      g_autofree char *text = NULL;

      *slash = '\0';
      path = g_build_filename (hierarchy, group, file, NULL);
      if (g_file_get_contents (path, &text, NULL, NULL) && g_ascii_isdigit (*text))
        least = MIN (least, g_ascii_strtoull (text, NULL, 10));
    }
  return least;
}

guint64
ts_process_get_memory_quota (void)
{
  g_autofree char *groups = NULL;
  guint64 v1, v2;

  if (!g_file_get_contents ("/proc/self/cgroup", &groups, NULL, NULL))
    return G_MAXUINT64;
  v1 = cgroup_limit (groups, ":memory:", CGROUP_ROOT "/memory", "memory.limit_in_bytes");
  v2 = cgroup_limit (groups, "0::", CGROUP_ROOT, "memory.max");
  return MIN (v1, v2);
}

void
ts_process_set_name (const char *name)
{
  prctl (PR_SET_NAME, name);
}

void
ts_process_use_huge_pages (gpointer base, gsize size)
{
  madvise (base, size, MADV_HUGEPAGE);
}

/* Linux has a niceness for each thread. */
void
ts_process_lower_thread_priority (void)
{
  (void) setpriority (PRIO_PROCESS, 0, getpriority (PRIO_PROCESS, 0) + NICENESS);
}

void
ts_process_close_from (int first_fd)
{
  closefrom (first_fd);
}

void
ts_process_close_on_exec_from (int first_fd)
{
  (void) close_range (first_fd, G_MAXUINT, CLOSE_RANGE_CLOEXEC);
}

/* PR_SET_PDEATHSIG would signal once for each thread of the parent. The kernel signals only a
 * change, so a pipe that closed earlier has to be looked for. */
gboolean
ts_process_interrupt_on_close (int lifeline)
{
  if (fcntl (lifeline, F_SETOWN, getpid ()) != 0 || fcntl (lifeline, F_SETSIG, SIGINT) != 0
      || fcntl (lifeline, F_SETFL, O_ASYNC) != 0 || fcntl (lifeline, F_SETFD, 0) != 0)
    return FALSE;
  return poll (&(struct pollfd){ lifeline }, 1, 0) == 0 || raise (SIGINT) == 0;
}

/* Reads /proc/PID/NAME. */
static gboolean
read_about (GPid pid, const char *name, char **text)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/%s", pid, name);

  return g_file_get_contents (path, text, NULL, NULL);
}

gint64
ts_process_get_resident_bytes (GPid pid)
{
  g_autofree char *text = NULL;
  const char *second = read_about (pid, "statm", &text) ? strchr (text, ' ') : NULL;

  return second != NULL ? g_ascii_strtoll (second, NULL, 10) * sysconf (_SC_PAGESIZE) : -1;
}

gboolean
ts_process_signal_is_from_terminal (const siginfo_t *info)
{
  return info->si_code == SI_KERNEL;
}

static guint64
parse_mask (const char *status, const char *field)
{
  const char *line = strstr (status, field);

  return line != NULL ? g_ascii_strtoull (line + strlen (field), NULL, 16) : 0;
}

gboolean
ts_process_get_signals (GPid pid, guint64 *caught, guint64 *ignored)
{
  g_autofree char *status = NULL;

  if (!read_about (pid, "status", &status))
    return FALSE;
  *caught = parse_mask (status, "\nSigCgt:");
  *ignored = parse_mask (status, "\nSigIgn:");
  return TRUE;
}

char *
ts_process_name_descriptor (GPid pid, int fd)
{
  return g_strdup_printf ("/proc/%d/fd/%d", pid, fd);
}

int
ts_process_open_tagged_file (const char *tag)
{
  return memfd_create (tag, MFD_CLOEXEC);
}

gboolean
ts_process_has_tagged_file (GPid pid, int fd, const char *tag)
{
  g_autofree char *link = ts_process_name_descriptor (pid, fd);
  g_autofree char *target = g_file_read_link (link, NULL);
  g_autofree char *expected = g_strdup_printf ("/memfd:%s (deleted)", tag);
  struct stat process;

  return g_strcmp0 (target, expected) == 0 && lstat (link, &process) == 0
         && process.st_uid == geteuid ();
}

GPid
ts_process_find_by_tagged_file (int fd, const char *tag)
{
  g_autoptr (GDir) processes = g_dir_open ("/proc", 0, NULL);

  for (const char *entry; processes != NULL && (entry = g_dir_read_name (processes)) != NULL;)
    {
      GPid pid = (GPid) g_ascii_strtoll (entry, NULL, 10);

      if (pid > 0 && ts_process_has_tagged_file (pid, fd, tag))
        return pid;
    }
  return 0;
}

/* Otherwise glibc keeps freed arrays of up to 32 MB for the thread that had them. */
void
ts_process_return_freed_memory (void)
{
#ifdef M_MMAP_THRESHOLD
  mallopt (M_MMAP_THRESHOLD, 2 << 20);
  mallopt (M_TRIM_THRESHOLD, 4 << 20);
#endif
}
