#include "live/drain.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixsocketaddress.h>
#include <glib/gi18n-lib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <threadscope/error.h>
#include <unistd.h>

#include "format/rejoin.h"
#include "format/standby.h"
#include "index/lane-queue.h"

#define FILE_BACKLOG ((gsize) 8 << 20)
#define PIPE_SIZE (1 << 20)
#define MOST_IN_TRANSIT ((gint64) 8 << 20)
#define POLL_MS 20
#define RETRY_MS 100

struct TsDrain
{
  void (*visit) (TsDrain *drain); /* reads one of the next three until it ends */
  char *path;
  GSocketConnectable *address;
  int socket;

  GThread *thread;
  GCancellable *stop;
  GPollFD stop_fd;
  GAsyncQueue *chunks;
  gsize limit;
  _Atomic gsize backlog;
  _Atomic gboolean abandoned;

  gsize dropped;      /* and not yet reported */
  gint64 after_stop;  /* bytes read since then */
  TsStandby *standby; /* while a FIFO is open */
  GBytes *old_header; /* from an earlier standby, until a writer is found */
  TsRejoin *rejoin;   /* from then until a block begins */
  guint8 buffer[TS_MAX_RUN_SIZE];
};

static void
push (TsDrain *drain, TsChunkType type, gconstpointer bytes, gsize size)
{
  TsChunk *chunk = g_malloc (sizeof *chunk + (bytes != NULL ? size : 0));

  chunk->type = type;
  chunk->size = size;
  if (bytes != NULL)
    memcpy (chunk->bytes, bytes, size);
  if (type == TS_CHUNK_BYTES)
    drain->backlog += sizeof *chunk + size;
  g_async_queue_push (drain->chunks, chunk);
}

static void
report_dropped (TsDrain *drain)
{
  if (drain->dropped > 0)
    push (drain, TS_CHUNK_DROPPED, NULL, drain->dropped);
  drain->dropped = 0;
}

static void
offer (TsDrain *drain, const guint8 *bytes, gsize size)
{
  if (ts_backlog_is_full (drain->backlog, drain->limit, drain->dropped > 0))
    drain->dropped += size;
  else
    {
      report_dropped (drain);
      push (drain, TS_CHUNK_BYTES, bytes, size);
    }
}

/* No chunk is larger than the buffer. */
static void
offer_in_pieces (TsDrain *drain, GBytes *bytes)
{
  gsize size;
  const guint8 *data = g_bytes_get_data (bytes, &size);

  for (gsize done = 0; done < size; done += sizeof drain->buffer)
    offer (drain, data + done, MIN (size - done, sizeof drain->buffer));
}

/* The writer whose log a standby was discarding is still there. */
static void
begin_rejoining (TsDrain *drain)
{
  g_autoptr (GBytes) header = g_steal_pointer (&drain->old_header);

  drain->rejoin = ts_rejoin_new (header);
  if (drain->rejoin == NULL)
    return;
  push (drain, TS_CHUNK_JOINED, NULL, 0);
  offer_in_pieces (drain, header);
}

static void
take_from_stream (TsDrain *drain, gsize size)
{
  g_autoptr (GBytes) rest = NULL;

  if (drain->standby != NULL)
    ts_standby_add (drain->standby, drain->buffer, size);
  if (drain->rejoin == NULL)
    {
      offer (drain, drain->buffer, size);
      return;
    }
  rest = ts_rejoin_push (drain->rejoin, drain->buffer, size);
  if (rest != NULL)
    {
      offer_in_pieces (drain, rest);
      g_clear_pointer (&drain->rejoin, ts_rejoin_free);
    }
}

/* Until @fd, which may be -1, can be read. FALSE if we are to stop. */
static gboolean
wait_for (TsDrain *drain, int fd, int timeout_ms)
{
  GPollFD fds[] = { drain->stop_fd, { fd, G_IO_IN, 0 } };

  if (g_cancellable_is_cancelled (drain->stop))
    return FALSE;
  g_poll (fds, G_N_ELEMENTS (fds), timeout_ms);
  return TRUE;
}

/* Until the writer goes away, or we stop. */
static void
read_stream (TsDrain *drain, int fd)
{
  gboolean has_read = FALSE;

  while (!drain->abandoned && drain->after_stop < MOST_IN_TRANSIT)
    {
      gssize size = read (fd, drain->buffer, sizeof drain->buffer);
      gboolean is_gone = size == 0 || (size < 0 && errno != EAGAIN && errno != EINTR);

      if (!is_gone && drain->old_header != NULL)
        {
          begin_rejoining (drain);
          has_read = TRUE;
        }
      if (size > 0)
        {
          take_from_stream (drain, size);
          has_read = TRUE;
          drain->after_stop += g_cancellable_is_cancelled (drain->stop) ? size : 0;
        }
      else if (is_gone || !wait_for (drain, fd, -1))
        break;
    }
  report_dropped (drain);
  if (has_read)
    push (drain, TS_CHUNK_CLOSED, NULL, 0);
}

