#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "platform/files.h"

#define DRAIN_SIZE (64 << 10)
#define QUICKEST_GZIP 1
#define COPY_SIZE (1 << 30)

static void
note_failure (TsOutput *output)
{
  int cause = errno;
  g_autofree char *name = output->path != NULL ? g_filename_display_name (output->path) : NULL;

  if (output->error == NULL)
    g_set_error (&output->error, G_IO_ERROR, g_io_error_from_errno (cause),
                 _ ("Cannot write %s: %s"), name != NULL ? name : _ ("the output"),
                 g_strerror (cause));
}

TsOutput *
ts_output_new_in_memory (void)
{
  TsOutput *output = g_new0 (TsOutput, 1);

  output->text = g_string_new (NULL);
  output->fd = -1;
  return output;
}

TsOutput *
ts_output_new_for_fd (int fd)
{
  TsOutput *output = ts_output_new_in_memory ();

  output->fd = fcntl (fd, F_DUPFD_CLOEXEC, 0);
  if (output->fd < 0)
    note_failure (output);
  return output;
}

/* g_file_replace () would leave part of a file that did not exist before. */
static int
open_draft (TsOutput *output, const struct stat *existing)
{
  char *target = existing != NULL ? realpath (output->path, NULL) : NULL;
  gboolean is_restricted = existing != NULL || output->readers.mask != TS_ALL_READERS.mask;
  g_autofree char *folder = NULL;
  struct stat created;
  int fd;

  if (target != NULL)
    {
      g_free (output->path);
      output->path = target;
    }
  output->is_draft = TRUE;
  folder = g_path_get_dirname (output->path);
  fd = ts_file_open_unnamed (folder, 0666, is_restricted ? 0600 : 0666);
  /* The umask is for new files alone. */
  if (fd >= 0 && is_restricted && fstat (fd, &created) == 0)
    ts_readers_apply (output->readers, fd, (existing != NULL ? existing : &created)->st_mode);
  return fd;
}

/* An empty file that is not open for appending is one that the shell has just made for us. */
static int
open_standard_output (TsReaders readers)
{
  struct stat status;

  if (readers.mask != TS_ALL_READERS.mask && fstat (STDOUT_FILENO, &status) == 0
      && S_ISREG (status.st_mode) && status.st_size == 0
      && !(fcntl (STDOUT_FILENO, F_GETFL) & O_APPEND))
    ts_readers_apply (readers, STDOUT_FILENO, status.st_mode);
  return fcntl (STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
}

TsOutput *
ts_output_open_full (const char *path, TsReaders readers, TsReplaceCheck check, GError **error)
{
  g_autoptr (TsOutput) output = ts_output_new_in_memory ();
  struct stat status;

  if (g_str_equal (path, "-"))
    output->fd = open_standard_output (readers);
  else if (check != NULL && !check (path, error))
    return NULL;
  else
    {
      gboolean exists = stat (path, &status) == 0;

      output->path = g_strdup (path);
      output->readers = readers;
      output->check = check;
      output->fd = exists && !S_ISREG (status.st_mode)
                       ? open (path, O_WRONLY | O_CLOEXEC)
                       : open_draft (output, exists ? &status : NULL);
    }
  if (output->fd >= 0)
    return g_steal_pointer (&output);
  note_failure (output);
  g_propagate_error (error, g_steal_pointer (&output->error));
  return NULL;
}

TsOutput *
ts_output_open (const char *path, GError **error)
{
  return ts_output_open_full (path, TS_ALL_READERS, NULL, error);
}

void
ts_output_free (TsOutput *output)
{
  if (output->fd >= 0)
    close (output->fd);
  g_string_free (output->text, TRUE);
  g_free (output->path);
  g_clear_object (&output->compressor);
  g_clear_error (&output->error);
  g_free (output);
}

void
ts_output_compress (TsOutput *output)
{
  output->compressor =
      G_CONVERTER (g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, QUICKEST_GZIP));
}

static void
write_all (TsOutput *output, const char *bytes, gsize size)
{
  for (gsize done = 0; done < size && output->error == NULL;)
    {
      gssize written = write (output->fd, bytes + done, size - done);

      if (written >= 0)
        done += written;
      else if (errno != EINTR)
        note_failure (output);
    }
}

static void
write_compressed (TsOutput *output, gboolean is_last)
{
  GConverterResult result = G_CONVERTER_CONVERTED;
  char packed[DRAIN_SIZE];

  for (gsize done = 0; output->error == NULL
                       && (is_last ? result != G_CONVERTER_FINISHED : done < output->text->len);)
    {
      gsize n_read = 0;
      gsize n_packed = 0;

      result = g_converter_convert (output->compressor, output->text->str + done,
                                    output->text->len - done, packed, sizeof packed,
                                    is_last ? G_CONVERTER_INPUT_AT_END : G_CONVERTER_NO_FLAGS,
                                    &n_read, &n_packed, &output->error);
      done += n_read;
      write_all (output, packed, n_packed);
    }
}

static void
flush (TsOutput *output, gboolean is_last)
{
  /* Text from a log could otherwise drive the terminal. Files and pipes get the exact bytes. */
  gboolean is_terminal = isatty (output->fd);

  if (is_terminal)
    ts_string_escape_controls (output->text);
  if (output->compressor != NULL && !is_terminal)
    write_compressed (output, is_last);
  else
    write_all (output, output->text->str, output->text->len);
  g_string_truncate (output->text, 0);
}

gboolean
ts_output_drain (TsOutput *output)
{
  if (output->text->len >= DRAIN_SIZE && output->fd >= 0)
    flush (output, FALSE);
  return output->error == NULL;
}

gboolean
ts_output_write (TsOutput *output, gconstpointer bytes, gsize size)
{
  g_string_append_len (output->text, bytes, (gssize) size);
  return ts_output_drain (output);
}

/* For a draft that cannot be linked, because it once had a name or there is no /proc. */
static gboolean
copy_draft (const TsOutput *output, const char *path)
{
  int fd = open (path, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0600);
  struct stat draft;
  off_t offset = 0;
  gssize copied;

  if (fd < 0)
    return FALSE;
  if (fstat (output->fd, &draft) == 0)
    ts_readers_apply (output->readers, fd, draft.st_mode);
  do
    copied = ts_file_copy (fd, output->fd, &offset, COPY_SIZE);
  while (copied > 0);
  return close (fd) == 0 && copied == 0;
}

/* A link cannot replace a file, so then the draft gets a name of its own, and is renamed. */
static void
place_draft (TsOutput *output)
{
  g_autofree char *folder = g_path_get_dirname (output->path);
  g_autofree char *draft_path = ts_file_name_draft (folder);

  if (ts_file_link (output->fd, output->path)
      || ((ts_file_link (output->fd, draft_path) || copy_draft (output, draft_path))
          && rename (draft_path, output->path) == 0))
    return;
  note_failure (output);
  unlink (draft_path);
}

gboolean
ts_output_close (TsOutput *output, GError **error)
{
  if (output->fd < 0 && output->error == NULL)
    return TRUE;
  flush (output, TRUE);
  if (output->is_draft && output->error == NULL
      && (output->check == NULL || output->check (output->path, &output->error)))
    place_draft (output);
  if (output->fd >= 0 && close (g_steal_fd (&output->fd)) != 0)
    note_failure (output);
  if (output->error != NULL)
    g_propagate_error (error, g_error_copy (output->error));
  return output->error == NULL;
}
