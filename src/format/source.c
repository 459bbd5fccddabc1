#include "format/source.h"

#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <glib/gi18n-lib.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <threadscope/error.h>
#include <unistd.h>

#include "base/system-error.h"
#include "format/block.h"
#include "format/codec.h"
#include "format/standby.h"
#include "platform/files.h"

/* Small enough to still be in the processor's cache when it is parsed. */
#define READ_SIZE (128 << 10)
#define IDLE_MS 100
#define MAX_PROBES 20000
#define MAX_EXPANSION 500
#define FREE_EXPANSION (64 << 20) /* bytes to which that limit does not apply */

struct TsSource
{
  int fd;
  GInputStream *stream;
  TsStandby *standby; /* for a FIFO */
  GCancellable *cancellable;
  guint64 file_size; /* 0 for a pipe */
  guint64 bytes_read;
  gboolean is_at_end;
  void (*idle) (gpointer data);
  gpointer idle_data;
  GByteArray *peeked;
  gboolean has_given_peeked;

  const TsCodec *codec; /* of the latest member; NULL for a plain file */
  TsDecoder *decoder;   /* NULL between members */
  guint64 bytes_given;
  guint64 bytes_checked; /* those given by members that ended well */
  GError *failure;       /* waits until the bytes before it have been given */

  TsCodecBuffers buffers; /* its input is what has been read and not yet used */
  guint8 input[READ_SIZE];
  guint8 output[READ_SIZE];
};

/* Reads until @wanted bytes are at hand, or the file ends. */
static gboolean
fill (TsSource *source, gsize wanted, GError **error)
{
  TsCodecBuffers *buffers = &source->buffers;

  while (buffers->in_size < wanted && !source->is_at_end)
    {
      gssize size;

      buffers->in = memmove (source->input, buffers->in, buffers->in_size);
      if (source->idle != NULL && source->file_size == 0
          && g_poll (&(GPollFD){ source->fd, G_IO_IN, 0 }, 1, IDLE_MS) == 0)
        source->idle (source->idle_data);
      size = g_input_stream_read (source->stream, source->input + buffers->in_size,
                                  READ_SIZE - buffers->in_size, source->cancellable, error);
      if (size < 0)
        return FALSE;
      if (source->standby != NULL)
        ts_standby_add (source->standby, source->input + buffers->in_size, size);
      source->is_at_end = size == 0;
      source->bytes_read += size;
      buffers->in_size += size;
    }
  return TRUE;
}

static gboolean
open_file (TsSource *source, const char *path, GError **error)
{
  struct stat status;

  /* Without O_NONBLOCK, opening a FIFO would wait for its writer where nothing can cancel it. */
  source->fd = g_str_equal (path, "-") ? fcntl (STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                       : open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (source->fd < 0 || fstat (source->fd, &status) != 0)
    return ts_fail_by_errno (NULL, error);
  source->stream = g_unix_input_stream_new (source->fd, TRUE);
  if (S_ISDIR (status.st_mode))
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_IS_DIRECTORY,
                           _ ("This is a directory. Open one of the .eventlog files in it"));
      return FALSE;
    }
  /* The writer of a pipe from the shell is a program such as zcat, which should end when we do. */
  if (S_ISFIFO (status.st_mode) && !ts_pipe_is_unnamed (source->fd))
    {
      g_autoptr (GBytes) old_header = NULL;

      source->standby = ts_standby_new (source->fd, &old_header);
    }
  source->file_size = S_ISREG (status.st_mode) ? status.st_size : 0;
  return TRUE;
}

TsSource *
ts_source_open (const char *path, GCancellable *cancellable, GError **error)
{
  g_autoptr (TsSource) source = g_new0 (TsSource, 1);

  source->peeked = g_byte_array_new ();
  g_set_object (&source->cancellable, cancellable);
  source->buffers.in = source->input;
  if (!open_file (source, path, error) || !fill (source, TS_CODEC_MAGIC_SIZE, error))
    return NULL;
  source->codec = ts_codec_find (source->buffers.in, source->buffers.in_size);
  return g_steal_pointer (&source);
}

void
ts_source_free (TsSource *source)
{
  g_clear_pointer (&source->decoder, ts_decoder_free);
  g_clear_pointer (&source->standby, ts_standby_free);
  g_clear_object (&source->stream);
  g_clear_object (&source->cancellable);
  g_clear_error (&source->failure);
  g_byte_array_unref (source->peeked);
  g_free (source);
}

/* Returns FALSE at the end of the file, and on failure. Zeros may pad a member. */
static gboolean
begin_member (TsSource *source, GError **error)
{
  TsCodecBuffers *buffers = &source->buffers;
  const TsCodec *codec;

  for (;; buffers->in++, buffers->in_size--)
    {
      if (!fill (source, TS_CODEC_MAGIC_SIZE, error) || buffers->in_size == 0)
        return FALSE;
      if (buffers->in[0] != 0)
        break;
    }
  codec = ts_codec_find (buffers->in, buffers->in_size);
  if (codec == NULL)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                   _ ("The file goes on after its compressed data (%s), with bytes that could not "
                      "be read"),
                   source->codec->name);
      return FALSE;
    }
  source->codec = codec;
  source->decoder = ts_decoder_new (codec);
  return TRUE;
}

