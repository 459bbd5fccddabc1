#include "format/source.h"

#include <archive.h>
#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <glib/gi18n-lib.h>
#include <sys/stat.h>
#include <threadscope/error.h>
#include <unistd.h>

#include "base/system-error.h"
#include "format/block.h"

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
  GCancellable *cancellable;
  GError *read_error;
  struct archive *archive;
  gboolean is_empty;
  guint64 file_size; /* 0 for a pipe */
  guint64 bytes_read;
  guint64 bytes_given;
  void (*idle) (gpointer data);
  gpointer idle_data;
  guint8 buffer[READ_SIZE];
};

static la_ssize_t
read_raw (struct archive *archive, void *data, const void **bytes)
{
  TsSource *source = data;
  gssize size;

  if (source->read_error != NULL)
    return ARCHIVE_FATAL;
  if (source->idle != NULL && source->file_size == 0
      && g_poll (&(GPollFD){ source->fd, G_IO_IN, 0 }, 1, IDLE_MS) == 0)
    source->idle (source->idle_data);
  size = g_input_stream_read (source->stream, source->buffer, READ_SIZE, source->cancellable,
                              &source->read_error);
  if (size < 0)
    return ARCHIVE_FATAL;
  source->bytes_read += size;
  *bytes = source->buffer;
  return size;
}

static gboolean
fail (TsSource *source, GError **error)
{
  const char *cause = archive_error_string (source->archive);

  if (source->read_error != NULL)
    g_propagate_error (error, g_error_copy (source->read_error));
  else
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                 _ ("The compressed data is cut short or damaged (%s)"),
                 cause != NULL ? cause : archive_filter_name (source->archive, 0));
  return FALSE;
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
  source->file_size = S_ISREG (status.st_mode) ? status.st_size : 0;
  return TRUE;
}

TsSource *
ts_source_open (const char *path, GCancellable *cancellable, GError **error)
{
  g_autoptr (TsSource) source = g_new0 (TsSource, 1);
  struct archive_entry *entry;
  int status;

  g_set_object (&source->cancellable, cancellable);
  if (!open_file (source, path, error))
    return NULL;

  source->archive = archive_read_new ();
  archive_read_support_filter_gzip (source->archive);
  archive_read_support_filter_xz (source->archive);
  archive_read_support_filter_zstd (source->archive);
  archive_read_support_filter_bzip2 (source->archive);
  archive_read_support_format_raw (source->archive);
  archive_read_support_format_empty (source->archive);
  status = archive_read_open (source->archive, source, NULL, read_raw, NULL);
  if (status == ARCHIVE_OK)
    status = archive_read_next_header (source->archive, &entry);
  if (status < ARCHIVE_WARN)
    {
      fail (source, error);
      return NULL;
    }
  source->is_empty = status == ARCHIVE_EOF;
  return g_steal_pointer (&source);
}

void
ts_source_free (TsSource *source)
{
  g_clear_pointer (&source->archive, archive_read_free);
  g_clear_object (&source->stream);
  g_clear_object (&source->cancellable);
  g_clear_error (&source->read_error);
  g_free (source);
}

static gboolean
check_expansion (TsSource *source, gsize size, GError **error)
{
  source->bytes_given += size;
  if (source->bytes_given <= MAX (FREE_EXPANSION, source->bytes_read * MAX_EXPANSION))
    return TRUE;
  g_set_error (error, TS_ERROR, TS_ERROR_LIMIT,
               _ ("The compressed data expands past the limit of %d times its size. To read it "
                  "all, unpack it first"),
               MAX_EXPANSION);
  return FALSE;
}

gboolean
ts_source_read (TsSource *source, const guint8 **bytes, gsize *size, GError **error)
{
  la_int64_t offset;

  *size = 0;
  if (g_cancellable_set_error_if_cancelled (source->cancellable, error))
    return FALSE;
  if (source->is_empty)
    return TRUE;
  if (archive_read_data_block (source->archive, (const void **) bytes, size, &offset)
      < ARCHIVE_WARN)
    return fail (source, error);
  return check_expansion (source, *size, error);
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

TsTime
ts_source_probe_end (const TsSource *source, guint64 offset)
{
  guint8 marker[TS_BLOCK_MARKER_SIZE];
  TsTime end = TS_TIME_NONE;
  TsBlock block;

  if (source->file_size == 0 || archive_filter_code (source->archive, 0) != ARCHIVE_FILTER_NONE)
    return TS_TIME_NONE;
  for (guint n = 0; n < MAX_PROBES; n++)
    {
      if (pread (source->fd, marker, sizeof marker, (off_t) offset) != sizeof marker
          || !ts_block_parse (marker, offset, &block) || block.size < sizeof marker)
        return end;
      end = MAX (end, block.flushed);
      offset += block.size;
    }
  return TS_TIME_NONE;
}
