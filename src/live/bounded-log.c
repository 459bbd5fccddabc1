#include "live/bounded-log.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/system-error.h"
#include "format/parser.h"
#include "format/rejoin.h"
#include "live/stream-joiner.h"
#include "rewrite/cut.h"

#define COPY_SIZE (256 << 10)

struct TsBoundedLog
{
  char *path;
  guint64 kept_bytes;
  int fd;
  int named_fd; /* the file that we last put at the path; not fd if another file is there now */
  guint64 size;
  gboolean is_shortened;
  gboolean has_failed;

  TsStreamJoiner *joiner;
  TsParser *parser;
  guint64 stream_size;
  gboolean has_header;
  GByteArray *header;
  GArray *starts; /* guint64: where in the stream each of the file's blocks begins */
};

static void
on_block (const TsBlock *block, gpointer data)
{
  TsBoundedLog *self = data;

  g_array_append_vals (self->starts, &block->offset, 1);
}

static void
ignore_header (TsHeader *header, gpointer data)
{
}

static void
ignore_run (const TsRecords *group, gpointer data)
{
}

static void
ignore_block (const TsBlock *block, gpointer data)
{
}

static void
ignore_gap (guint16 cap, gpointer data)
{
}

static void
ignore_damage (guint64 offset, guint64 bytes_lost, const char *message, gpointer data)
{
}

TsBoundedLog *
ts_bounded_log_new (const char *path, int fd, guint64 kept_bytes)
{
  static const TsParserSink sink = { ignore_header, on_block,   ignore_run,
                                     ignore_block,  ignore_gap, ignore_damage };
  TsBoundedLog *self = g_new0 (TsBoundedLog, 1);

  self->path = g_strdup (path);
  self->kept_bytes = kept_bytes;
  self->fd = self->named_fd = fd;
  self->joiner = ts_stream_joiner_new ((TsKeep){ .bytes = kept_bytes });
  self->parser = ts_parser_new (&sink, self);
  self->header = g_byte_array_new ();
  self->starts = g_array_new (FALSE, FALSE, sizeof (guint64));
  return self;
}

void
ts_bounded_log_free (TsBoundedLog *self)
{
  if (self->fd != self->named_fd)
    close (self->fd);
  close (self->named_fd);
  ts_stream_joiner_free (self->joiner);
  ts_parser_free (self->parser);
  g_byte_array_unref (self->header);
  g_array_unref (self->starts);
  g_free (self->path);
  g_free (self);
}

static gboolean
write_all (int fd, const guint8 *bytes, gsize size)
{
  for (gssize written; size > 0; bytes += written, size -= written)
    {
      written = TEMP_FAILURE_RETRY (write (fd, bytes, size));
      if (written < 0)
        return FALSE;
    }
  return TRUE;
}

static gboolean
copy_end (const TsBoundedLog *self, guint64 size, int to)
{
  g_autofree guint8 *buffer = g_malloc (COPY_SIZE);

  for (gssize step; size > 0; size -= step)
    {
      errno = EIO; /* for a file that somebody has truncated */
      step = pread (self->fd, buffer, MIN (size, COPY_SIZE), (off_t) (self->size - size));
      if (step <= 0 || !write_all (to, buffer, step))
        return FALSE;
    }
  return TRUE;
}

/* The user may have moved our file away, and another recording may have the name by now. */
static gboolean
owns_path (const TsBoundedLog *self)
{
  struct stat ours;
  struct stat named;

  return lstat (self->path, &named) != 0
         || (fstat (self->named_fd, &ours) == 0 && ours.st_dev == named.st_dev
             && ours.st_ino == named.st_ino);
}

/* The new file is locked before it has the name, so that no other recording takes that. */
static gboolean
replace_file (TsBoundedLog *self, guint64 start)
{
  g_autofree char *draft = g_strconcat (self->path, ".XXXXXX", NULL);
  int fd = g_mkstemp_full (draft, O_RDWR | O_CLOEXEC, 0600);
  guint64 kept = self->stream_size - start;
  gboolean is_named;

  if (fd < 0)
    return FALSE;
  (void) flock (fd, LOCK_EX | LOCK_NB);
  if (!write_all (fd, self->header->data, self->header->len) || !copy_end (self, kept, fd))
    {
      int cause = errno;

      unlink (draft);
      close (fd);
      errno = cause;
      return FALSE;
    }
  is_named = owns_path (self) && rename (draft, self->path) == 0;
  if (self->fd != self->named_fd)
    close (self->fd);
  if (is_named)
    close (self->named_fd);
  else
    unlink (draft);
  self->named_fd = is_named ? fd : self->named_fd;
  self->fd = fd;
  self->size = self->header->len + kept;
  self->is_shortened = TRUE;
  return TRUE;
}

static gboolean
shorten_if_due (TsBoundedLog *self)
{
  const guint64 *starts = (const guint64 *) self->starts->data;
  guint first = 0;

  if (self->size / 2 < self->kept_bytes)
    return TRUE;
  while (first + 1 < self->starts->len && self->stream_size - starts[first + 1] >= self->kept_bytes)
    first++;
  if (first == 0)
    return TRUE;
  if (!replace_file (self, starts[first]))
    return FALSE;
  g_array_remove_range (self->starts, 0, first);
  return TRUE;
}

static gboolean
append (TsBoundedLog *self, const guint8 *bytes, gsize size, GError **error)
{
  if (!self->has_header)
    self->has_header = ts_rejoin_copy_header (self->header, bytes, size);
  if (!ts_parser_push (self->parser, bytes, size, error))
    return FALSE;
  self->stream_size += size;
  self->size += size;
  return (write_all (self->fd, bytes, size) && shorten_if_due (self))
         || ts_fail_by_errno (self->path, error);
}

/* This is the user's own recording, so it keeps the arguments, and has no mark of a copy. */
static gboolean
write_history (TsBoundedLog *self, GError **error)
{
  TsLiveStatus status;
  g_autoptr (TsSnapshot) history = ts_stream_joiner_snapshot (self->joiner, &status);
  g_autoptr (TsOutput) output = NULL;

  if (history->header == NULL || !owns_path (self))
    return TRUE;
  output = ts_output_open_full (self->path, (TsReaders){ .mask = 0700 }, NULL, error);
  if (output == NULL)
    return FALSE;
  output->includes_private = TRUE;
  ts_cut_write (&(TsScope){ .snapshot = history, .range = TS_RANGE_ALL }, output, NULL);
  return ts_output_close (output, error);
}

gboolean
ts_bounded_log_take (TsBoundedLog *self, const TsChunk *chunk, GError **error)
{
  ts_stream_joiner_take (self->joiner, chunk);
  ts_stream_joiner_poll (self->joiner);
  if (chunk->type == TS_CHUNK_STOPPED && (self->is_shortened || self->has_failed))
    return write_history (self, error);
  if (chunk->type != TS_CHUNK_BYTES || self->has_failed)
    return TRUE;
  self->has_failed = !append (self, chunk->bytes, chunk->size, error);
  return !self->has_failed;
}
