#include "live/reader.h"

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
#include "platform/files.h"

#define FILE_BACKLOG ((gsize) 8 << 20)
#define PIPE_SIZE (1 << 20)
#define MOST_IN_TRANSIT ((gint64) 8 << 20)
#define POLL_MS 20
#define RETRY_MS 100

struct TsLiveReader
{
  void (*visit) (TsLiveReader *reader); /* reads the path, address or socket to its end */
  char *path;
  GSocketConnectable *address;
  TsControl *control; /* if there is an address */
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
push (TsLiveReader *reader, TsChunkType type, gconstpointer bytes, gsize size)
{
  TsChunk *chunk = g_malloc (sizeof *chunk + (bytes != NULL ? size : 0));

  chunk->type = type;
  chunk->size = size;
  if (bytes != NULL)
    memcpy (chunk->bytes, bytes, size);
  if (type == TS_CHUNK_BYTES)
    reader->backlog += sizeof *chunk + size;
  g_async_queue_push (reader->chunks, chunk);
}

static void
report_dropped (TsLiveReader *reader)
{
  if (reader->dropped > 0)
    push (reader, TS_CHUNK_DROPPED, NULL, reader->dropped);
  reader->dropped = 0;
}

static void
offer (TsLiveReader *reader, const guint8 *bytes, gsize size)
{
  if (ts_backlog_is_full (reader->backlog, reader->limit, reader->dropped > 0))
    reader->dropped += size;
  else
    {
      report_dropped (reader);
      push (reader, TS_CHUNK_BYTES, bytes, size);
    }
}

/* No chunk is larger than the buffer. */
static void
offer_in_pieces (TsLiveReader *reader, GBytes *bytes)
{
  gsize size;
  const guint8 *data = g_bytes_get_data (bytes, &size);

  for (gsize done = 0; done < size; done += sizeof reader->buffer)
    offer (reader, data + done, MIN (size - done, sizeof reader->buffer));
}

/* The writer whose log a standby was discarding is still there. */
static void
begin_rejoining (TsLiveReader *reader)
{
  g_autoptr (GBytes) header = g_steal_pointer (&reader->old_header);

  reader->rejoin = ts_rejoin_new (header);
  if (reader->rejoin == NULL)
    return;
  push (reader, TS_CHUNK_JOINED, NULL, 0);
  offer_in_pieces (reader, header);
}

static void
take_from_stream (TsLiveReader *reader, gsize size)
{
  g_autoptr (GBytes) rest = NULL;

  if (reader->standby != NULL)
    ts_standby_add (reader->standby, reader->buffer, size);
  if (reader->rejoin == NULL)
    {
      offer (reader, reader->buffer, size);
      return;
    }
  rest = ts_rejoin_push (reader->rejoin, reader->buffer, size);
  if (rest != NULL)
    {
      offer_in_pieces (reader, rest);
      g_clear_pointer (&reader->rejoin, ts_rejoin_free);
    }
}

/* Waits until @fd, which may be -1, can be read. FALSE if the reader was asked to stop. */
static gboolean
wait_for (TsLiveReader *reader, int fd, int timeout_ms)
{
  GPollFD fds[] = { reader->stop_fd, { fd, G_IO_IN, 0 } };

  if (g_cancellable_is_cancelled (reader->stop))
    return FALSE;
  g_poll (fds, G_N_ELEMENTS (fds), timeout_ms);
  return TRUE;
}

/* Reads until the writer goes away, or the reader is asked to stop. */
static void
read_stream (TsLiveReader *reader, int fd)
{
  gboolean has_read = FALSE;

  while (!reader->abandoned && reader->after_stop < MOST_IN_TRANSIT)
    {
      gssize size = read (fd, reader->buffer, sizeof reader->buffer);
      gboolean is_gone = size == 0 || (size < 0 && errno != EAGAIN && errno != EINTR);

      if (!is_gone && reader->old_header != NULL)
        {
          begin_rejoining (reader);
          has_read = TRUE;
        }
      if (size > 0)
        {
          take_from_stream (reader, size);
          has_read = TRUE;
          reader->after_stop += g_cancellable_is_cancelled (reader->stop) ? size : 0;
        }
      else if (is_gone || !wait_for (reader, fd, -1))
        break;
    }
  report_dropped (reader);
  if (has_read)
    push (reader, TS_CHUNK_CLOSED, NULL, 0);
}

static gboolean
is_replaced (const TsLiveReader *reader, const struct stat *opened)
{
  struct stat now;

  return stat (reader->path, &now) == 0
         && (now.st_dev != opened->st_dev || now.st_ino != opened->st_ino);
}

static void
report_absent (TsLiveReader *reader, const char *cause)
{
  push (reader, TS_CHUNK_ABSENT, cause, strlen (cause) + 1);
}

/* The FIFO stays open between writers, so that no writer ever finds it without a reader. */
static void
read_fifo (TsLiveReader *reader, int fd, const struct stat *opened)
{
  /* Two readers would each get scraps of the log. */
  reader->standby = ts_standby_new (fd, &reader->old_header);
  if (reader->standby == NULL)
    {
      report_absent (reader, _ ("Another ThreadScope is reading this FIFO"));
      return;
    }
  ts_pipe_enlarge (fd, PIPE_SIZE);
  push (reader, TS_CHUNK_FIFO, NULL, 0);
  do
    {
      read_stream (reader, fd);
      ts_standby_expect_header (reader->standby);
      g_clear_pointer (&reader->old_header, g_bytes_unref);
      g_clear_pointer (&reader->rejoin, ts_rejoin_free);
    }
  while (!is_replaced (reader, opened) && wait_for (reader, -1, POLL_MS));
  g_clear_pointer (&reader->standby, ts_standby_free);
}

/* A file can be truncated and grow past our offset between two reads, so its size proves nothing.
 * Each read therefore begins with the last bytes of the one before, and checks that they are
 * unchanged. */
static void
read_file (TsLiveReader *reader, int fd, const struct stat *opened)
{
  guint8 tail[256];
  gssize n_tail = 0;
  off_t offset = 0;
  off_t end = -1;

  while (!reader->abandoned && (end < 0 || offset < end))
    {
      gssize size;

      if (end < 0 && g_cancellable_is_cancelled (reader->stop))
        end = lseek (fd, 0, SEEK_END);
      if (reader->backlog > FILE_BACKLOG)
        {
          g_usleep (G_TIME_SPAN_MILLISECOND);
          continue;
        }
      size = pread (fd, reader->buffer, sizeof reader->buffer, offset - n_tail);
      if (size < n_tail || memcmp (reader->buffer, tail, n_tail) != 0
          || (size == n_tail && is_replaced (reader, opened)))
        {
          push (reader, TS_CHUNK_REPLACED, NULL, 0);
          return;
        }
      if (size == n_tail)
        {
          wait_for (reader, -1, POLL_MS);
          continue;
        }
      push (reader, TS_CHUNK_BYTES, reader->buffer + n_tail, size - n_tail);
      offset += size - n_tail;
      n_tail = MIN (size, (gssize) sizeof tail);
      memcpy (tail, reader->buffer + size - n_tail, n_tail);
    }
}

static void
visit_path (TsLiveReader *reader)
{
  int fd = open (reader->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  struct stat status;

  if (fd < 0 || fstat (fd, &status) != 0)
    report_absent (reader, g_strerror (errno));
  else if (S_ISREG (status.st_mode))
    read_file (reader, fd, &status);
  else if (S_ISFIFO (status.st_mode))
    read_fifo (reader, fd, &status);
  else
    report_absent (reader, _ ("It is neither a file nor a FIFO"));
  if (fd >= 0)
    close (fd);
}

static void
visit_socket (TsLiveReader *reader)
{
  g_autoptr (GSocketClient) client =
      g_object_new (G_TYPE_SOCKET_CLIENT, "enable-proxy", FALSE, NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (GSocketConnection) connection =
      g_socket_client_connect (client, reader->address, reader->stop, &error);

  if (connection != NULL)
    {
      int fd = g_socket_get_fd (g_socket_connection_get_socket (connection));

      ts_control_attach (reader->control, fd);
      read_stream (reader, fd);
      ts_control_detach (reader->control);
    }
  else if (!g_cancellable_is_cancelled (reader->stop))
    report_absent (reader, error->message);
}

/* FALSE if the sender is gone, or we are to stop. */
static gboolean
receive (TsLiveReader *reader, gpointer buffer, gsize size)
{
  for (gsize done = 0; done < size;)
    {
      gssize step = recv (reader->socket, (guint8 *) buffer + done, size - done, MSG_DONTWAIT);

      if (step > 0)
        done += step;
      else if (step == 0 || (errno != EAGAIN && errno != EINTR)
               || !wait_for (reader, reader->socket, -1))
        return FALSE;
    }
  return TRUE;
}

static void
visit_sender (TsLiveReader *reader)
{
  TsChunk chunk;

  while (!reader->abandoned && receive (reader, &chunk, sizeof chunk))
    if (chunk.type == TS_CHUNK_DROPPED)
      reader->dropped += chunk.size;
    else if (chunk.size <= sizeof reader->buffer && receive (reader, reader->buffer, chunk.size))
      offer (reader, reader->buffer, chunk.size);
    else
      break;
  report_dropped (reader);
  close (reader->socket);
  ts_live_reader_stop (reader);
}

static gpointer
run (gpointer data)
{
  TsLiveReader *reader = data;

  do
    reader->visit (reader);
  while (wait_for (reader, -1, reader->path != NULL ? POLL_MS : RETRY_MS));
  push (reader, TS_CHUNK_STOPPED, NULL, 0);
  return NULL;
}

/* Takes @path, @address or @socket, whichever @visit reads. */
static TsLiveReader *
start (void (*visit) (TsLiveReader *), char *path, GSocketConnectable *address, int socket,
       gsize backlog)
{
  TsLiveReader *reader = g_new0 (TsLiveReader, 1);

  reader->visit = visit;
  reader->path = path;
  reader->address = address;
  reader->control = address != NULL ? ts_control_new () : NULL;
  reader->socket = socket;
  reader->limit = backlog;
  reader->stop = g_cancellable_new ();
  g_cancellable_make_pollfd (reader->stop, &reader->stop_fd);
  reader->chunks = g_async_queue_new_full (g_free);
  reader->thread = g_thread_new ("live-read", run, reader);
  return reader;
}

TsLiveReader *
ts_live_reader_follow (const char *path, GError **error)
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
    return start (visit_path, g_strdup (path), NULL, -1, TS_LIVE_READER_BACKLOG);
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

TsLiveReader *
ts_live_reader_connect (const char *address, gsize backlog, GError **error)
{
  GSocketConnectable *parsed = parse_address (address);
  g_autofree char *name = g_filename_display_name (address);

  if (parsed != NULL)
    return start (visit_socket, NULL, parsed, -1, backlog);
  g_set_error (error, TS_ERROR, TS_ERROR_BAD_VALUE,
               _ ("“%s” is not an address: give HOST:PORT, or the path of a Unix socket, of at "
                  "most 107 bytes"),
               name);
  return NULL;
}

TsLiveReader *
ts_live_reader_receive (int socket)
{
  return start (visit_sender, NULL, NULL, socket, TS_LIVE_READER_BACKLOG);
}

TsControl *
ts_live_reader_get_control (TsLiveReader *reader)
{
  return reader->control;
}

void
ts_live_reader_stop (TsLiveReader *reader)
{
  g_cancellable_cancel (reader->stop);
}

void
ts_live_reader_abandon (TsLiveReader *reader)
{
  reader->abandoned = TRUE;
  ts_live_reader_stop (reader);
}

void
ts_live_reader_free (TsLiveReader *reader)
{
  ts_live_reader_abandon (reader);
  g_thread_join (reader->thread);
  g_async_queue_unref (reader->chunks);
  g_cancellable_release_fd (reader->stop);
  g_object_unref (reader->stop);
  g_clear_object (&reader->address);
  g_clear_pointer (&reader->control, ts_control_free);
  g_free (reader->path);
  g_free (reader);
}

TsChunk *
ts_live_reader_pop (TsLiveReader *reader, gint64 timeout)
{
  TsChunk *chunk = g_async_queue_timeout_pop (reader->chunks, MAX (timeout, 0));

  if (chunk != NULL && chunk->type == TS_CHUNK_BYTES)
    reader->backlog -= sizeof *chunk + chunk->size;
  return chunk;
}
