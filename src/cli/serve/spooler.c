#include "cli/serve/spooler.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <glib/gi18n-lib.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/system-error.h"
#include "cli/command.h"
#include "live/bounded-log.h"
#include "live/reader.h"
#include "live/sender.h"
#include "platform/files.h"
#include "platform/process.h"

#define DEFAULT_KEPT_BYTES 100000000 /* the size limit when --keep gives a time */
#define LEAST_KEPT_BYTES 1000000
#define POLL_US (20 * G_TIME_SPAN_MILLISECOND)

/* The descriptors of the spooler's process. On CONTROL the server sends a byte when the program has
 * ended. */
enum
{
  PIPE = STDERR_FILENO + 1,
  LOG,
  DATA,
  CONTROL,
  N_DESCRIPTORS
};

TsSpooler *
ts_spooler_new (GError **error)
{
  TsSpooler *self;
  int ends[2];

  if (!g_unix_open_pipe (ends, FD_CLOEXEC, error))
    return NULL;
  close (ends[1]);
  self = g_new0 (TsSpooler, 1);
  self->pipe = ends[0];
  self->pipe_path = ts_process_name_descriptor (getpid (), self->pipe);
  self->control = -1;
  if (self->pipe_path != NULL)
    return self;
  g_set_error_literal (
      error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
      _ ("Only on Linux can the log’s file be kept small. To let it grow, name it with -o FILE"));
  ts_spooler_free (self);
  return NULL;
}

static void
stop (TsSpooler *self)
{
  if (self->control < 0)
    return;
  send (self->control, "", 1, MSG_NOSIGNAL);
  close (g_steal_fd (&self->control));
  (void) TS_RETRY (waitpid (self->pid, NULL, 0));
}

void
ts_spooler_free (TsSpooler *self)
{
  stop (self);
  close (self->pipe);
  g_free (self->pipe_path);
  g_free (self);
}

/* If the server is gone, the program has been interrupted, and will close its log. */
static gboolean
should_stop (gboolean is_log_open)
{
  gssize size = recv (CONTROL, &(char){ 0 }, 1, MSG_DONTWAIT | MSG_PEEK);

  return size > 0 || (size == 0 && !is_log_open);
}

static void
spool (TsLiveReader *reader, TsBoundedLog *log, TsSender *sender)
{
  gboolean is_log_open = FALSE;

  for (;;)
    {
      g_autofree TsChunk *chunk = ts_live_reader_pop (reader, POLL_US);
      g_autoptr (GError) error = NULL;

      if (should_stop (is_log_open || chunk != NULL))
        ts_live_reader_stop (reader);
      if (chunk == NULL)
        continue;
      if (!ts_bounded_log_take (log, chunk, &error))
        ts_complain (_ ("warning: the log’s file is incomplete: %s"), error->message);
      if (chunk->type == TS_CHUNK_STOPPED)
        return;
      is_log_open = chunk->type == TS_CHUNK_BYTES || chunk->type == TS_CHUNK_DROPPED;
      if (is_log_open)
        ts_sender_add (sender, g_steal_pointer (&chunk));
    }
}

/* Puts @fds at PIPE and on, and closes the rest: the port must close with the server, and so must
 * the pipe by which the program learns of that. */
static void
keep_descriptors (int *fds)
{
  for (int i = 0; i < N_DESCRIPTORS - PIPE; i++)
    fds[i] = fcntl (fds[i], F_DUPFD, N_DESCRIPTORS);
  for (int i = 0; i < N_DESCRIPTORS - PIPE; i++)
    dup2 (fds[i], PIPE + i);
  ts_process_close_from (N_DESCRIPTORS);
}

/* The spooler ignores the signals that stop a whole service, because the program writes its last
 * events after them. */
G_NORETURN static void
become_spooler (int *fds, const char *log_path, guint64 kept_bytes)
{
  static const int ignored[] = { SIGHUP, SIGINT, SIGTERM, SIGPIPE, SIGXFSZ };
  g_autofree char *pipe_path = ts_process_name_descriptor (getpid (), PIPE);
  TsBoundedLog *log;
  TsSender *sender;
  TsLiveReader *reader;

  setsid ();
  ts_process_set_name ("ts-spooler");
  for (gsize i = 0; i < G_N_ELEMENTS (ignored); i++)
    (void) signal (ignored[i], SIG_IGN);
  keep_descriptors (fds);
  reader = ts_live_reader_follow (pipe_path, NULL);
  if (reader == NULL)
    _exit (1);
  log = ts_bounded_log_new (log_path, LOG, kept_bytes);
  sender = ts_sender_new (DATA);
  spool (reader, log, sender);
  ts_sender_free (sender);
  ts_live_reader_free (reader);
  _exit (0);
}

TsLive *
ts_spooler_start (TsSpooler *self, const TsRecordFiles *files, const TsKeep *keep, GError **error)
{
  guint64 kept_bytes = keep->bytes > 0 ? MAX (keep->bytes, LEAST_KEPT_BYTES) : DEFAULT_KEPT_BYTES;
  int data[2] = { -1, -1 };
  int control[2] = { -1, -1 };

  if (ts_socket_open_pair (data) && ts_socket_open_pair (control))
    self->pid = fork ();
  else
    self->pid = -1;
  if (self->pid == 0)
    become_spooler ((int[]){ self->pipe, files->log_fd, data[1], control[1] }, files->log_path,
                    kept_bytes);
  if (self->pid < 0)
    {
      ts_fail_by_errno (NULL, error);
      return NULL;
    }
  close (data[1]);
  close (control[1]);
  self->control = control[0];
  return ts_live_receive (data[0], keep);
}

void
ts_spooler_finish (TsSpooler *self, TsLive *live)
{
  stop (self);
  while (!ts_live_get_status (live).is_final)
    g_usleep (G_TIME_SPAN_MILLISECOND);
}
