#include "format/standby.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "format/rejoin.h"
#include "platform/files.h"
#include "platform/process.h"

#define FIFO_FD 3 /* as in the script */
#define HEADER_FD 4
#define SCRIPT "read -r line; [ \"$line\" = end ] || exec cat <&3; exec 3<&-"
#define EXIT_POLL_US G_TIME_SPAN_MILLISECOND
#define EXIT_PATIENCE_US (5 * G_TIME_SPAN_SECOND)

struct TsStandby
{
  int fifo;
  int header;              /* a file in memory, by whose name the process is found */
  int gate;                /* a line, or our end, wakes it */
  GByteArray *header_copy; /* while a header is coming */
};

static gboolean
is_standby (GPid pid, const char *name)
{
  return ts_process_has_tagged_file (pid, HEADER_FD, name);
}

static GBytes *
read_header (GPid standby)
{
  g_autofree char *link = ts_process_name_descriptor (standby, HEADER_FD);
  char *bytes;
  gsize size;

  return g_file_get_contents (link, &bytes, &size, NULL) ? g_bytes_new_take (bytes, size) : NULL;
}

/* Ends @standby and waits for that. Until it has gone, it could take bytes from the middle of what
 * we read. */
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
spawn (const TsStandby *self, int gate)
{
  static const char *const argv[] = { "/bin/sh", "-c", SCRIPT, "threadscope-standby", NULL };
  static const int targets[] = { FIFO_FD, HEADER_FD };
  g_autofree char *path = ts_process_name_descriptor (getpid (), self->fifo);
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
  int created = ts_process_open_tagged_file (name);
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

static void
set_header (const TsStandby *self, const guint8 *bytes, gsize size)
{
  /* A failure is ignored, as only the next reader needs the header. */
  G_GNUC_UNUSED gboolean is_written =
      ftruncate (self->header, 0) == 0 && pwrite (self->header, bytes, size, 0) >= 0;
}

/* The new one is in place before the old one goes, in case we are killed in between. */
TsStandby *
ts_standby_new (int fifo, GBytes **header)
{
  g_autofree char *name = name_standby (fifo);
  TsStandby *self;
  GPid earlier;
  int ends[2];

  *header = NULL;
  if (flock (fifo, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    return NULL;
  earlier = ts_process_find_by_tagged_file (HEADER_FD, name);
  self = g_new (TsStandby, 1);
  *self = (TsStandby){ fifo, create_header_file (name), -1 };
  if (earlier != 0)
    *header = read_header (earlier);
  if (*header != NULL)
    set_header (self, g_bytes_get_data (*header, NULL), g_bytes_get_size (*header));
  if (self->header >= 0 && ts_socket_open_pair (ends))
    {
      self->gate = ends[0];
      spawn (self, ends[1]);
      close (ends[1]);
    }
  if (earlier != 0)
    dismiss (earlier, name);
  ts_standby_expect_header (self);
  return self;
}

void
ts_standby_expect_header (TsStandby *self)
{
  g_clear_pointer (&self->header_copy, g_byte_array_unref);
  self->header_copy = g_byte_array_new ();
}

/* A stream that is joined in the middle has no header, and the earlier one then stays. */
void
ts_standby_add (TsStandby *self, const guint8 *bytes, gsize size)
{
  if (self->header_copy == NULL || !ts_rejoin_copy_header (self->header_copy, bytes, size))
    return;
  if (self->header_copy->len > 0)
    set_header (self, self->header_copy->data, self->header_copy->len);
  g_clear_pointer (&self->header_copy, g_byte_array_unref);
}

/* Closing the gate is not enough if this process has forked. If the writer has gone, the standby
 * must be gone too before we return, or it would take the start of the next writer's log. */
static void
wake (const TsStandby *self)
{
  struct pollfd fifo = { self->fifo };
  gboolean has_ended = poll (&fifo, 1, 0) > 0 && (fifo.revents & POLLHUP) != 0;
  const char *line = has_ended ? "end\n" : "\n";

  send (self->gate, line, strlen (line), MSG_NOSIGNAL);
  if (has_ended)
    poll (&(struct pollfd){ self->gate, POLLIN }, 1, EXIT_PATIENCE_US / G_TIME_SPAN_MILLISECOND);
  close (self->gate);
}

void
ts_standby_free (TsStandby *self)
{
  if (self->gate >= 0)
    wake (self);
  if (self->header >= 0)
    close (self->header);
  (void) flock (self->fifo, LOCK_UN);
  g_clear_pointer (&self->header_copy, g_byte_array_unref);
  g_free (self);
}