/* A checksum cannot tell which of its bytes are wrong, and a decoder may go astray long before it
 * notices, so damage puts the whole member in doubt. */
static void
check_status (const TsSource *source, TsDecodeStatus status, GError **error)
{
  if (status == TS_DECODE_DAMAGED)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                 _ ("The compressed data is damaged (%s). Any event from byte %" PRIu64
                    " on may be wrong, and so may every figure"),
                 source->codec->name, source->bytes_checked);
  else if (status == TS_DECODE_TOO_LARGE)
    g_set_error (error, TS_ERROR, TS_ERROR_LIMIT,
                 _ ("The compressed data (%s) needs too much memory. To read it, unpack it first"),
                 source->codec->name);
  else if (source->bytes_given > MAX (FREE_EXPANSION, source->bytes_read * MAX_EXPANSION))
    g_set_error (error, TS_ERROR, TS_ERROR_LIMIT,
                 _ ("The compressed data expands past the limit of %d times its size. To read it "
                    "all, unpack it first"),
                 MAX_EXPANSION);
}

/* Returns whether the decoder got anywhere. */
static gboolean
decode (TsSource *source, GError **error)
{
  TsCodecBuffers before = source->buffers;
  TsDecodeStatus status = source->codec->decode (source->decoder, &source->buffers);

  source->bytes_given += before.out_size - source->buffers.out_size;
  if (status == TS_DECODE_END)
    {
      g_clear_pointer (&source->decoder, ts_decoder_free);
      source->bytes_checked = source->bytes_given;
    }
  check_status (source, status, error);
  return status != TS_DECODE_MORE || source->buffers.in_size < before.in_size
         || source->buffers.out_size < before.out_size;
}

/* Fills the output, but does not wait for input once it has something to give. */
static gsize
decompress (TsSource *source)
{
  TsCodecBuffers *buffers = &source->buffers;

  buffers->out = source->output;
  buffers->out_size = READ_SIZE;
  while (source->failure == NULL && buffers->out_size > 0)
    {
      gboolean has_output = buffers->out_size < READ_SIZE;

      if (source->decoder == NULL && (has_output || !begin_member (source, &source->failure)))
        break;
      if (decode (source, &source->failure) || source->failure != NULL)
        continue;
      if (has_output)
        break;
      if (source->is_at_end)
        g_set_error (&source->failure, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                     _ ("The compressed data is cut short (%s)"), source->codec->name);
      else
        fill (source, buffers->in_size + 1, &source->failure);
    }
  return READ_SIZE - buffers->out_size;
}

static gboolean
read_more (TsSource *source, const guint8 **bytes, gsize *size, GError **error)
{
  *size = 0;
  if (g_cancellable_set_error_if_cancelled (source->cancellable, error))
    return FALSE;
  if (source->codec == NULL)
    {
      if (!fill (source, 1, error))
        return FALSE;
      *bytes = source->buffers.in;
      *size = source->buffers.in_size;
      source->buffers.in_size = 0;
      return TRUE;
    }
  *bytes = source->output;
  *size = decompress (source);
  if (*size > 0 || source->failure == NULL)
    return TRUE;
  g_propagate_error (error, g_error_copy (source->failure));
  return FALSE;
}

TsText
ts_source_peek (TsSource *source, gsize size)
{
  const guint8 *bytes;
  gsize piece;

  while (source->peeked->len < size && read_more (source, &bytes, &piece, NULL) && piece > 0)
    g_byte_array_append (source->peeked, bytes, piece);
  return (TsText){ (const char *) source->peeked->data, source->peeked->len };
}

gboolean
ts_source_read (TsSource *source, const guint8 **bytes, gsize *size, GError **error)
{
  if (source->peeked->len == 0 || source->has_given_peeked)
    return read_more (source, bytes, size, error);
  source->has_given_peeked = TRUE;
  *bytes = source->peeked->data;
  *size = source->peeked->len;
  return TRUE;
}

void
ts_source_on_idle (TsSource *source, void (*func) (gpointer data), gpointer data)
{
  source->idle = func;
  source->idle_data = data;
}

double
ts_source_get_progress (const TsSource *source)
{
  return source->file_size > 0 ? MIN (1.0, (double) source->bytes_read / (double) source->file_size)
                               : -1;
}

gsize
ts_source_read_at (const TsSource *source, guint64 offset, guint8 *bytes, gsize size)
{
  gssize n_read = pread (source->fd, bytes, size, (off_t) offset);

  return (gsize) MAX (n_read, 0);
}

GArray *
ts_source_list_blocks (const TsSource *source, guint64 offset)
{
  g_autoptr (GArray) blocks = g_array_new (FALSE, FALSE, sizeof (TsBlock));
  guint8 marker[TS_BLOCK_MARKER_SIZE];
  TsBlock block;

  if (source->file_size == 0 || source->codec != NULL)
    return NULL;
  while (blocks->len < MAX_PROBES)
    {
      if (ts_source_read_at (source, offset, marker, sizeof marker) != sizeof marker
          || !ts_block_parse (marker, offset, &block) || block.size < sizeof marker)
        return g_steal_pointer (&blocks);
      g_array_append_val (blocks, block);
      offset += block.size;
    }
  return NULL;
}
