#include "live/standby.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#define FIFO_FD 3
#define HEADER_FD 4
#define SCRIPT ("read -r _; exec cat <&" G_STRINGIFY (FIFO_FD))
#define EXIT_POLL_US G_TIME_SPAN_MILLISECOND
#define EXIT_PATIENCE_US (5 * G_TIME_SPAN_SECOND)

struct TsStandby
{
  int header; /* a file in memory, by whose name the process is found */
  int gate;   /* a line, or our end, sets it reading */
};

static char *
name_header_link (GPid pid)
{
  return g_strdup_printf ("/proc/%d/fd/%d", pid, HEADER_FD);
}

static gboolean
is_standby (GPid pid, const char *name)
{
  g_autofree char *link = name_header_link (pid);
  g_autofree char *target = g_file_read_link (link, NULL);
  g_autofree char *expected = g_strdup_printf ("/memfd:%s (deleted)", name);
  struct stat process;

  return g_strcmp0 (target, expected) == 0 && lstat (link, &process) == 0
         && process.st_uid == geteuid ();
}

/* Its pid, or 0. */
static GPid
find_standby (const char *name)
{
  g_autoptr (GDir) processes = g_dir_open ("/proc", 0, NULL);

  for (const char *entry; processes != NULL && (entry = g_dir_read_name (processes)) != NULL;)
    {
      GPid pid = (GPid) g_ascii_strtoll (entry, NULL, 10);

      if (pid > 0 && is_standby (pid, name))
        return pid;
    }
  return 0;
}

static GBytes *
read_header (GPid standby)
{
  g_autofree char *link = name_header_link (standby);
  char *bytes;
  gsize size;

  return g_file_get_contents (link, &bytes, &size, NULL) ? g_bytes_new_take (bytes, size) : NULL;
}

/* Until it has gone, it could take bytes from the middle of what we read. */
static void
dismiss (GPid standby, const char *name)
{
  gint64 deadline = g_get_monotonic_time () + EXIT_PATIENCE_US;

  if (is_standby (standby, name))
    kill (standby, SIGKILL);
  while (is_standby (standby, name) && g_get_monotonic_time () < deadline)
    g_usleep (EXIT_POLL_US);
}

static void
leave_terminal (gpointer data)
{
  setsid ();
}

/* It opens the FIFO anew, because our descriptor does not block, and holds our lock. */
static void
spawn (const TsStandby *self, int fifo, int gate)
{
  static const char *const argv[] = { "/bin/sh", "-c", SCRIPT, "threadscope-standby", NULL };
  static const int targets[] = { FIFO_FD, HEADER_FD };
  g_autofree char *path = g_strdup_printf ("/proc/self/fd/%d", fifo);
  int sources[] = { open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK), self->header };

  if (sources[0] < 0)
    return;
  if (fcntl (sources[0], F_SETFL, 0) == 0)
    g_spawn_async_with_pipes_and_fds (
        "/", argv, NULL, G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL, leave_terminal,
        NULL, gate, -1, -1, sources, targets, G_N_ELEMENTS (targets), NULL, NULL, NULL, NULL, NULL);
  close (sources[0]);
}

/* Never as HEADER_FD, or this process would pass for a standby. */
static int
create_header_file (const char *name)
{
  int created = memfd_create (name, MFD_CLOEXEC);
  int fd = fcntl (created, F_DUPFD_CLOEXEC, HEADER_FD + 1);

  if (created >= 0)
    close (created);
  return fd;
}

static char *
name_standby (int fifo)
{
  struct stat status = { 0 };

  (void) fstat (fifo, &status);
  return g_strdup_printf ("threadscope-header-%" G_GUINT64_FORMAT "-%" G_GUINT64_FORMAT,
                          (guint64) status.st_dev, (guint64) status.st_ino);
}

/* The new one is in place before the old one goes, in case we are killed in between. */
TsStandby *
ts_standby_new (int fifo, GBytes **header)
{
  TsStandby *self = g_new (TsStandby, 1);
  g_autofree char *name = name_standby (fifo);
  GPid earlier = find_standby (name);
  int ends[2];

  *header = earlier != 0 ? read_header (earlier) : NULL;
  *self = (TsStandby){ create_header_file (name), -1 };
  if (*header != NULL)
    ts_standby_set_header (self, g_bytes_get_data (*header, NULL), g_bytes_get_size (*header));
  if (self->header >= 0 && socketpair (AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0)
    {
      self->gate = ends[0];
      spawn (self, fifo, ends[1]);
      close (ends[1]);
    }
  if (earlier != 0)
    dismiss (earlier, name);
  return self;
}

void
ts_standby_set_header (TsStandby *self, const guint8 *bytes, gsize size)
{
  /* Without the header, only the next reader is at a loss. */
  G_GNUC_UNUSED gboolean is_written =
      ftruncate (self->header, 0) == 0 && pwrite (self->header, bytes, size, 0) >= 0;
}

void
ts_standby_free (TsStandby *self)
{
  /* Closing is not enough if this process has forked. */
  if (self->gate >= 0)
    {
      send (self->gate, "\n", 1, MSG_NOSIGNAL);
      close (self->gate);
    }
  if (self->header >= 0)
    close (self->header);
  g_free (self);
}
