#include "live/bounded-log.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <threadscope/error.h>
#include <unistd.h>

#include "base/system-error.h"
#include "format/rejoin.h"
#include "live/stream-joiner.h"
#include "platform/files.h"
#include "rewrite/cut.h"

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
  const TsLiveStatus *status; /* the joiner's */
  gboolean has_header;
  GByteArray *header;
  GArray *starts; /* guint64: where in the stream each of the file's blocks begins */
};

TsBoundedLog *
ts_bounded_log_new (const char *path, int fd, guint64 kept_bytes)
{
  TsBoundedLog *self = g_new0 (TsBoundedLog, 1);

  self->path = g_strdup (path);
  self->kept_bytes = kept_bytes;
  self->fd = self->named_fd = fd;
  self->joiner = ts_stream_joiner_new ((TsKeep){ .bytes = kept_bytes });
  self->header = g_byte_array_new ();
  self->starts = g_array_new (FALSE, FALSE, sizeof (guint64));
  self->status = ts_stream_joiner_watch (self->joiner, self->starts);
  return self;
}

void
ts_bounded_log_free (TsBoundedLog *self)
{
  if (self->fd != self->named_fd)
    close (self->fd);
  close (self->named_fd);
  ts_stream_joiner_free (self->joiner);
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
      written = TS_RETRY (write (fd, bytes, size));
      if (written < 0)
        return FALSE;
    }
  return TRUE;
}

static gboolean
copy_end (const TsBoundedLog *self, guint64 size, int to)
{
  errno = EIO; /* for a file that somebody has truncated */
  for (off_t next = (off_t) (self->size - size); (guint64) next < self->size;)
    if (ts_file_copy (to, self->fd, &next, self->size - next) <= 0)
      return FALSE;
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
  guint64 kept = self->status->bytes_indexed - start;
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
  while (first + 1 < self->starts->len
         && self->status->bytes_indexed - starts[first + 1] >= self->kept_bytes)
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
  if (self->status->state == TS_LIVE_FAILED)
    {
      g_set_error_literal (error, TS_ERROR, TS_ERROR_NOT_A_LOG, self->status->message);
      return FALSE;
    }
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
  if (self->has_failed)
    g_array_set_size (self->starts, 0);
  if (chunk->type != TS_CHUNK_BYTES || self->has_failed)
    return TRUE;
  self->has_failed = !append (self, chunk->bytes, chunk->size, error);
  return !self->has_failed;
}