static gboolean
is_replaced (const TsDrain *drain, const struct stat *opened)
{
  struct stat now;

  return stat (drain->path, &now) == 0
         && (now.st_dev != opened->st_dev || now.st_ino != opened->st_ino);
}

static void
report_absent (TsDrain *drain, const char *cause)
{
  push (drain, TS_CHUNK_ABSENT, cause, strlen (cause) + 1);
}

/* It stays open between writers, so that none ever finds it without a reader. */
static void
read_fifo (TsDrain *drain, int fd, const struct stat *opened)
{
  /* Two readers would each get scraps of the log. */
  drain->standby = ts_standby_new (fd, &drain->old_header);
  if (drain->standby == NULL)
    {
      report_absent (drain, _ ("Another ThreadScope is reading this FIFO"));
      return;
    }
  /* A larger pipe is only a help, so a refusal does not matter. */
  (void) fcntl (fd, F_SETPIPE_SZ, PIPE_SIZE);
  push (drain, TS_CHUNK_FIFO, NULL, 0);
  do
    {
      read_stream (drain, fd);
      ts_standby_expect_header (drain->standby);
      g_clear_pointer (&drain->old_header, g_bytes_unref);
      g_clear_pointer (&drain->rejoin, ts_rejoin_free);
    }
  while (!is_replaced (drain, opened) && wait_for (drain, -1, POLL_MS));
  g_clear_pointer (&drain->standby, ts_standby_free);
}

/* A file can be truncated and grow past our place between two looks, so its size proves nothing:
 * each read begins with the last bytes of the one before. */
static void
read_file (TsDrain *drain, int fd, const struct stat *opened)
{
  guint8 tail[256];
  gssize n_tail = 0;
  off_t offset = 0;
  off_t end = -1;

  while (!drain->abandoned && (end < 0 || offset < end))
    {
      gssize size;

      if (end < 0 && g_cancellable_is_cancelled (drain->stop))
        end = lseek (fd, 0, SEEK_END);
      if (drain->backlog > FILE_BACKLOG)
        {
          g_usleep (G_TIME_SPAN_MILLISECOND);
          continue;
        }
      size = pread (fd, drain->buffer, sizeof drain->buffer, offset - n_tail);
      if (size < n_tail || memcmp (drain->buffer, tail, n_tail) != 0
          || (size == n_tail && is_replaced (drain, opened)))
        {
          push (drain, TS_CHUNK_REPLACED, NULL, 0);
          return;
        }
      if (size == n_tail)
        {
          wait_for (drain, -1, POLL_MS);
          continue;
        }
      push (drain, TS_CHUNK_BYTES, drain->buffer + n_tail, size - n_tail);
      offset += size - n_tail;
      n_tail = MIN (size, (gssize) sizeof tail);
      memcpy (tail, drain->buffer + size - n_tail, n_tail);
    }
}

static void
visit_path (TsDrain *drain)
{
  int fd = open (drain->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  struct stat status;

  if (fd < 0 || fstat (fd, &status) != 0)
    report_absent (drain, g_strerror (errno));
  else if (S_ISREG (status.st_mode))
    read_file (drain, fd, &status);
  else if (S_ISFIFO (status.st_mode))
    read_fifo (drain, fd, &status);
  else
    report_absent (drain, _ ("It is neither a file nor a FIFO"));
  if (fd >= 0)
    close (fd);
}

static void
visit_socket (TsDrain *drain)
{
  g_autoptr (GSocketClient) client =
      g_object_new (G_TYPE_SOCKET_CLIENT, "enable-proxy", FALSE, NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (GSocketConnection) connection =
      g_socket_client_connect (client, drain->address, drain->stop, &error);

  if (connection != NULL)
    read_stream (drain, g_socket_get_fd (g_socket_connection_get_socket (connection)));
  else if (!g_cancellable_is_cancelled (drain->stop))
    report_absent (drain, error->message);
}

/* FALSE if the sender is gone, or we are to stop. */
static gboolean
receive (TsDrain *drain, gpointer buffer, gsize size)
{
  for (gsize done = 0; done < size;)
    {
      gssize step = recv (drain->socket, (guint8 *) buffer + done, size - done, MSG_DONTWAIT);

      if (step > 0)
        done += step;
      else if (step == 0 || (errno != EAGAIN && errno != EINTR)
               || !wait_for (drain, drain->socket, -1))
        return FALSE;
    }
  return TRUE;
}

static void
visit_sender (TsDrain *drain)
{
  TsChunk chunk;

  while (!drain->abandoned && receive (drain, &chunk, sizeof chunk))
    if (chunk.type == TS_CHUNK_DROPPED)
      drain->dropped += chunk.size;
    else if (chunk.size <= sizeof drain->buffer && receive (drain, drain->buffer, chunk.size))
      offer (drain, drain->buffer, chunk.size);
    else
      break;
  report_dropped (drain);
  close (drain->socket);
  ts_drain_stop (drain);
}

static gpointer
run (gpointer data)
{
  TsDrain *drain = data;

  do
    drain->visit (drain);
  while (wait_for (drain, -1, drain->path != NULL ? POLL_MS : RETRY_MS));
  push (drain, TS_CHUNK_STOPPED, NULL, 0);
  return NULL;
}

static TsDrain *
start (TsDrain *drain, void (*visit) (TsDrain *), gsize backlog)
{
  drain->visit = visit;
  drain->limit = backlog;
  drain->stop = g_cancellable_new ();
  g_cancellable_make_pollfd (drain->stop, &drain->stop_fd);
  drain->chunks = g_async_queue_new_full (g_free);
  drain->thread = g_thread_new ("live-drain", run, drain);
  return drain;
}

TsDrain *
ts_drain_follow (const char *path, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);
  const char *cause = NULL;
  struct stat status;

  if (g_str_equal (path, "-"))
    path = "/dev/stdin";
  if (access (path, R_OK) != 0 || stat (path, &status) != 0)
    cause = errno != ENOENT || path[0] == '\0' ? g_strerror (errno) : NULL;
  else if (S_ISSOCK (status.st_mode))
    cause = _ ("It is a socket: use --connect");
  else if (!S_ISREG (status.st_mode) && !S_ISFIFO (status.st_mode))
    cause = _ ("It is neither a file nor a FIFO");
  if (cause == NULL)
    {
      TsDrain *drain = g_new0 (TsDrain, 1);

      drain->path = g_strdup (path);
      return start (drain, visit_path, TS_DRAIN_BACKLOG);
    }
  g_set_error (error, TS_ERROR, TS_ERROR_BAD_VALUE, _ ("Cannot follow %s: %s"), name, cause);
  return NULL;
}

static GSocketConnectable *
parse_tcp (const char *text)
{
  g_autoptr (GSocketConnectable) address = g_network_address_parse (text, 0, NULL);

  if (address == NULL || g_network_address_get_port (G_NETWORK_ADDRESS (address)) == 0
      || text[0] == ':')
    return NULL;
  return g_steal_pointer (&address);
}

static GSocketConnectable *
parse_unix (const char *path)
{
  if (path[0] == '\0' || strlen (path) >= sizeof ((struct sockaddr_un){ 0 }).sun_path)
    return NULL;
  return G_SOCKET_CONNECTABLE (g_unix_socket_address_new (path));
}

static GSocketConnectable *
parse_address (const char *text)
{
  if (g_str_has_prefix (text, "unix:"))
    return parse_unix (text + strlen ("unix:"));
  if (g_str_has_prefix (text, "tcp:"))
    return parse_tcp (text + strlen (g_str_has_prefix (text, "tcp://") ? "tcp://" : "tcp:"));
  if (text[strspn (text, "0123456789.")] == '\0' || strstr (text, "://") != NULL)
    return NULL;
  return strchr (text, ':') != NULL && strchr (text, '/') == NULL ? parse_tcp (text)
                                                                  : parse_unix (text);
}

TsDrain *
ts_drain_connect (const char *address, gsize backlog, GError **error)
{
  GSocketConnectable *parsed = parse_address (address);
  g_autofree char *name = g_filename_display_name (address);

  if (parsed != NULL)
    {
      TsDrain *drain = g_new0 (TsDrain, 1);

      drain->address = parsed;
      return start (drain, visit_socket, backlog);
    }
  g_set_error (error, TS_ERROR, TS_ERROR_BAD_VALUE,
               _ ("“%s” is not an address: give HOST:PORT, or the path of a Unix socket, of at "
                  "most 107 bytes"),
               name);
  return NULL;
}

TsDrain *
ts_drain_receive (int socket)
{
  TsDrain *drain = g_new0 (TsDrain, 1);

  drain->socket = socket;
  return start (drain, visit_sender, TS_DRAIN_BACKLOG);
}

void
ts_drain_stop (TsDrain *drain)
{
  g_cancellable_cancel (drain->stop);
}

void
ts_drain_abandon (TsDrain *drain)
{
  drain->abandoned = TRUE;
  ts_drain_stop (drain);
}

void
ts_drain_free (TsDrain *drain)
{
  ts_drain_abandon (drain);
  g_thread_join (drain->thread);
  g_async_queue_unref (drain->chunks);
  g_cancellable_release_fd (drain->stop);
  g_object_unref (drain->stop);
  g_clear_object (&drain->address);
  g_free (drain->path);
  g_free (drain);
}

TsChunk *
ts_drain_pop (TsDrain *drain, gint64 timeout)
{
  TsChunk *chunk = g_async_queue_timeout_pop (drain->chunks, MAX (timeout, 0));

  if (chunk != NULL && chunk->type == TS_CHUNK_BYTES)
    drain->backlog -= sizeof *chunk + chunk->size;
  return chunk;
}
